import pytest

from remit.knowledge.ports import Passage
from tests.capabilities.shop import calls
from tests.fixtures.configs import make_policy
from tests.fixtures.model_server import call, done
from tests.fixtures.sessions import Shelf

pytestmark = pytest.mark.model

CONFIG = """
business_systems:
  crm:
    roles: [staff, boss]
    url_rules: [{url: CRM}]
    kb_collections: [kb_crm]
    controllers: [browser_core, crm_contact_search, crm_price_adjust, crm_note_add, crm_export_contacts]
  oa: {display_name: 办公系统, roles: [staff], url_rules: [{url: OA}], controllers: [oa_rooms]}
controllers:
  crm_contact_search:
    description: Only in the CRM. Finds contacts by name, phone or company.
    examples: [查一下张三的电话, "Who is our contact at Birch?"]
    allowed_business_systems: [crm]
    side_effects: read_only
    parameters: {type: object, properties: {keyword: {type: string}}, required: [keyword]}
    http: {path: /contacts, query: {q: "{keyword}"}}
  crm_price_adjust:
    description: Only in the CRM. Changes the agreed price of one order.
    allowed_business_systems: [crm]
    allowed_roles: [boss]
    danger_level: high
    parameters: {type: object, properties: {order: {type: string}, price: {type: number}}, required: [order, price]}
    http: {method: POST, path: /price, json: {order: "{order}", price: "{price}"}}
  crm_note_add:
    description: Only in the CRM. Adds a visit note.
    examples: ["Add a visit note: met the buyer"]
    allowed_business_systems: [crm]
    parameters: {type: object, properties: {note: {type: string}}, required: [note]}
    http: {method: POST, path: /notes, form: {note: "{note}"}}
  crm_export_contacts:
    description: Only in the CRM. Exports the contact list.
    allowed_business_systems: [crm]
    side_effects: read_only
    requests: [{method: GET, path: /export}]
  oa_rooms:
    description: Only in OA. Lists the meeting rooms that are free.
    examples: [明天有哪些空闲会议室]
    allowed_business_systems: [oa]
    side_effects: read_only
    answer: "{count} free:"
    http: {path: /rooms}
"""
MANUAL = Shelf(
    Passage("kb_crm", "pricing.md", "A manager approves discounts over 10%.", 1, "Discounts"),
    Passage("kb_crm", "office.md", "The office opens at eight.", 0.1),
)


@pytest.fixture
def crm(small_site):
    filler = "".join(f"<p>Entry {number} of the daily log, with nothing of note.</p>" for number in range(200))
    ticket = f"{filler}<p>The projector's asset tag is A-2291.</p>{filler}"
    contacts = {"/contacts": lambda fields: [{"name": fields["q"], "phone": "139"}]}
    return small_site(contacts | {"/": "<h1>Home</h1>", "/price": {}, "/notes": {}, "/ticket/4": ticket})


@pytest.fixture
def say(crm, small_site, converse):
    config = CONFIG.replace("url: CRM", f"url: '{crm.url}'")
    config = config.replace("url: OA", f"url: '{small_site({'/rooms': [{'room': 'A1'}]}).url}'")

    async def say(*tasks, model=None, path="/", **options):
        policy = make_policy(config + (model.yaml if model else ""))
        return await converse(policy, crm.url + path, *tasks, retriever=MANUAL, **options)

    return say


async def test_a_clear_read_runs_at_once_and_gives_a_table(say):
    answer, host = await say("查一下李四的电话")
    assert (answer.table, answer.text) == ([{"name": "李四", "phone": "139"}], "name | phone\n李四 | 139")
    assert (host.questions, host.started_a_browser) == ([], False)


async def test_a_follow_up_varies_the_last_request_or_turns_to_another_system(say, crm):
    answer, host = await say("查一下张三的电话", "那王芳呢？", "What about Cedar?", "今天有哪些会议室空着")
    assert [fields["q"] for fields in crm.sent("GET", "/contacts")] == ["张三", "王芳", "Cedar"]
    assert (host.steps_of("call")[-1].system, answer.text) == ("oa", "1 free:\nroom\nA1")


