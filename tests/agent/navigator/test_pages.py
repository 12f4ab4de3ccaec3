import asyncio
import json

import pytest

from remit.agent.ports import Failed
from tests.fixtures.model_server import call, choose, click, done, navigate, together, type_into

pytestmark = [pytest.mark.browser, pytest.mark.model]


async def test_a_form_is_filled_in_one_reply_and_traced_well_enough_to_replay(office):
    form = together(type_into("Note", "张三 called"), choose("Kind", "Visit"), click("urgent"), click("Save note"))
    answer = await office.run(form, done("Noted."), screenshots=True)

    assert (answer.text, answer.succeeded) == ("Noted.", True)
    assert office.crm.sent("POST", "/note") == [{"note": "张三 called", "kind": "Visit", "urgent": "on"}]
    assert "Saved 张三 called" in office.model.prompts[-1].page
    typed, chosen, _, saved = office.host.steps_of("browser")
    assert typed.input["text"] == "张三 called"
    assert typed.input["element"] == {"tag": "input", "label": "Note", "selector": 'input[name="note"]'}
    assert (chosen.action, chosen.input["element"]["label"]) == ("select_dropdown", "Kind")
    assert (saved.url, saved.input["element"]["label"]) == (office.crm.url + "/", "Save note")
    assert saved.screenshot.startswith(b"\xff\xd8")


async def test_actions_after_a_page_change_and_a_done_that_is_not_alone_are_skipped(office):
    answer = await office.run(
        together(click("Save note"), click("Save price"), done("Too soon")),
        together(call("go_back"), done("Still too soon")),
        done("Now"),
        role="manager",
    )
    assert answer.text == "Now"
    assert (len(office.crm.sent("POST", "/note")), office.crm.sent("POST", "/price")) == (1, [])
    assert "Save price" in office.model.prompts[-1].page


async def test_the_guards_refusal_of_a_click_reaches_the_model_in_one_line(office):
    await office.run(click("Save price"), done(success=False))

    assert office.crm.sent("POST", "/price") == []
    [line] = [line for line in office.model.prompts[1].text.splitlines() if "Refused POST" in line]
    assert "manager" in line
    assert "crm_price_adjust" not in office.model.prompts[1].everything


async def test_a_click_waits_for_a_slow_approval_and_is_sent_once(office):
    async def slowly(_question):
        await asyncio.sleep(1.5)
        return True

    office.host.replies = [slowly]
    await office.run(click("Save price"), done(), role="manager")

    assert office.crm.sent("POST", "/price") == [{"price": "900"}]
    assert "Repriced" in office.model.prompts[1].page


async def test_a_pages_confirm_goes_to_the_person_and_is_never_accepted_for_them(office):
    office.host.replies = [False, True]
    await office.run(click("Remove"), click("Remove"), done())

    assert len(office.host.questions) == 2
    assert len(office.crm.sent("POST", "/remove")) == 1
    assert "The page said: Kept" in office.model.prompts[1].text


async def test_only_web_pages_of_usable_systems_can_be_opened(office, tmp_path):
    (tmp_path / "private.txt").write_text("kept at home")
    replies = [navigate((tmp_path / "private.txt").as_uri()), navigate(office.payroll.url), click("Payroll")]
    await office.run(*replies, navigate("/note?note=relative"), done())

    assert office.payroll.requests == []
    assert len([denial for denial in office.host.denials if not denial.background]) == 3
    assert "kept at home" not in "".join(prompt.text for prompt in office.model.prompts)
    assert "Saved relative" in office.model.prompts[-1].page


async def test_browser_core_can_be_limited_to_groups(office):
    limited = "  browser_core: {allowed_business_systems: ['*'], groups: [read]}"
    await office.run(click("Save note"), call("search_page", pattern="SO-1001"), done(), controllers=limited)

    assert office.crm.sent("POST", "/note") == []
    assert [step.verdict for step in office.host.steps_of("browser")] == ["deny", "allow"]
    assert [denial.target for denial in office.host.denials] == ["click"]
    offered = {
        name
        for choice in office.model.prompts[0].schema["properties"]["action"]["items"]["anyOf"]
        for name in choice["properties"]
    }
    assert {"scroll", "extract", "done"} <= offered
    assert not {"click", "input", "navigate", "switch"} & offered


