import pytest

from remit.agent.models.replies import BadReply, read_json

ANSWER = '{"action": [{"done": {"text": "a } b"}}]}'
THOUGHT = '{"action": [{"delete_all": {}}]}'


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"```json\n{ANSWER}\n```",
        f"Here it is: ```{ANSWER}```",
        f"Sure.\n```json\n{ANSWER}\n```\nHope that helps.",
        f"<think>Perhaps\n{THOUGHT}\n</think>\n{ANSWER}",
        f"Perhaps\n{THOUGHT}\n</think>{ANSWER}",
        f"I could send {THOUGHT} or {{nothing}}, but will not.\n{ANSWER}",
    ],
)
def test_the_answer_is_found_after_reasoning_or_in_a_fence(text):
    assert read_json(text) == {"action": [{"done": {"text": "a } b"}}]}


@pytest.mark.parametrize(
    "text",
    [
        "",
        f"<think>\n{THOUGHT}\n</think>I cannot.",
        f"<think>\n{THOUGHT}",
        f"Perhaps\n{THOUGHT}\n</think>",
        f"I could send {THOUGHT} but will not.",
        f"{THOUGHT}\nNo, rather:\n{ANSWER[:-3]}",
        '{"price": NaN}',
        '{"a":' * 100_000,
    ],
    ids=range(8),
)
def test_reasoning_is_never_taken_for_the_answer(text):
    with pytest.raises(BadReply):
        read_json(text)


def test_half_a_surrogate_pair_is_replaced():
    assert read_json('{"text": "\\ud83d 好"}') == {"text": "? 好"}
