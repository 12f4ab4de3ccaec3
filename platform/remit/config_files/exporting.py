"""Writes a configuration as a tree of YAML files."""

from collections import defaultdict
from typing import Any

import yaml

from remit.policy.schema import SECTIONS, Config, dump

FORMAT = 1
HEADER = f"# Remit configuration, format {FORMAT}\n"
_FILES = {
    "roles": "roles.yaml",
    "collections": "knowledge/collection-mapping.yaml",
    "business_systems": "systems/{key}.yaml",
    "controllers": "controllers/controller-registry.yaml",
    "workflows": "workflows/{key}.yaml",
    "models": "models.yaml",
    "suites": "evals/{key}.yaml",
}


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def to_yaml(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=120)


def file_of(section: str, key: str) -> str:
    return _FILES[section].format(key=key)


def export(config: Config) -> dict[str, str]:
    """Each file's relative path and text. Importing them gives the same configuration."""
    files: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    for section in SECTIONS:
        if "{key}" not in _FILES[section]:
            files[_FILES[section]][section] = {}
        for key, spec in sorted(getattr(config, section).items()):
            files[file_of(section, key)].setdefault(section, {})[key] = dump(spec)
    return {name: HEADER + to_yaml(content) for name, content in files.items()}
