"""Each provider's own SDK, against a loopback server that answers in that provider's wire format."""

import json
from contextlib import aclosing

import pytest

from remit.agent.models.connection import Connection, Prompt
from remit.agent.ports import Failed
from remit.policy.schema import Model

TEXT = '{"ok": true}'
CHAT = {
    "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": TEXT}}],
    "usage": {"prompt_tokens": 11, "completion_tokens": 5, "total_tokens": 16},
}
WIRE = {
    "openai": ("/chat/completions", CHAT),
    "azure": ("/openai/deployments/m/chat/completions", CHAT),
    "anthropic": (
        "/v1/messages",
        {
            "type": "message",
            "content": [{"type": "text", "text": TEXT}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 11, "output_tokens": 5},
        },
    ),
    "gemini": (
        "/v1beta/models/m:generateContent",
        {
            "candidates": [{"content": {"parts": [{"text": TEXT}]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 5},
        },
    ),
    "ollama": (
        "/api/chat",
        {"message": {"role": "assistant", "content": TEXT}, "prompt_eval_count": 11, "eval_count": 5},
    ),
}
KEYS = "OPENAI_API_KEY OPENAI_ORG_ID AZURE_OPENAI_API_KEY AZURE_OPENAI_AD_TOKEN AZURE_OPENAI_DEPLOYMENT"
KEYS += " ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GOOGLE_API_KEY GEMINI_API_KEY OLLAMA_API_KEY"
HOSTS = "OPENAI_BASE_URL AZURE_OPENAI_ENDPOINT ANTHROPIC_BASE_URL GOOGLE_GEMINI_BASE_URL OLLAMA_HOST"
PROMPT = Prompt("Be brief.", "Ready?", {"type": "object"}, image=b"\xff\xd8picture")


async def complete(provider, site, api_key="", **settings):
    async with aclosing(
        Connection(Model(provider=provider, base_url=site.url, model="m", **settings), api_key)
    ) as model:
        return await model.complete(PROMPT)


@pytest.mark.parametrize("provider", WIRE)
async def test_only_the_configured_host_and_key_are_used(provider, small_site, monkeypatch):
    path, answer = WIRE[provider]
    site, elsewhere = small_site({path: answer}), small_site({})
    for name, value in (dict.fromkeys(KEYS.split(), "stray") | dict.fromkeys(HOSTS.split(), elsewhere.url)).items():
        monkeypatch.setenv(name, value)

    assert await complete(provider, site) == (TEXT, 11, 5, False)
    await complete(provider, site, "configured", vision=True, extra_body={"top_k": 3})

    assert elsewhere.requests == []
    assert "stray" not in str(site.headers)
    assert ["configured" in str(headers) for headers in site.headers] == [False, True]
    plain, with_settings = (json.dumps(body).replace("_9h", "/9h") for body in site.sent("POST", path))
    assert ("/9hwaWN0dXJl" in plain, "/9hwaWN0dXJl" in with_settings) == (False, True)
    assert '"top_k": 3' in with_settings


@pytest.mark.parametrize("provider", WIRE)
@pytest.mark.parametrize(("status", "message", "requests"), [(401, "refused the API key", 1), (429, "rate-limited", 2)])
async def test_a_providers_error_is_told_by_its_status(provider, small_site, monkeypatch, status, message, requests):
    monkeypatch.setattr("remit.agent.models.connection.FIRST_WAIT", 0.001)
    error = json.dumps({"error": {"code": status, "message": "No"}})
    site = small_site({WIRE[provider][0]: (status, {"Content-Type": "application/json"}, error)})
    with pytest.raises(Failed, match=message):
        await complete(provider, site, retries=1)
    assert len(site.requests) == requests
