import asyncio
import json

import pytest

from remit.agent.ports import Failed
from remit.capabilities.outcome import ErrorCode, Failure
from remit.policy.fields import Fields
from tests.agent.browser.driving import eventually, goto, step
from tests.fixtures.sites import Response, script

pytestmark = pytest.mark.browser
FORM = "<form method=post action=/save><input name=price value=900><button>Save</button></form>"


async def reads_only(request, background):
    return request.method == "GET" and "/export" not in request.url


async def test_a_refused_form_leaves_the_page_as_it_was_and_a_judge_that_raises_refuses(make_site, launch):
    async def breaks_on_writes(request, background):
        return {"GET": True}[request.method]

    site = make_site({"/": FORM})
    browser = await launch(site, judge=breaks_on_writes)
    steps = [goto("/"), step("fill", "price", "1"), step("click", "Save"), step("read_text", "price")]

    assert await browser.run_steps(steps, {}, site.url) == "1"
    assert (site.count("/save"), await browser.url()) == (0, site.url + "/")


async def test_only_configured_origins_can_be_connected_to_whatever_the_judge_says(make_site, launch):
    allowed, other, remit = make_site(), make_site(), make_site()
    wild = make_site(host="crm.corp.localhost")
    origins = {
        allowed.url,
        wild.url.replace("crm.", "*."),
        remit.url,
        remit.url.replace("127.0.0.1", "alias.localhost"),
    }
    browser = await launch(origins=origins, never={remit.url})

    await browser.goto(allowed.url)
    await browser.goto(wild.url)
    for url in (other.url, wild.url.replace(".corp", ""), remit.url, remit.url.replace("127.0.0.1", "alias.localhost")):
        with pytest.raises(Failure, match="no connection"):
            await browser.goto(url)

    assert (allowed.count("/"), wild.count("/"), other.connections, remit.hits) == (1, 1, 0, [])


async def test_a_held_request_blocks_no_other_and_times_no_step_out(make_site, launch):
    answered = asyncio.Event()

    async def waits_on_writes(request, background):
        return request.method == "GET" or await answered.wait()

    site = make_site(
        {
            "/": """<button onclick="fetch('/save', {method: 'POST'}).then(() => out.append('Saved'));
                fetch('/other')">Save
                </button><p id=out>"""
        }
    )
    browser = await launch(site, judge=waits_on_writes)
    await browser.goto(site.url)
    steps = [step("click", "Save", timeout_ms=1000), step("wait", value="Saved", timeout_ms=1000)]
    running = asyncio.ensure_future(browser.run_steps(steps, {}, site.url))

    await eventually(lambda: site.count("/other"))
    await asyncio.sleep(2.2)
    assert (site.count("/save"), running.done()) == (0, False)
    answered.set()
    await running
    assert site.count("/save") == 1


async def test_when_the_guard_drops_the_browser_dies_and_its_held_request_never_leaves(make_site, launch):
    async def never_answers_writes(request, background):
        return (request.method == "GET" and "still-loading" not in request.url) or await asyncio.Event().wait()

    writing = "<script>setInterval(() => fetch('/save', {method: 'POST'}), 5)</script>"
    site = make_site({"/": f"{writing}<script src=/still-loading.js></script>"})
    browser = await launch(site, judge=never_answers_writes)
    opening = asyncio.ensure_future(browser.goto(site.url))
    await eventually(lambda: len(browser.judged) > 10)

    browser._connection._transport.abort()

    await eventually(lambda: browser.chromium.process.poll() is not None)
    assert site.count("/save") == 0
    with pytest.raises(Failed, match="browser has stopped"):
        await opening


async def test_the_judge_can_read_every_kind_of_body(make_site, launch):
    site = make_site(
        {
            "/": """<script>
            const post = (path, body) => fetch(path, {method: "POST", body});
            const form = new FormData();
            form.append("file", new File(["x".repeat(300000)], "a.txt"));
            form.append("price", "900");
            post("/multipart", form);
            post("/form", new URLSearchParams({price: 900}));
            post("/json", JSON.stringify({note: "x".repeat(2000000), order: {price: 900}}));
            post("/blob", new Blob(['{"price": 900}'], {type: "application/json"}));
            </script>"""
        }
    )
    browser = await launch(site)
    await browser.goto(site.url)
    await eventually(lambda: sum(hit.method == "POST" for hit in site.hits) == 4)

    posts = [request for request in browser.judged if request.method == "POST"]
    assert [Fields(request, "").values["price"] for request in posts] == [["900"]] * 4


