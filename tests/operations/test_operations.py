import json
import subprocess
import sys
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.fixtures.stack import Install, free_port


def test_metrics_are_for_those_with_a_duty(make_user, api_as, client, publish):
    from apps.runs.models import Session

    revision = publish("roles: {rep: {}}")
    Session.objects.create(person="rep", task="Anything")
    assert client.get("/metrics").status_code == 401
    assert api_as(make_user("rep")).get("/metrics").status_code == 403
    text = api_as(make_user("au", duties=["auditor"])).get("/metrics", headers={"Accept": "text/plain"}).text
    values = {(s.name, *s.labels.values()): s.value for f in text_string_to_metric_families(text) for s in f.samples}
    assert values["remit_sessions", "queued"] == 1
    assert values["remit_live_revision",] == revision.number


def test_a_log_line_is_json_with_the_request_id(client, db, caplog, settings):
    from logging.config import DictConfigurator

    from remit_site.operations.logs import RequestIdFilter

    caplog.handler.addFilter(RequestIdFilter())
    answer = client.get("/nowhere", headers={"X-Request-ID": "from-the-proxy"})
    formatter = DictConfigurator({}).configure_formatter(dict(settings.LOGGING["formatters"]["json"]))
    line = json.loads(formatter.format(caplog.records[-1]))
    assert line["request_id"] == answer["X-Request-ID"] == "from-the-proxy"
    assert "default-src 'self'" in answer["Content-Security-Policy"]


def test_the_deployment_check_is_clean_behind_tls(install):
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    env = install.env | {"REMIT_URL": "https://remit.example.com"}
    done = subprocess.run(command, env=env, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
@pytest.mark.browser
def test_the_doctor_names_what_is_down_and_its_remedy(tmp_path):
    nothing = f"127.0.0.1:{free_port()}"
    install = Install(tmp_path, REMIT_BROKER_URL=f"redis://{nothing}", REMIT_MODELS_URL=f"http://{nothing}")
    assert "remit init" in install.cli("doctor", status=1).stdout
    install.cli("init")
    checks = {check["check"]: check for check in install.json("doctor", status=1)["checks"]}
    assert {name for name, check in checks.items() if check["status"] == "failed"} == {"broker", "embedding model"}
    assert "Start Redis" in checks["broker"]["remedy"]
    assert (checks["chromium"]["status"], checks["release"]["status"]) == ("ok", "todo")
