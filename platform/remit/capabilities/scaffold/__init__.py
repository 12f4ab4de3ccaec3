"""Writes a new plugin package, with one working controller, its configuration and its contract test."""

import keyword
import re
import sys
from importlib.resources import files
from pathlib import Path
from string import Template

from remit.errors import Refused
from remit.language import gettext as _

_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "remit.yaml": "remit.yaml",
    "controllers.py": "src/$package/__init__.py",
    "test_contracts.py": "tests/test_contracts.py",
}


def create(folder: Path, system: str) -> list[Path]:
    """The package takes the folder's name."""
    package = folder.resolve().name.replace("-", "_")
    if not re.fullmatch("[a-z][a-z0-9_]*", package) or keyword.iskeyword(package) or _is_taken(package):
        raise Refused(_('"{name}" cannot name a new Python package. Try acme_controllers.').format(name=package))
    if not re.fullmatch(r"\w[\w.-]{0,79}", system):
        raise Refused(_('"{key}" is not a key of a system, such as crm.').format(key=system))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refused(_("{folder} is already there, and not empty.").format(folder=folder))
    written = []
    for name, place in _FILES.items():
        path = folder / Template(place).substitute(package=package)
        template = files(__package__).joinpath(f"{name}.template").read_text(encoding="utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(template).substitute(package=package, system=system), encoding="utf-8")
        written.append(path)
    return written


def _is_taken(package: str) -> bool:
    return package in sys.stdlib_module_names or package in sys.modules
