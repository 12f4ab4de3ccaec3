"""A revision's list of parts, stored as a hash tree whose root is the revision's content hash.

The shape follows from the content alone. Changing one part among thousands stores one leaf and the nodes above it.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from apps.registry import blobs
from apps.registry.memo import Memo

Name = tuple[str, str]  # section, key
Manifest = dict[Name, str]  # the digest of each part
Node = tuple[list[str], Manifest]  # children, entries

_LEAF_SIZE = 32
_nodes: Memo[str, Node] = Memo(20_000)


def build(manifest: Mapping[Name, str]) -> tuple[str, dict[str, str]]:
    """The root's digest, and the text of every node."""
    texts: dict[str, str] = {}

    def node(names: list[Name], depth: int) -> str:
        if len(names) <= _LEAF_SIZE:
            text = json.dumps([[], [[*name, manifest[name]] for name in names]], separators=(",", ":"))
        else:
            groups = defaultdict(list)
            for name in names:
                groups[_path(name)[depth]].append(name)
            text = json.dumps([[node(groups[digit], depth + 1) for digit in sorted(groups)], []], separators=(",", ":"))
        digest = hashlib.sha256(text.encode()).hexdigest()
        texts[digest] = text
        return digest

    return node(sorted(manifest), 0), texts


def write(manifest: Mapping[Name, str], stored: Mapping[Name, str]) -> str:
    """Stores the nodes that the tree of `stored` lacks, and returns the root's digest."""
    root, texts = build(manifest)
    known = build(stored)[1] if stored else {}
    blobs.write({digest: text for digest, text in texts.items() if digest not in known})
    return root


def read(root: str | None) -> Manifest:
    return differences(None, root)[1]


def differences(old: str | None, new: str | None) -> tuple[Manifest, Manifest]:
    """The entries that only the old tree has, and those that only the new one has. Shared branches are not read."""
    levels = [{root} if root else set() for root in (old, new)]
    before: Manifest = {}
    after: Manifest = {}
    while unshared := levels[0] ^ levels[1]:
        nodes = _nodes.get(unshared, _load)
        for side, found in enumerate((before, after)):
            level = [nodes[digest] for digest in levels[side] & unshared]
            levels[side] = {child for children, _ in level for child in children}
            for _, entries in level:
                found.update(entries)
    return dict(before.items() - after.items()), dict(after.items() - before.items())


def _load(digests: set[str]) -> dict[str, Node]:
    parsed = {digest: json.loads(text) for digest, text in blobs.read(digests).items()}
    return {
        digest: (children, {(section, key): part for section, key, part in entries})
        for digest, (children, entries) in parsed.items()
    }


@lru_cache(maxsize=65536)
def _path(name: Name) -> str:
    return hashlib.sha256("/".join(name).encode()).hexdigest()
