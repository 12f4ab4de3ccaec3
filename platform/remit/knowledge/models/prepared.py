"""Keeps each model's exported graph beside the model hub's cache, so that only the first use needs the hub."""

import glob
import hashlib
import logging
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from huggingface_hub import cached_assets_path

from remit.errors import Unavailable
from remit.language import gettext as _

log = logging.getLogger(__name__)
_FORMAT = 1  # raise it when export.py writes something different


def prepared(kind: str, name: str) -> Path:
    """The folder with the graph of this "embedding" or "rerank" model, which is a hub name or a local folder."""
    try:
        cache = cached_assets_path("remit", "models", f"format-{_FORMAT}")
        folder = cache / f"{kind}-{Path(name).name}-{_fingerprint(name)}"
        if not folder.exists():
            with FileLock(f"{folder}.lock"):
                _prepare(kind, name, folder)
    except OSError as error:
        problem = _("The model {name} could not be stored. Set HF_HOME to a folder that can be written. {error}")
        raise Unavailable(problem.format(name=name, error=error)) from error
    return folder


def _prepare(kind: str, name: str, folder: Path) -> None:
    if folder.exists():  # another process did it while this one waited
        return
    log.warning("Fetching and preparing the model %s. This happens once, and may take a few minutes.", name)
    for abandoned in folder.parent.glob(f"{glob.escape(folder.name)}.draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix=f"{folder.name}.draft-", dir=folder.parent))
    draft.chmod(0o755)  # an image may be built by one account and run by another
    _export(kind, name, draft)
    draft.rename(folder)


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
        raise Unavailable(problem.format(name=name, detail=" ".join(done.stderr.splitlines()[-1:])[:500]))
