"""Keeps each model's exported graph beside the model hub's cache, so that only the first use needs the hub."""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path

from remit.errors import Unavailable
from remit.language import gettext as _

_FORMAT = 1  # raise it when export.py writes something different


def prepared(kind: str, name: str) -> Path:
    """The folder with the graph of this "embedding" or "rerank" model, which is a hub name or a local folder."""
    cache = cached_assets_path("remit", "models", f"format-{_FORMAT}")
    folder = cache / f"{kind}-{Path(name).name}-{_fingerprint(name)}"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                _export(kind, name, draft)
                draft.rename(folder)
    return folder


def _fingerprint(name: str) -> str:
    files = [(str(path), path.stat().st_mtime_ns) for path in sorted(Path(name).rglob("*")) if path.is_file()]
    return hashlib.sha256(repr((name, files)).encode()).hexdigest()[:12]


def _export(kind: str, name: str, folder: Path) -> None:
    command = [sys.executable, "-P", "-m", "remit.knowledge.models.export", kind, name, str(folder)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        problem = _(
            "The model {name} could not be loaded. Its first use needs the model hub, unless it is a local folder. "
            "{detail}"
        )
        raise Unavailable(problem.format(name=name, detail=" ".join(done.stderr.splitlines()[-2:])[:500]))
