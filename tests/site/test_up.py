import signal

import psutil
import pytest

from tests.fixtures.stack import wait_for

pytestmark = pytest.mark.server


def part(install, name):
    children = psutil.Process(install.process.pid).children()
    return next((child for child in children if child.status() != "zombie" and name in child.cmdline()), None)


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_up_revives_a_dead_part_and_leaves_nothing_running(install, ending):
    with install.running():
        assert "already running" in install.cli("up", "--port", "0", status=1).stderr
        first = wait_for(lambda: part(install, "scheduler"))
        first.kill()
        wait_for(lambda: part(install, "scheduler") not in (None, first))

        family = psutil.Process(install.process.pid).children(recursive=True)
        install.process.send_signal(ending)
        _gone, alive = psutil.wait_procs(family, timeout=20)
        assert [process for process in alive if process.status() != "zombie"] == []