async def test_a_write_is_confirmed_with_its_arguments_and_only_once(say, crm):
    await say("Add a visit note: wants a demo", replies=[False])
    assert crm.sent("POST", "/notes") == []
    await say("Add a visit note: wants a demo", replies=[True])
    assert crm.sent("POST", "/notes") == [{"note": "wants a demo"}]

    answer, host = await say("把订单 SO-1001 的价格改成 900 元", roles=["boss"], replies=[True])
    assert [question.values for question in host.questions] == [{"order": "SO-1001", "price": 900}]
    assert (answer.text, crm.sent("POST", "/price")) == ("Done.", [{"order": "SO-1001", "price": 900}])


async def test_a_missing_value_is_asked_for_and_silence_does_nothing(say, crm):
    answer, _ = await say("Change the price of order SO-7", roles=["boss"])
    assert (answer.succeeded, crm.requests) == (False, [])

    _, host = await say("Change the price of order SO-7", roles=["boss"], replies=["cheap", "80 yuan", True])
    assert [question.kind for question in host.questions] == ["text", "text", "approval"]
    assert crm.sent("POST", "/price") == [{"order": "SO-7", "price": 80}]


async def test_a_request_for_a_withheld_controller_is_refused_plainly_and_counted(say, crm):
    answer, host = await say("把订单 SO-1001 的价格改成 1 元", replies=[True])
    assert "only for these roles: boss" in answer.text
    assert ([denial.controller for denial in host.denials], crm.requests) == (["crm_price_adjust"], [])


async def test_a_question_on_a_controllers_subject_is_answered_from_the_manual(say):
    answer, host = await say("Who must approve a change to the price of an order?", roles=["boss"])
    assert "[1] pricing.md › Discounts\nA manager approves" in answer.text
    assert (answer.passages, calls(host), host.started_a_browser) == (MANUAL.passages[:1], [], False)


@pytest.mark.parametrize("task", ["thanks!", "谢谢"])
async def test_a_pleasantry_gets_a_plain_reply_unless_it_also_asks_something(say, task):
    answer, host = await say(task, path="/ticket/4")
    assert (answer.text, answer.passages) == ("I am here whenever you need something.", ())
    assert (host.steps_of("retrieve"), host.started_a_browser) == ([], False)

    answer, _ = await say(f"{task} What is the discount policy?")
    assert answer.passages == MANUAL.passages[:1]


@pytest.mark.parametrize("task", ["Delete the contact at Birch", "Export the contact list"])
async def test_what_it_cannot_do_is_not_reported_as_done(say, task):
    answer, host = await say(task)
    assert (answer.succeeded, calls(host)) == (False, [])
    assert "language model" in answer.text


@pytest.mark.browser
async def test_a_question_about_the_page_is_answered_from_its_text(say):
    answer, _ = await say("What is the asset tag of the projector?", path="/ticket/4")
    assert "A-2291" in answer.observed
    assert len(answer.observed) < 3500


@pytest.mark.parametrize("reply", [{"arguments": {"price": 50}}, call("crm_price_adjust", price=50)])
async def test_a_model_is_asked_only_for_what_the_rules_cannot_fill(say, crm, model_server, reply):
    await say("查一下李四的电话", model=model_server)
    assert model_server.prompts == []

    model_server.script(reply)
    await say("Change the price of order SO-7 to half a hundred", model=model_server, roles=["boss"], replies=[True])
    assert crm.sent("POST", "/price") == [{"order": "SO-7", "price": 50}]


@pytest.mark.browser
async def test_actions_given_instead_of_arguments_meet_the_gate_unless_they_guess_at_the_page(say, model_server):
    request = "Change the price of order SO-7"
    model_server.script(call("oa_rooms"), done("Refused."))
    answer, host = await say(request, model=model_server, roles=["boss"])
    assert (answer.text, [denial.target for denial in host.denials]) == ("Refused.", ["oa_rooms"])

    model_server.script(call("click", index=1), done("Asked again."))
    answer, host = await say(request, model=model_server, roles=["boss"])
    assert (answer.text, host.steps_of("browser")) == ("Asked again.", [])


@pytest.mark.browser
async def test_an_unusable_reply_hands_over_before_any_write(say, crm, model_server):
    model_server.script("no idea", done("Handed over."))
    answer, _ = await say("Change the price of order SO-7", model=model_server, roles=["boss"], replies=[True])
    assert (answer.text, crm.sent("POST", "/price")) == ("Handed over.", [])