async def test_a_page_is_not_shown_where_browser_core_is_narrowed_away(office):
    await office.run(click("Reports"), call("extract"), done())

    assert "Quarterly margins" not in "".join(prompt.text for prompt in office.model.prompts)
    assert "crm_contact_search" in office.model.prompts[1].everything
    assert [denial.target for denial in office.host.denials] == ["extract"]


async def test_a_new_tab_is_followed_and_brings_its_own_assembly(office):
    def on_tab(name, title):
        return lambda prompt: call(name, tab_id=next(x for x in prompt.page.splitlines() if x.endswith(title))[4:8])

    await office.run(click("New window"), on_tab("switch", "Customers"), on_tab("close", "Customers"), done())

    assert [step.system for step in office.host.steps_of("route")] == ["crm", "erp", "crm", "erp"]
    assert office.model.prompts[-1].page.count("\nTab ") == 1
    assert "Bolts\n3\n" in office.model.prompts[-1].page  # stock browser-use hides text of one character


async def test_a_download_is_saved_for_one_who_may_export_by_hand(office, tmp_path):
    await office.run(click("Export"), done(), role="manager", downloads=tmp_path)

    assert (tmp_path / "contacts.csv").read_text() == "name\nAda\n"
    assert "The file contacts.csv was saved" in office.model.prompts[1].text
    assert "crm_export_contacts Exports the contact list." in office.model.prompts[0].text
    assert "crm_export_contacts" not in str(office.model.prompts[0].schema)


async def test_the_far_end_of_a_long_page_can_be_read_and_clicked(office):
    rows = "".join(f"<tr><td>Row {n}<td><a href='/note?note={n}'>Open {n}</a>" for n in range(400))
    office.crm.pages["/long"] = f"<!doctype html><table>{rows}</table>"
    replies = [call("extract"), call("find_text", text="Row 390"), click("Open 390"), call("click", index=10**6)]
    await office.run(*replies, done(), path="/long")

    first, read, *_, last = office.model.prompts
    assert ("Row 20" in first.page, "Row 399" in first.text, "Row 399" in read.text) == (True, False, True)
    assert office.crm.sent("GET", "/note") == [{"note": "390"}]
    assert "not on the page now" in last.text


async def test_what_a_click_shows_after_a_timer_and_a_fade_is_in_the_next_prompt(office):
    office.crm.pages[
        "/late"
    ] = """<!doctype html><p id=box style="opacity:0;transition:opacity .1s .1s">Here at last</p>
        <button onclick="setTimeout(() => box.style.opacity = 1, 250)">Show</button>"""
    await office.run(click("Show"), done(), path="/late")

    assert ["Here at last" in prompt.page for prompt in office.model.prompts] == [False, True]


async def test_odd_arguments_are_forgiven_or_explained_and_never_crash(office):
    def by_string(prompt):
        return call("click", index=str(prompt.index_of("Save note")), element="x", coordinate_x=None)

    odd = [call("click", index=[1]), call("extract", start_from_char=2.0, index={}), call("navigate", url="//[")]
    odd += [
        call("switch", tab_id=""),
        call("search_page", pattern="(", regex=True),
        call("browser_core"),
        call("scroll"),
    ]
    answer = await office.run(*odd, by_string, call("done", text={"rows": 1}, success="False"))

    assert (answer.text, answer.succeeded) == ('{"rows":1}', False)
    assert len(office.crm.sent("POST", "/note")) == 1


async def test_a_screenshot_goes_only_to_a_model_with_vision(office):
    for vision in (False, True):
        models = f"models: {{default: {json.dumps(office.model.spec | {'vision': vision})}}}"
        await office.run(done(), models=models, screenshots=True)

    assert ["data:image/jpeg" in str(prompt.body) for prompt in office.model.prompts] == [False, True]


async def test_a_browser_that_dies_ends_the_session_with_a_plain_message(office):
    async with office.session() as session:

        def after_a_crash(prompt):
            session._surface.running.chromium.kill()
            return click("Save note")

        office.model.script(after_a_crash)
        with pytest.raises(Failed, match=r"Chromium|browser"):
            await session.run(office.task, office.crm.url)


async def test_a_field_that_is_swapped_on_focus_is_replaced_and_a_scripted_popup_is_read(office):
    await office.run(type_into("Amount", "199"), click("Save"), navigate("/odd"), click("Picker"), done(), path="/odd")

    assert office.crm.sent("POST", "/note") == [{"note": "199"}]
    assert "Pick Ada" in office.model.prompts[-1].page
