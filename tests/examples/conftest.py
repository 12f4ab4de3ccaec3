import os

import pytest

from tests.fixtures.configs import make_policy
from tests.fixtures.model_server import call, done
from tests.fixtures.roundup import EXAMPLES, LOGINS
from tests.fixtures.sessions import MemoryHost


@pytest.fixture
def work(model_server, open_session):
    """One session of a scripted model, for a person who approves whatever is asked. Gives its host."""

    def patiently(reply, tries=6):
        """As a model would, it waits for an element that the application has not drawn yet."""

        def answer(prompt):
            try:
                return reply(prompt) if callable(reply) else reply
            except LookupError:
                if not tries:
                    raise
                model_server.replies.insert(0, patiently(reply, tries - 1))
                return call("wait", seconds=1 + tries % 2)

        return answer

    async def work(config, role, url, *replies):
        policy = make_policy(config + model_server.yaml)
        host = MemoryHost([True] * 5, logins=dict.fromkeys(policy.systems, LOGINS[role]))
        model_server.script(*map(patiently, replies), done())
        async with open_session(policy, [role], host, screenshots=False) as session:
            assert (await session.run("Please take care of the usual thing.", url)).text == "Done."
        assert [step.message for step in host.steps_of("sign_in")] == [""]
        host.stopped_by = [denial.controller for denial in host.denials if not denial.background]
        return host

    return work


def running(name, address):
    """The URL and configuration of an application that the environment names. Its sample data must be fresh."""
    url = os.environ.get(f"REMIT_TEST_{name.upper()}") or pytest.skip(f"REMIT_TEST_{name.upper()} is not set")
    return url, (EXAMPLES / f"{name}.yaml").read_text().replace(address, url)


@pytest.fixture
def gitea():
    return running("gitea", "http://127.0.0.1:3000")


@pytest.fixture
def tryton():
    return running("tryton", "http://127.0.0.1:8069")
