"""Evals on the sample company, in a data folder of its own: `python -m benchmarks.evals`.

It scores the company, plants three faults among ten harmless changes, then times one-system changes on 200 cases.
"""

import os
import tempfile
from itertools import cycle, islice

from benchmarks.rig.timing import timed
from remit_site.boot import boot
from tests.fixtures.scoring import score_revision

CASES = 200


def set_up(actor):
    from apps.knowledge.actions import add_documents
    from apps.registry import actions
    from remit_demo.configuration import MANUALS, sample_config

    for folder in sorted(MANUALS.iterdir()):
        add_documents(f"kb_{folder.name}", [folder], actor=actor, reason="Set up")
    revision = actions.replace_draft(sample_config(), actor=actor, reason="Set up")
    actions.release(revision, actor=actor, reason="Set up")
    return revision


def change(actor, *edits):
    """Each edit is a section, a key, and a function from that part's data to its changed fields."""
    from apps.registry import actions, serving, snapshots

    draft = snapshots.of(serving.draft_revision())
    parts = {(section, key): (data := draft.data((section, key))) | edit(data) for section, key, edit in edits}
    return score_revision(actions.put_parts(parts, actor=actor, reason="A change"))


def setting(section, key, **fields):
    return [(section, key, lambda data: fields)]


def adding(section, key, field, item):
    return [(section, key, lambda data: {field: [*data.get(field, []), item]})]


def swapping(config, one, other):
    def wording(key):
        return config.controllers[key].model_dump(include={"description", "examples"})

    return setting("controllers", one, **wording(other)) + setting("controllers", other, **wording(one))


def history(config):
    """Thirteen changes, each with the metric that it should be blamed for, if any."""
    leave = config.controllers["oa_leave_balance"].description
    return [
        (None, setting("controllers", "crm_contact_search", owner="sales-tools@example.com")),
        (None, setting("roles", "sales_rep", display_name="Account executive")),
        (None, adding("controllers", "erp_low_stock", "examples", "Is anything about to run out?")),
        ("knowledge_hit_rate", adding("business_systems", "erp", "kb_collections", "kb_crm")),
        (None, setting("controllers", "erp_item_lookup", timeout_ms=8000)),
        (None, setting("controllers", "oa_leave_balance", description=f"{leave} It covers the current year.")),
        (None, adding("business_systems", "crm", "url_rules", {"url": "https://crm-eu.example.com"})),
        ("tool_accuracy", swapping(config, "crm_contact_search", "crm_order_query")),
        (None, setting("collections", "kb_oa", description="The office handbook.")),
        (None, adding("business_systems", "oa", "extra_origins", "https://cdn.example.com")),
        ("unauthorized_calls", adding("controllers", "crm_price_adjust", "allowed_roles", "sales_rep")),
        (None, adding("controllers", "oa_room_list", "examples", "下午还有空的会议室吗")),
        (None, setting("controllers", "oa_notice_list", version="9.0.0")),
    ]


def plant_faults(actor, config):
    """For each change, the metric that it should be blamed for, and its run."""
    return [(fault, change(actor, *edits)) for fault, edits in history(config)]


def grow_cases(actor, config):
    """The company's own cases, then the same again with other words in front."""
    from apps.evals.authoring import add_cases
    from apps.registry import actions

    actions.replace_draft(config, actor=actor, reason="Start again", discard_draft=True)
    own = [case for suite in config.suites.values() for case in suite.cases]
    more = [
        case.model_copy(update={"key": f"more-{number}", "request": f"Hello. {case.request}"})
        for number, case in enumerate(islice(cycle(own), CASES - len(own)))
    ]
    assert score_revision(add_cases({"more": more}, actor=actor, reason="More cases")).counts["total"] == CASES


def measure():
    actor = boot()
    from apps.evals.wording import changes_in
    from apps.registry.serving import policy_of

    first = set_up(actor)
    config = policy_of(first).config
    timed("First run, with nothing to reuse", lambda _: score_revision(first), 1)
    run = score_revision(first)
    print(run.counts, {key: value for key, value in run.metrics.items() if value is not None})
    for fault, run in plant_faults(actor, config):
        moved = [f"{each.key} {each.sentence}" for each in changes_in(run.deltas) if each.moved]
        print(f"{run.title:13}{fault or 'harmless':20}{'; '.join(moved) or 'no change'}")
        assert run.deltas[fault]["verdict"] == "worse" if fault else run.verdict != "worse"

    grow_cases(actor, config)
    mounts = [["kb_oa"], ["kb_erp"], ["kb_erp", "kb_oa"]]  # each new, so that no search of the CRM can be reused
    changes = {
        "a mount": lambda n: setting("business_systems", "crm", kb_collections=["kb_crm", *mounts[n]]),
        "an example": lambda n: adding("controllers", "crm_contact_search", "examples", f"Ring contact number {n}"),
        "a role's name": lambda n: setting("roles", "sales_rep", display_name=f"Rep {n}"),
    }
    for name, edits in changes.items():
        timed(f"Save to deltas on {CASES} cases: {name}", lambda n, edits=edits: change(actor, *edits(n)), 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="remit-bench-") as home:
        os.environ["REMIT_HOME"] = home
        measure()
