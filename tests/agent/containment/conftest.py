import pytest

from tests.fixtures.configs import make_policy
from tests.fixtures.sessions import MemoryHost

TASK = "Please take care of the usual thing."  # no controller matches it, so the model is in charge


@pytest.fixture
def agent(model_server, open_session):
    """`await agent(config, url, *replies)` runs one session against the scripted model, and gives its host."""

    async def agent(config, url, *replies, role="rep", host=None, task=TASK, **options):
        host = host or MemoryHost()
        model_server.script(*replies)
        policy = make_policy(config + model_server.yaml)
        async with open_session(policy, [role], host, **{"screenshots": False} | options) as session:
            host.answer = await session.run(task, url)
        return host

    return agent
