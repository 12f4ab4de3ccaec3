"""What changed between two revisions, in plain words and as YAML.

Show it with `{% include "registry/diff.html" with changes=… %}`, and link `registry/diff.css`.
"""

import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from django.contrib.admin.utils import quote
from django.urls import reverse

from apps.registry import blobs, manifests
from apps.registry.edits import Edit
from apps.registry.models import TABLES, Revision
from apps.registry.sentences import describe
from apps.registry.snapshots import Data, Snapshot
from remit.config_files import to_yaml
from remit.policy.schema import SECTIONS

_MARKS = {"+": "added", "-": "removed", "@": "gap"}


@dataclass(frozen=True)
class PartChange:
    """The wording and the YAML are worked out when they are read, because an import may change thousands of parts."""

    section: str
    key: str
    before: Data | None
    after: Data | None

    @property
    def kind(self) -> Literal["added", "changed", "removed"]:
        return "added" if self.before is None else "removed" if self.after is None else "changed"

    @property
    def noun(self) -> str:
        return str(TABLES[self.section]._meta.verbose_name)

    @property
    def history_url(self) -> str:
        return reverse(f"admin:registry_{TABLES[self.section]._meta.model_name}_history", args=[quote(self.key)])

    @cached_property
    def sentences(self) -> list[str]:
        return describe(Edit(self.section, self.key, self.before, self.after))

    @cached_property
    def yaml_diff(self) -> str:
        return "\n".join(list(difflib.unified_diff(self._yaml(self.before), self._yaml(self.after), lineterm=""))[2:])

    @property
    def lines(self) -> list[tuple[str, str]]:
        """The YAML diff's lines, each with "added", "removed", "gap" or "same"."""
        return [(_MARKS.get(line[:1], "same"), line) for line in self.yaml_diff.split("\n")]

    def _yaml(self, data: Data | None) -> list[str]:
        return [] if data is None else to_yaml({self.key: data}).splitlines()


def between(old: Revision | None, new: Revision | None) -> list[PartChange]:
    before, after = manifests.differences(old.content_hash if old else None, new.content_hash if new else None)
    parts = {digest: json.loads(text) for digest, text in blobs.read({*before.values(), *after.values()}).items()}
    return [
        PartChange(*name, parts.get(before.get(name, "")), parts.get(after.get(name, "")))
        for name in _in_order(before | after)
    ]


def between_snapshots(old: Snapshot, new: Snapshot) -> list[PartChange]:
    """For a change that is not saved yet."""
    return [PartChange(*name, old.data(name), new.data(name)) for name in _in_order(old.changes_to(new))]


def _in_order(names: Iterable[manifests.Name]) -> list[manifests.Name]:
    order = list(SECTIONS)
    return sorted(names, key=lambda name: (order.index(name[0]), name[1]))
