from copy import deepcopy

import pytest

from remit.policy.compiled import Policy
from remit.policy.destinations import new_destinations
from remit.policy.narrowing import concerns
from remit.policy.schema import System
from remit.policy.validation import validate

LIVE = {
    "business_systems": {
        "crm": {
            "roles": ["rep"],
            "url_rules": [{"url": "https://crm.test"}, {"url": "https://old.test"}],
            "controllers": ["find", "tool"],
        },
        "erp": {"roles": ["buyer"], "url_rules": [{"url": "https://erp.test"}], "controllers": ["stock"]},
    },
    "controllers": {
        "find": {"allowed_business_systems": ["*"], "http": {"path": "/find", "secret": "crm_key"}},
        "stock": {"allowed_business_systems": ["erp"], "http": {"path": "/stock"}},
        "tool": {"allowed_business_systems": ["crm"], "mcp": {"url": "https://mcp.test", "tool": "t", "secret": "mcp"}},
    },
    "models": {"default": {"base_url": "https://llm.test/v1", "model": "small", "api_key_secret": "llm"}},
}


def edited(section, key, fields):
    data = deepcopy(LIVE)
    data[section][key] |= fields
    return Policy(validate(LIVE)), Policy(validate(data))


@pytest.mark.parametrize(
    ("section", "key", "fields", "secret", "origin"),
    [
        ("models", "default", {"base_url": "https://new.test/v1"}, "llm", "https://new.test"),
        ("models", "default", {"base_url": "http://llm.test/v1"}, "llm", "http://llm.test"),
        ("models", "default", {"base_url": "https://llm.test:8443/v1"}, "llm", "https://llm.test:8443"),
        ("models", "default", {"base_url": None, "provider": "openai"}, "llm", "https://api.openai.com"),
        ("models", "default", {"api_key_secret": "crm_key"}, "crm_key", "https://llm.test"),
        (
            "controllers",
            "tool",
            {"mcp": {"url": "https://new.test", "tool": "t", "secret": "mcp"}},
            "mcp",
            "https://new.test",
        ),
        ("controllers", "stock", {"http": {"path": "/stock", "secret": "llm"}}, "llm", "https://erp.test"),
        ("controllers", "stock", {"depends_on": ["find"]}, "crm_key", "https://erp.test"),
        ("business_systems", "erp", {"controllers": ["find"]}, "crm_key", "https://erp.test"),
        ("business_systems", "crm", {"base_url": "https://new.test"}, "crm_key", "https://new.test"),
        ("business_systems", "crm", {"url_rules": [{"url": "https://old.test"}]}, "crm_key", "https://old.test"),
    ],
)
def test_each_way_to_send_a_secret_to_a_new_origin_is_found_and_needs_a_review(section, key, fields, secret, origin):
    policies = edited(section, key, fields)
    assert [(place.secret, place.origin) for place in new_destinations(*policies)] == [(secret, origin)]
    assert concerns(*policies)


@pytest.mark.parametrize(
    ("section", "key", "fields"),
    [
        ("models", "default", {"base_url": "https://LLM.test:443/v2"}),
        ("models", "default", {"base_url": "https://new.test", "api_key_secret": None}),
        ("business_systems", "crm", {"url_rules": [{"url": "https://crm.test"}]}),
        ("business_systems", "crm", {"url_rules": []}),
        ("business_systems", "erp", {"base_url": "https://new.test"}),
    ],
)
def test_an_edit_that_sends_no_secret_to_a_new_origin_is_not_singled_out(section, key, fields):
    assert new_destinations(*edited(section, key, fields)) == []


def test_a_backslash_that_was_stored_is_read_as_a_browser_reads_it():
    stored = System.model_validate({"base_url": "https://crm.test\\@other.test"}, context={"stored": True})
    assert stored.home == "https://crm.test/@other.test"
