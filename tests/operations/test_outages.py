import pytest

from tests.fixtures.model_server import HttpError, done
from tests.fixtures.servers import Deployment
from tests.fixtures.stack import wait_for
from tests.operations.ledger import ledger

pytestmark = [pytest.mark.slow, pytest.mark.server, pytest.mark.model, pytest.mark.browser]
QUESTION = "Who signs off the accounts at the end of a month?"


def test_a_model_that_is_down_gives_a_clear_message_and_then_recovers(tmp_path, model_server, monkeypatch):
    monkeypatch.delenv("REMIT_MODELS_URL", raising=False)  # this test kills the service, so it needs its own
    (tmp_path / "manual.md").write_text("The controller signs off the accounts at the end of each month.")
    deployment = Deployment(tmp_path)
    model_server.spec["retries"] = 0
    with ledger() as system, deployment.running(("web", "sessions-1")):
        config = system.config.replace("roles: [clerk]", "roles: [clerk], kb_collections: [kb]")
        deployment.publish(f"{config}\nmodels: {{default: {model_server.spec}}}")
        deployment.cli("kb", "add", "kb", tmp_path / "manual.md")
        api = deployment.add_user("clerk", "--role", "clerk")

        def search():
            return api.post("/search", json={"system": "ledger", "query": QUESTION})

        deployment.kill("models")
        refused, session = search(), api.run(QUESTION, system.url)
        assert (refused.status_code, session["status"]) == (503, "failed")
        assert "model service" in refused.json()["detail"]
        assert "model service" in session["answer"]
        deployment.start("models")
        assert wait_for(lambda: search().json().get("passages"))[0]["document"] == "manual.md"

        model_server.script(HttpError(503, "Overloaded"), done("The controller."))
        session = api.run(QUESTION, system.url)
        assert (session["status"], "503" in session["answer"]) == ("failed", True), session["answer"]
        assert api.run(QUESTION, system.url)["answer"].startswith("The controller.")
        assert not system.writes
