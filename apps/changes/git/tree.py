"""The files of the export that one revision changes. A part is turned into YAML once, however long its file is."""

from collections import defaultdict

from apps.registry import snapshots
from apps.registry.manifests import Name
from apps.registry.models import Revision
from remit.config_files.exporting import HEADER, export, file_of, to_yaml
from remit.policy.schema import Config


class Tree:
    def __init__(self) -> None:
        self._empty = export(Config())
        self._texts: dict[Name, tuple[str, str]] = {}  # each part's digest and YAML

    def changed_by(self, revision: Revision) -> dict[str, str | None]:
        """None is a file that is gone."""
        new = snapshots.of(revision)
        changed = snapshots.of(revision.parent).changes_to(new)
        paths, sections = {file_of(*name) for name in changed}, {section for section, _key in changed}
        parts = defaultdict(list)
        for name in sorted(name for name in new.manifest if name[0] in sections):
            parts[file_of(*name)].append(name)
        files: dict[str, str | None] = {} if revision.parent else dict(self._empty)
        return files | {path: self._file(parts[path], new) or self._empty.get(path) for path in sorted(paths)}

    def _file(self, names: list[Name], snapshot: snapshots.Snapshot) -> str | None:
        return f"{HEADER}{names[0][0]}:\n" + "".join(self._part(name, snapshot) for name in names) if names else None

    def _part(self, name: Name, snapshot: snapshots.Snapshot) -> str:
        digest = snapshot.manifest[name]
        if name not in self._texts or self._texts[name][0] != digest:
            self._texts[name] = digest, to_yaml({name[0]: {name[1]: snapshot.data(name)}}).partition("\n")[2]
        return self._texts[name][1]
