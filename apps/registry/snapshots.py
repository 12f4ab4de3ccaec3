"""A configuration together with the digests of its parts: how revisions are read and written."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from apps.registry import blobs, manifests
from apps.registry.manifests import Manifest, Name
from apps.registry.memo import Memo
from apps.registry.models import Revision
from remit.policy.schema import SECTIONS, Config, Spec, digest, dump
from remit.policy.validation import validate

Data = dict[str, Any]

_STORED = {"stored": True}  # lets the schema skip its slowest checks, which these parts passed when they were saved
_specs: Memo[tuple[str, str], Spec] = Memo(50_000)


@dataclass(frozen=True)
class Snapshot:
    config: Config
    manifest: Manifest

    def spec(self, name: Name) -> Spec | None:
        spec: Spec | None = getattr(self.config, name[0]).get(name[1])
        return spec

    def data(self, name: Name) -> Data | None:
        spec = self.spec(name)
        return None if spec is None else dump(spec)

    def with_parts(self, parts: Mapping[Name, Data | None]) -> "Snapshot":
        """Raises InvalidConfig. None deletes a part."""
        data: dict[str, dict[str, Any]] = {section: dict(getattr(self.config, section)) for section in SECTIONS}
        for (section, key), part in parts.items():
            if part is None:
                data[section].pop(key, None)
            else:
                data[section][key] = part
        return self.followed_by(validate(data))

    def reused_in(self, data: Any) -> Any:
        """Plain data in which each part that this snapshot already holds is its Spec, so as not to be checked again."""
        if not isinstance(data, dict):
            return data
        return data | {
            section: {key: self._reused((section, key), part) for key, part in parts.items()}
            for section in SECTIONS
            if isinstance(parts := data.get(section), dict)
        }

    def _reused(self, name: Name, part: Any) -> Any:
        return self.spec(name) if self.manifest.get(name) == digest(part) else part

    def followed_by(self, config: Config) -> "Snapshot":
        """Only the parts that are not this snapshot's own objects are hashed."""
        manifest = {}
        for section in SECTIONS:
            own = getattr(self.config, section)
            for key, spec in getattr(config, section).items():
                manifest[section, key] = self.manifest[section, key] if own.get(key) is spec else digest(dump(spec))
        return Snapshot(config, manifest)

    def changes_to(self, other: "Snapshot") -> list[Name]:
        return sorted({name for name, _ in self.manifest.items() ^ other.manifest.items()})

    def store(self, parent: "Snapshot") -> str:
        """Writes what the parent lacks, and returns the content hash."""
        new = self.manifest.items() - parent.manifest.items()
        blobs.write({part: json.dumps(self.data(name), ensure_ascii=False) for name, part in new})
        return manifests.write(self.manifest, parent.manifest)


def of(revision: Revision | None) -> Snapshot:
    return at(revision.content_hash if revision else None)


@lru_cache(maxsize=16)
def at(root: str | None) -> Snapshot:
    manifest = manifests.read(root)
    specs = _specs.get(((section, part) for (section, _), part in manifest.items()), _parse)
    sections: dict[str, Any] = {section: {} for section in SECTIONS}
    for (section, key), part in sorted(manifest.items()):
        sections[section][key] = specs[section, part]
    return Snapshot(Config.model_construct(**sections), manifest)


def hash_of(config: Config) -> str:
    """The content hash that a revision of this configuration has, with no database."""
    return manifests.build(at(None).followed_by(config).manifest)[0]


def content_hash(revision: Revision | None) -> str:
    return revision.content_hash if revision else hash_of(Config())


def _parse(wanted: set[tuple[str, str]]) -> dict[tuple[str, str], Spec]:
    texts = blobs.read({part for _, part in wanted})
    return {(s, part): SECTIONS[s].model_validate(json.loads(texts[part]), context=_STORED) for s, part in wanted}