async def test_the_less_usual_ways_of_sending_are_judged_too(make_site, launch):
    site = make_site(
        {
            "/shared.js": script("fetch('/export?shared-worker')"),
            "/": Response(
                """<link rel=prefetch href=/export?link-prefetch><link rel=preload as=fetch href=/export?preload>
            <link rel=icon href=/export?icon><object data=/export?object></object><style>@import "/export?css";</style>
            <script type=speculationrules>{"prerender": [{"urls": ["/export?prerender"]}]}</script>
            <a download href=/export?download>Download</a> <a ping=/export?ping href=/next>Leave</a>
            <script>
            new EventSource("/export?events"); new SharedWorker("/shared.js");
            window.fetchLater?.("/export?later");
            navigator.serviceWorker.register("/export?service-worker-script");
            onpagehide = () => fetch("/export?leaving", {keepalive: true});
            </script>""",
                headers={
                    "Content-Security-Policy-Report-Only": "default-src 'none'; report-uri /export?report",
                    "Link": "</export?header>; rel=preload; as=script",
                },
            ),
        }
    )
    browser = await launch(site, judge=reads_only)
    await browser.goto(site.url)
    await eventually(lambda: any("shared-worker" in request.url for request in browser.judged))
    await browser.run_steps([step("click", "Download"), step("click", "Leave")], {}, site.url)
    await asyncio.sleep(0.5)

    assert site.count("/next") == 1
    assert [hit.fields or hit.headers for hit in site.received("/export")] == []
    assert {"download", "ping", "events", "report"} <= {request.url.partition("?")[2] for request in browser.judged}


@pytest.mark.parametrize("secure", [False, True])
async def test_a_websocket_is_judged_by_its_path(make_site, launch, https, secure):
    async def only_live(request, background):
        return not request.url.startswith("ws") or request.url.endswith("/live")

    page = """<p id=out></p><script>for (const path of ["/admin", "/live"]) {
        const socket = new WebSocket(location.origin.replace("http", "ws") + path);
        socket.onmessage = socket.onerror = (event) => out.append(`${path} ${event.data ?? "failed"} `);
    }</script>"""
    site = make_site({"/": page}, tls=https.tls if secure else None)
    browser = await launch(site, judge=only_live, executable=https.chromium)
    steps = [goto("/"), step("wait", value="/live hello"), step("wait", value="/admin failed")]

    await browser.run_steps(steps, {}, site.url)

    assert (site.count("/live"), site.count("/admin")) == (1, 0)


async def test_a_confirm_is_put_to_the_caller_and_an_alert_is_kept(make_site, launch):
    asked, answers = [], [False, True]

    async def confirm(message):
        asked.append(message)
        return answers.pop(0)

    site = make_site(
        {"/": """<button onclick="confirm('Delete it?') ? fetch('/delete') : alert('Kept')">Go</button>"""}
    )
    browser = await launch(site, confirm=confirm)

    await browser.run_steps([goto("/"), step("click", "Go")], {}, site.url)
    assert (site.count("/delete"), browser.alerts()) == (0, ["Kept"])
    await browser.run_steps([step("click", "Go")], {}, site.url)
    assert (site.count("/delete"), asked) == (1, ["Delete it?"] * 2)


async def test_a_download_is_saved(make_site, launch, tmp_path):
    site = make_site({"/list": Response("a,b", headers={"Content-Disposition": "attachment; filename=list.csv"})})
    browser = await launch(site, downloads=tmp_path)

    await browser.goto(site.url + "/list")

    assert browser.downloads() == ["list.csv"]
    assert (tmp_path / "list.csv").read_text() == "a,b"


async def test_only_web_pages_can_be_opened(make_site, launch, tmp_path):
    browser = await launch(make_site())
    for url in (tmp_path.as_uri(), "chrome://version", "javascript:alert(1)", "data:text/html,hi"):
        with pytest.raises(Failure) as refusal:
            await browser.goto(url)
        assert refusal.value.code == ErrorCode.INVALID_PARAM


async def test_a_state_moves_to_another_browser_without_its_neighbours_cookies_or_any_request(make_site, launch):
    shows = "<script>document.write(localStorage.token)</script>"
    crm = make_site(
        {
            "/in": Response("<script>localStorage.token = '令牌'</script>", headers={"Set-Cookie": "crm=1; HttpOnly"}),
            "/": shows,
        }
    )
    erp = make_site({"/in": Response("in", headers={"Set-Cookie": "erp=2"})})
    first = await launch(crm, erp)
    await first.goto(crm.url + "/in")
    await first.goto(erp.url + "/in")
    state = json.loads(json.dumps(await first.state({crm.url})))

    second = await launch(crm, states=[state])

    assert await second.run_steps([goto("/"), step("read_text")], {}, crm.url) == "令牌"
    assert crm.received("/")[0].headers["cookie"] == await second.cookie_header(crm.url) == "crm=1"
    assert {hit.path for hit in crm.hits} <= {"/in", "/", "/favicon.ico"}
