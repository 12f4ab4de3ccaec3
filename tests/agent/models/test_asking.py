import asyncio
import socket
from dataclasses import dataclass, field

import pytest
from pydantic import ValidationError

from remit.agent.models import PRESETS, BadReply, ask_model, check_connection, connection
from remit.agent.ports import Failed
from remit.errors import Unavailable
from remit.policy.schema import Model, dump
from tests.fixtures.model_server import HttpError

SCHEMA = {
    "type": "object",
    "properties": {"room": {"type": "integer", "description": "not kiwi"}},
    "required": ["room"],
}


@dataclass
class Turn:
    steps: list = field(default_factory=list)

    async def record(self, step):
        self.steps.append(step)

    async def secret(self, name):
        return "kiwi"

    def redact(self, text):
        return text.replace("kiwi", "[secret]")


@pytest.fixture
def ask(model_server, monkeypatch):
    monkeypatch.setattr(connection, "FIRST_WAIT", 0.001)

    async def ask(*replies, **settings):
        model_server.script(*replies)
        spec = Model(**model_server.spec | settings)
        return await ask_model(ask.turn, spec, system="Fill it in, kiwi.", user="Room 7, kiwi", schema=SCHEMA)

    ask.turn = Turn()
    return ask


async def test_a_question_is_redacted_and_traced_with_its_tokens(ask, model_server):
    assert await ask({"room": 7}) == {"room": 7}
    assert "kiwi" not in model_server.prompts[0].everything
    [step] = ask.turn.steps
    assert (step.kind, step.action, step.output) == ("decide", "scripted", {"room": 7})
    assert step.prompt_tokens > step.completion_tokens > 0


async def test_a_reply_that_ignores_the_schema_is_corrected_once_and_never_returned(ask, model_server):
    assert await ask({"room": "seven"}, {"room": 7}) == {"room": 7}
    assert "'seven' is not of type 'integer'" in model_server.prompts[1].text
    with pytest.raises(BadReply, match="'room' is a required property"):
        await ask({}, {})
    assert [step.error for step in ask.turn.steps] == ["INVALID_PARAM", "", "INVALID_PARAM", "INVALID_PARAM"]


@pytest.mark.parametrize(("mode", "sent"), [("json_object", {"type": "json_object"}), ("prompt", None)])
async def test_a_provider_that_refuses_json_schema_is_served_by_a_setting(ask, model_server, mode, sent):
    def picky(prompt):
        return HttpError(400, "This response_format type is unavailable") if prompt.schema else {"room": 7}

    with pytest.raises(Failed, match=r"structured_output.*response_format type is unavailable"):
        await ask(picky)
    assert await ask(picky, structured_output=mode) == {"room": 7}
    assert model_server.prompts[1].body.get("response_format") == sent
    assert '"required":["room"]' in model_server.prompts[1].text


async def test_extra_body_adds_and_removes_fields(ask, model_server):
    await ask({"room": 7}, extra_body={"enable_thinking": False, "temperature": None})
    assert model_server.prompts[0].body["enable_thinking"] is False
    assert "temperature" not in model_server.prompts[0].body


async def test_rate_limits_and_outages_are_retried_a_bounded_number_of_times(ask, model_server):
    assert await ask(HttpError(429), HttpError(503), {"room": 7}) == {"room": 7}
    model_server.otherwise = HttpError(429)
    with pytest.raises(Failed, match=r"rate-limited.*Tries: 3"):
        await ask(retries=2)
    assert len(model_server.prompts) == 6
    assert ask.turn.steps[-1].error == "UPSTREAM_ERROR"


async def test_a_refused_key_is_not_retried_or_repeated_in_the_message(ask, model_server):
    with pytest.raises(Failed, match="refused the API key") as failure:
        await ask(HttpError(401, "Incorrect key kiwi"), api_key_secret="llm")
    assert "kiwi" not in str(failure.value)
    assert len(model_server.prompts) == 1


async def test_a_model_that_is_too_slow_is_given_up_on(ask, model_server):
    model_server.delay = 0.5
    with pytest.raises(Failed, match=r"did not answer within 0\.05 s"):
        await ask(timeout_seconds=0.05, retries=0)


async def test_a_prompt_whose_reply_was_not_waited_for_is_still_traced(ask, model_server):
    model_server.delay = 1
    asking = asyncio.ensure_future(ask())
    while not model_server.prompts:  # noqa: ASYNC110 - the server is another thread
        await asyncio.sleep(0.01)
    asking.cancel()
    await asyncio.wait([asking])
    assert [(step.error, step.input["user"]) for step in ask.turn.steps] == [("UPSTREAM_TIMEOUT", "Room 7, [secret]")]


def test_the_connection_test_says_what_is_wrong(model_server):
    model_server.script({"ok": True}, "Hello!", HttpError(404))
    spec = Model(**model_server.spec)
    assert "scripted answered in" in check_connection(spec, None)
    for cause in ("not in the form asked for", "There is no model scripted"):
        with pytest.raises(Unavailable, match=cause):
            check_connection(spec, None)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Unavailable, match="Check its base_url"):
            check_connection(Model(model="m", base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}"), None)


def test_a_model_always_says_where_its_prompts_go():
    assert dump(Model(provider="openai", model="m", api_key_secret="k"))["base_url"] == "https://api.openai.com/v1"
    for vague in ({"api_key_secret": "k"}, {"provider": "openai"}, {"provider": "azure", "api_key_secret": "k"}):
        with pytest.raises(ValidationError, match="base_url"):
            Model(model="m", **vague)
    assert all(Model(**preset.fields).base_url for preset in PRESETS.values())
