import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest

from remit.agent.redaction import Redactor

SECRET = "kiwi 2048&<'猕猴桃\">/\\"


def redactor_of(*secrets):
    redactor = Redactor()
    for secret in secrets:
        redactor.add(secret)
    return redactor


def test_one_secret_inside_another_is_wholly_hidden_at_any_depth():
    hidden = redactor_of("kiwi", "kiwi-2048", "204800").data([["kiwi-2048", ["a kiwi", 204800, 7]], {"kiwi": "lime"}])

    assert hidden == [["[secret]", ["a [secret]", "[secret]", 7]], {"[secret]": "lime"}]


@pytest.mark.parametrize(
    "encode",
    [
        quote,
        quote_plus,
        html.escape,
        lambda text: quote(quote(text, safe="")),
        lambda text: quote(text).lower(),
        lambda text: json.dumps(text)[1:-1],
        lambda text: base64.b64encode(text.encode()).decode().rstrip("="),
    ],
)
def test_a_secret_is_hidden_however_it_is_encoded(encode):
    assert redactor_of(SECRET).text(f"a={encode(SECRET)}&b=kiwi") == "a=[secret]&b=kiwi"


def test_hiding_twice_changes_nothing():
    hide = redactor_of("secret").text
    assert hide(hide("my secret")) == "my [secret]"
