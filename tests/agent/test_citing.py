from remit.agent.citing import _citations
from remit.knowledge.ports import Passage


def test_a_citation_names_its_headings_once_and_keeps_other_lines_that_start_with_a_hash():
    text = "# Prices\n\n## Discounts\nA manager approves.\n#1 rule: ask first."
    cited = _citations([Passage("kb_crm", "pricing.md", text, 1, "Prices › Discounts")])
    assert cited.endswith("[1] pricing.md › Prices › Discounts\nA manager approves.\n#1 rule: ask first.")
