import sys
from pathlib import Path

import pytest


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    """Puts a package on the path with the metadata that an installer would write for it."""
    from remit.capabilities.plugins import plugin_packages

    names = []

    def install(name, source=None, folder=None):
        folder = Path(folder or tmp_path)
        if source:
            (folder / f"{name}.py").write_text(source, encoding="utf-8")
        info = folder / f"{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[remit.plugins]\n{name} = {name}\n")
        monkeypatch.syspath_prepend(folder)
        plugin_packages.cache_clear()
        names.append(name)

    yield install
    plugin_packages.cache_clear()
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def converse(open_session):
    """`answer, host = await converse(policy, url, "a request", "a follow-up", replies=[True])`"""
    from tests.fixtures.sessions import MemoryHost

    async def converse(policy, url, *tasks, roles=("staff",), name="mei", retriever=None, **host_fields):
        host = MemoryHost(**host_fields)
        async with open_session(policy, roles, host, name=name, retriever=retriever, screenshots=False) as session:
            for number, task in enumerate(tasks):
                answer = await session.run(task, None if number else url)
            host.memory, host.started_a_browser = session.memory, session._surface.running is not None
        return answer, host

    return converse
