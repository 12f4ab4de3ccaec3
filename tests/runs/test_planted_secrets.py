"""A real session in a worker, with a site that echoes each secret. Then all that Remit keeps or shows is searched."""

import html
import logging
from pathlib import Path
from urllib.parse import quote

import pytest
from django.apps import apps
from django.core.files.storage import default_storage

from apps.accounts import vault
from apps.audit import reading
from apps.audit.actor import REMIT
from apps.registry import snapshots
from apps.runs.actions import logins, questions
from remit.config_files import export
from tests.fixtures.model_server import call, click, done
from tests.fixtures.sites import Response

pytestmark = [pytest.mark.browser, pytest.mark.model]
PASSWORD, API_KEY, MODEL_KEY, COOKIE = "kiwi 2048&<猕猴桃>", "plum/4096+=", "sk-quince-8192", "medlar-0123456789abcdef"
# Every encoding leaves the letters alone, so these find each secret raw, URL-encoded or escaped.
TRACES = ("kiwi", "plum/", "plum%", "quince", "medlar", "猕猴桃", quote("猕猴桃"))
CONFIG = """
business_systems:
  crm:
    roles: [rep]
    url_rules: [url: "CRM"]
    controllers: [browser_core, crm_account, crm_broken]
    sign_in:
      steps: [{action: fill, label: Password, value: "{password}"}, {action: click, label: Sign in}]
controllers:
  crm_account: {allowed_business_systems: [crm], side_effects: read_only, http: {path: /account, secret: crm_key}}
  crm_broken: {allowed_business_systems: [crm], http: {method: POST, path: /broken, secret: crm_key}}
models:
  default: {provider: openai, base_url: "MODEL", model: scripted, api_key_secret: model_key}
"""
FORM = "<!doctype html><form action=/home><label>Password <input type=password name=p></label><button>Sign in</button>"


@pytest.fixture
def crm(make_site):
    elsewhere = make_site()

    def home(hit):
        typed, in_url = html.escape(hit.fields["p"]), quote(hit.fields["p"])
        page = f"""<!doctype html><title>{typed}</title><p>Welcome, {typed} {COOKIE}</p>
            <form method=post action="/keep/{in_url}"><input name=memo value="{typed}"><button>Keep</button></form>
            <a href="{elsewhere.url}/{in_url}?sid={COOKIE}">Leave</a><img src="{elsewhere.url}/?p={in_url}">"""
        return Response(page, headers={"Set-Cookie": f"sid={COOKIE}; HttpOnly"})

    def echo(status):
        json = {"Content-Type": "application/json"}
        return lambda hit: Response(f'{{"message": "Saw {hit.headers["authorization"]}"}}', status, json)

    return make_site({"/": FORM, "/home": home, "/account": echo(200), "/broken": echo(400)})


def every_table():
    return {model._meta.label: repr(list(model._base_manager.values_list())) for model in apps.get_models(True)}


def stored_files():
    files = (path for path in Path(default_storage.location).rglob("*") if path.is_file())
    return {str(path): path.read_bytes().decode(errors="replace") for path in files}


def test_a_planted_secret_is_in_no_table_file_export_page_prompt_or_log(
    crm, workers, publish, make_user, api_as, client, model_server, caplog, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.FileSystemStorage"}}
    caplog.set_level(logging.DEBUG)
    revision = publish(CONFIG.replace("CRM", crm.url).replace("MODEL", model_server.spec["base_url"]))
    ada = make_user("ada", roles=["rep"], duties=["auditor"])
    logins.save_login(ada, "crm", username="ada", password=PASSWORD)
    vault.set_secret("crm_key", API_KEY, actor=REMIT)
    vault.set_secret("model_key", MODEL_KEY, actor=REMIT)
    calls = [call("crm_account"), call("crm_broken")]
    model_server.script(*calls, click("Leave"), click("Keep"), done(f"{PASSWORD} {API_KEY} {MODEL_KEY}"))

    session = workers.start(ada, "Please take care of the usual thing.", crm.url)
    questions.reply(questions.pending_question(session), ada, approve=True)
    assert workers.settle(session).status == "done"
    workers.shut_down()

    assert crm.received("/home")[0].fields["p"] == PASSWORD
    assert crm.received("/account")[0].headers["authorization"] == f"Bearer {API_KEY}"
    assert model_server.prompts[0].headers["authorization"] == f"Bearer {MODEL_KEY}"
    client.force_login(ada)
    places = every_table() | stored_files() | export(snapshots.of(revision).config)
    places |= {kind: b"".join(reading.export(reading.find(), kind)).decode() for kind in ("csv", "json")}
    places |= {
        "log": caplog.text,
        "prompts": repr([prompt.body for prompt in model_server.prompts]),
        "api": api_as(ada).get(f"/api/v1/sessions/{session.pk}").text,
        "console": client.get(f"/console/{session.pk}/").text,
    }
    assert [(name, trace) for name, text in places.items() for trace in TRACES if trace in text] == []
    hidden_in = {name for name, text in places.items() if "[secret]" in text}
    assert hidden_in >= {"runs.Step", "runs.Denial", "runs.Question", "audit.Entry", "csv", "api", "console", "prompts"}
    assert stored_files()  # the picture of the last page, which shows no secret
