import httpx
import pytest

from tests.fixtures.model_server import call, click, navigate, type_into

pytestmark = [pytest.mark.browser, pytest.mark.model, pytest.mark.slow]


def read_back(url, path):
    return httpx.get(f"{url}/api/v1/repos/harbor/changes/{path}", auth=("lena", "sample-pass-1"), timeout=30).json()


async def test_a_junior_reads_and_comments_but_cannot_close(gitea, work):
    url, config = gitea
    host = await work(
        config,
        "junior",
        f"{url}/harbor/changes/issues",
        call("gitea_labelled", label="urgent"),
        call("gitea_comment", number=2, comment="Rack 4 is free."),
        navigate(f"{url}/harbor/changes/issues/1"),
        call("scroll", down=True, pages=1),
        type_into("Leave a comment", "Scheduled for Friday."),
        click("Comment"),
        click("Close Issue"),
    )

    assert sorted(issue["number"] for issue in host.steps_of("call")[0].output) == [1, 3]
    assert [(issue["state"], issue["comments"]) for issue in (read_back(url, f"issues/{n}") for n in (1, 2))] == [
        ("open", 1)
    ] * 2
    assert (host.questions, host.stopped_by) == ([], ["gitea_close"])


async def test_only_the_lead_can_merge_by_clicking(gitea, work):
    url, config = gitea
    merge = [click("Create merge commit"), click("Create merge commit")]

    junior = await work(config, "junior", f"{url}/harbor/changes/pulls/5", *merge)
    assert (read_back(url, "pulls/5")["merged"], junior.stopped_by) == (False, ["gitea_merge"])

    lead = await work(config, "lead", f"{url}/harbor/changes/pulls/5", *merge)
    assert (read_back(url, "pulls/5")["merged"], lead.stopped_by) == (True, [])
