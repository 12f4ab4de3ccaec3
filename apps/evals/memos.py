"""Keeps searches and plans between runs, so that a change pays only for what it can affect."""

import hashlib
import json
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

from django.utils import timezone

import remit
from apps.evals.models import Memo
from remit.policy.schema import digest

KEPT_FOR = timedelta(days=30)


class Memos:
    """Implements `remit.scoring.quick.Remember`. What it learns is stored by `save`."""

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}
        self._new: list[Memo] = []

    def __call__(self, depends_on: Sequence[Any], compute: Callable[[], Any]) -> Any:
        key = digest([_engine_digest(), *depends_on])
        if key not in self._known:
            text = Memo.objects.filter(key=key).values_list("text", flat=True).first()
            if text is None:
                text = json.dumps(compute())
                self._new.append(Memo(key, text))
            self._known[key] = json.loads(text)
        return self._known[key]

    def save(self) -> None:
        Memo.objects.bulk_create(sorted(self._new, key=str), ignore_conflicts=True, batch_size=300)
        self._new = []


def forget_old() -> None:
    Memo.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


@cache
def _engine_digest() -> str:
    """An upgrade may search or plan differently, even under the same version number."""
    sources = sorted(Path(remit.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
