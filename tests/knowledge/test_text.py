from hypothesis import given, settings
from hypothesis import strategies as st

from remit.knowledge.chunking import WHOLE, chunks, size
from remit.knowledge.terms import is_id, terms


def test_words_and_ids_are_found_inside_chinese_text_however_they_are_typed():
    assert {"审批", "sp_2024_0912", "0912"} <= set(terms("请审批SP-2024-0912这张单"))
    assert terms("ＳＰ－２０２４－０９１２") == terms("sp-2024-0912")
    assert terms("the approvals") == terms("Approval")


def test_an_id_is_told_from_a_word_or_a_year():
    assert [term for term in terms("SO-1001 A2291 20240912 e-mail 2024 3.5") if is_id(term)] == [
        "so_1001",
        "a2291",
        "20240912",
    ]


def test_passages_follow_headings_and_remember_them():
    text = "# Orders\n## Prices\nAsk a manager.\n```\n# not a heading\n```\n\nReturns\n---\nWithin a week."
    assert [(chunk.place, chunk.text.splitlines()[-1]) for chunk in chunks(text, "p. 2")] == [
        ("p. 2 › Orders › Prices", "```"),
        ("p. 2 › Orders › Returns", "Within a week."),
    ]


def test_every_row_of_a_long_table_stays_whole_and_under_its_header():
    rows = [f"| SKU-{number} | Shelf {number} |" for number in range(300)]
    found = chunks("# Stock\n| Code | Place |\n|---|---|\n" + "\n".join(rows))
    assert len(found) > 5
    assert all("| Code | Place |" in chunk.text for chunk in found)
    assert [line for chunk in found for line in chunk.text.splitlines() if "SKU" in line] == rows


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["word ", "审批", "。", "\n", "\n\n# T\n", "x", " | "]), st.integers(1, 900)))
)
def test_cutting_loses_no_text_and_leaves_no_passage_too_long(runs):
    text = "".join(piece * (times if "#" not in piece else 1) for piece, times in runs[:12])
    found = chunks(text)
    assert "".join("".join(chunk.text for chunk in found).split()) == "".join(text.split())
    assert all(size(chunk.text) <= WHOLE for chunk in found)
