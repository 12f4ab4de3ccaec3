import pytest

from remit.capabilities.outcome import ErrorCode, Failure
from tests.agent.browser.driving import goto, step

pytestmark = pytest.mark.browser
FORM = """<form method=post action=/save>
    <label for=a>Customer name *</label><input id=a name=customer value=old>
    <label>Kind <select name=kind><option value=1>Retail<option value=2>批发</select></label>
    <table><tr><th>备注：</th><td><textarea name=note>old</textarea></td></tr></table>
    <input name=day type=date aria-label=Day> <input name=kept placeholder=Optional value=kept>
    <label><input type=checkbox name=urgent> Urgent</label>
    <fieldset><legend>Pay by</legend><label><input type=radio name=pay value=card> Card</label>
      <label><input type=radio name=pay value=cash> Cash</label></fieldset>
    <button hidden formaction=/wrong>Save</button><button formaction=/wrong>Save and close</button><button>Save</button>
</form>"""
APPLICATION = """<div id=app></div><div id=veil style="position: fixed; inset: 0"></div><script>
    setTimeout(() => {
        const root = app.attachShadow({mode: "open"});
        root.innerHTML = `<input role=combobox aria-label=City readonly><ul hidden><li role=option>Xi'an</ul>`;
        root.firstChild.onclick = () => root.lastChild.hidden = false;
        root.lastChild.onclick = (event) => fetch("/city?name=" + event.target.textContent);
    }, 100);
    setTimeout(() => veil.remove(), 300);
    </script><iframe style="margin: 40px" src=/frame></iframe><a href=/popup target=_blank>Details</a>"""
TABLES = """<table><tr><td>Menu</td><td>
    <table><tr><th rowspan=2>Order<th colspan=2>Price<tr><th>Net<th>Gross
      <tr><th colspan=3>Urgent<tr><td>SO-1<td>10<td><input value=12><tr hidden><td>SO-9
      <tr><td>SO-2<td colspan=2>free</table>
    </table><table><caption>Empty</caption><tr><th>Name<th>Phone<tr><td colspan=2>No results</table>
    <dl><dt>Total:</dt><dd>2,800.00</dd></dl><p data-order='a"] , p[x="'>odd</p>"""


async def test_a_form_is_filled_by_its_visible_labels(make_site, launch):
    site = make_site({"/": FORM})
    steps = [
        goto("/"),
        step("fill", "customer name", "{customer.name} ({count})"),
        step("choose", "Kind", "批发"),
        step("fill", "备注", ""),
        step("fill", "Day", "2025-03-14"),
        step("fill", "Optional", "{left_out}"),
        step("choose", "Urgent", "{urgent}"),
        step("choose", "Pay by", "Cash"),
        step("click", "Save"),
    ]
    values = {"customer": {"name": "青松 {count} <b>"}, "count": 2.0, "urgent": True}

    assert await (await launch(site)).run_steps(steps, values, site.url) is None

    [saved] = site.received("/save")
    expected = {"customer": "青松 {count} <b> (2)", "kind": "2", "day": "2025-03-14", "urgent": "on", "pay": "cash"}
    assert saved.fields == expected | {"kept": "kept"}


async def test_steps_wait_for_a_single_page_application_and_follow_frames_and_popups(make_site, launch):
    frame = "<form action=/find><input name=q placeholder=Search></form><button onclick=fetch('/inner')>Inner</button>"
    site = make_site({"/": APPLICATION, "/frame": frame, "/popup": "In the popup"})
    steps = [
        goto("/"),
        step("choose", "City", "Xi'an"),
        step("click", "Inner"),
        step("fill", "Search", "birch"),
        step("press", value="Enter"),
        step("click", "Details"),
        step("read_text"),
    ]

    assert await (await launch(site)).run_steps(steps, {}, site.url) == "In the popup"
    assert [hit.fields for path in ("/city", "/inner", "/find") for hit in site.received(path)] == [
        {"name": "Xi'an"},
        {},
        {"q": "birch"},
    ]


async def test_tables_and_labelled_values_are_read(make_site, launch):
    site = make_site({"/": TABLES})
    steps = [
        goto("/"),
        step("read_table", save_as="orders"),
        step("read_table", "Empty", save_as="none"),
        step("read_text", "Total", save_as="total"),
        step("read_text", selector='[data-order="{key}"]', save_as="odd"),
    ]

    assert await (await launch(site)).run_steps(steps, {"key": 'a"] , p[x="'}, site.url) == {
        "orders": [
            {"Order": "SO-1", "Price Net": "10", "Price Gross": "12"},
            {"Order": "SO-2", "Price Net": "free", "Price Gross": "free"},
        ],
        "none": [],
        "total": "2,800.00",
        "odd": "odd",
    }


async def test_a_value_stays_a_value_and_a_step_that_cannot_run_says_why(make_site, launch):
    site = make_site({"/": FORM + "<button disabled>Send</button>"})
    browser = await launch(site)

    await browser.run_steps([goto("/orders/{id}?q={id}"), goto("/")], {"id": "../a b&c=#"}, site.url)
    assert site.received("/orders/..%2Fa%20b%26c%3D%23")[0].fields == {"q": "../a b&c=#"}

    for broken, code, words in [
        (goto("/orders/{id}/x"), ErrorCode.INVALID_PARAM, "cannot be part of an address"),
        (step("click", "Sav", timeout_ms=100), ErrorCode.NOT_FOUND, r'Step 1 \(click\): The page does not show "Sav"'),
        (step("click", "Send", timeout_ms=100), ErrorCode.UPSTREAM_ERROR, "disabled or covered"),
        (step("choose", "Kind", "Other", timeout_ms=100), ErrorCode.INVALID_PARAM, 'no choice "Other"'),
        (step("click", selector="a[["), ErrorCode.INVALID_PARAM, "not a valid selector"),
        (step("press", value="Entre"), ErrorCode.INVALID_PARAM, "is not a key"),
        (step("wait", value="Saved", timeout_ms=100), ErrorCode.UPSTREAM_TIMEOUT, '"Saved"'),
    ]:
        with pytest.raises(Failure, match=words) as failure:
            await browser.run_steps([broken], {"id": ".."}, site.url)
        assert failure.value.code == code
