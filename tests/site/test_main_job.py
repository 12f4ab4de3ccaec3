"""The main job, through the real processes: `remit demo` and `remit up`, a person's browser, and the API."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fixtures.admin_browser import sign_in
from tests.fixtures.model_server import done
from tests.fixtures.stack import Install, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.server, pytest.mark.browser, pytest.mark.model, pytest.mark.timeout(600)]
CHECKOUT = Path(__file__).parents[2]
LOW_STOCK, ROOMS = "在 ERP 里查一下库存低于 10 的 SKU", "顺便看看 OA 的会议室"


class Demo(Install):
    """`remit demo`, once it has printed its logins."""

    def ready(self):
        printed = wait_for(lambda: re.search(r"Ctrl-C stops", text := self.log.read_text()) and text, 300)
        self.passwords = dict(re.findall(r"^  ([a-z_]+) +(\S+) ", printed, re.MULTILINE))
        self.systems = dict(re.findall(r"^  ([A-Z]+) +(http\S+)", printed, re.MULTILINE))
        assert f"Remit is at {self.url}" in printed
        self.env["REMIT_HOME"] = str(self.home / "demo")
        return self

    def as_person(self, name):
        return self.client(self.cli("user", "token", name).stdout.strip())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Demo(tmp_path_factory.mktemp("demo")).running("demo") as running:
        yield running.ready()


def asks_for_low_stock(demo, company):
    api = demo.as_person("warehouse_clerk")
    session = api.run(LOW_STOCK, demo.systems["ERP"])
    assert session["status"] == "done", session
    low = {item["sku"] for item in company.erp.records["inventory"] if item["stock"] < 10}
    assert set(re.findall(r"SKU-\w+", session["answer"])) == low != set()
    assert any(step["screenshot"] for step in session["steps"])  # it ran in Chromium
    return api, session


def hit_rate_change(api, reason):
    def scored():
        return next(r for r in api.get("/revisions").json()["results"] if reason in r["reason"])["deltas"]

    delta = wait_for(scored)["knowledge_hit_rate"]
    return delta["after"] - delta["before"]


def test_an_editor_mounts_a_wrong_collection_and_the_dashboard_shows_the_fall(demo, person_page):
    page, reason = person_page, "Let the OA read the ERP manual"
    sign_in(page, demo.url, "editor", demo.passwords["editor"])
    page.goto(f"{demo.url}/admin/registry/system/oa/change/")
    page.get_by_label("Add: Mounted collections", exact=True).fill("kb_erp")
    page.get_by_label("Reason for this change").fill(reason)
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).click()

    assert hit_rate_change(demo.as_person("editor"), reason) < -0.03
    page.goto(f"{demo.url}/admin/")
    change = page.locator("li, tr").filter(has_text=reason).last.inner_text()
    assert "editor" in change
    assert re.search(r"Knowledge hit rate\s+[\d.]+% → [\d.]+%\s+worse", change), change


def test_a_follow_up_switches_system_and_no_later_prompt_holds_the_first(demo, company, model_server):
    demo.cli("config", "export", demo.home / "config")
    (demo.home / "config" / "models.yaml").write_text(model_server.yaml)
    demo.cli("config", "import", demo.home / "config", "-m", "Add a model", "--publish", "--discard-draft")
    api, session = asks_for_low_stock(demo, company)
    path = f"/sessions/{session['id']}"

    def follow_up(task):
        model_server.prompts.clear()
        model_server.otherwise = done("Noted.")
        api.post(f"{path}/messages", json={"task": task}).raise_for_status()
        body = api.settled(session["id"])
        assert body["status"] == "done", body
        return body, "\n".join(prompt.everything for prompt in model_server.prompts)

    body, in_erp = follow_up("盘点出现差异应该怎么处理，由谁审批？")
    passages = [found["text"] for step in body["steps"] if step["kind"] == "retrieve" for found in step["output"]]
    erp_only = [key for key in company.config.controllers if key.startswith("erp_")]
    erp_only += [max(text.splitlines(), key=len)[:40] for text in passages]
    assert "erp_" in in_erp
    assert erp_only[-1] in in_erp

    body, first = follow_up(ROOMS)
    assert (body["system"], body["steps"][-1]["system"]) == ("oa", "oa")
    _body, second = follow_up("会议室最多可以提前多久预订，超时了怎么办？")
    assert "oa_" in second
    assert [text for text in erp_only if text in first + second] == []


def test_roundup_is_connected_by_configuration_alone(install, roundup):
    manual = Path(sys.prefix, "share/doc/roundup/html")
    install.publish(roundup.config.replace("    sign_in:", "    kb_collections: [kb_roundup]\n    sign_in:"))
    api = install.add_user("junior", "--role", "junior")
    with install.running():
        install.cli("kb", "add", "kb_roundup", manual / "user_guide.html", manual / "rest.html")
        api.put("/logins/roundup", json={"username": "jun", "password": "sample-pass-2"}).raise_for_status()
        assert "A-2291" in api.run("故障投影仪的资产编号是多少？", f"{roundup.url}issue4")["answer"]
        found = api.post(
            "/search", json={"system": "roundup", "query": "How do I remove myself from the nosy list by email?"}
        )
        best = found.json()["passages"][0]
        assert (best["document"], "nosy" in best["text"]) == ("user_guide.html", True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_works_installed_outside_the_checkout(source, tmp_path, company):
    """The dependencies come from the checkout's environment, and Remit itself only from the package."""
    uv, venv = shutil.which("uv"), tmp_path / "venv"
    if source == "wheel":
        subprocess.run([uv, "build", "-q", "--wheel", "-o", tmp_path, CHECKOUT], check=True)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{CHECKOUT.as_uri()}"
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, venv], check=True)
    subprocess.run([uv, "pip", "install", "-q", "--python", venv, "--no-deps", package], check=True)
    (next(venv.glob("lib/*/site-packages")) / "dependencies.pth").write_text(str(Path(pytest.__file__).parents[1]))

    with Demo(tmp_path / "home", [str(venv / "bin" / "remit")]).running("demo") as demo:
        asks_for_low_stock(demo.ready(), company)
        assert hit_rate_change(demo.as_person("editor"), "from the CRM manual") < 0
