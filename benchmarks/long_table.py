"""One step on a 2,000-row table, beside stock browser-use: `python -m benchmarks.long_table`.

A step is the time from one prompt to the next: a click, and reading the page again.
"""

import re
from collections import Counter

from benchmarks.rig import company
from benchmarks.rig.contenders import Stock, expect_faster, interleaved, report, running_remit
from tests.fixtures.model_server import ModelServer, click, done

TASK = "On this page, press the first button in the table and then tell me so."


def shown(prompt):
    elements = prompt.page.partition("Interactive elements")[2]
    return Counter(line.strip() for line in re.sub(r"\*?\[\d+\]", "[]", elements).splitlines())


def main():
    pages = {}
    with company.crm() as site, ModelServer() as model, running_remit(company.configuration(site, model.spec)) as remit:

        def trial(name, contender):
            model.script(click("Edit"), done("Pressed"))
            assert contender.run(TASK, f"{site.url}/stock")[0] == "Pressed", model.mistakes
            before, after = model.prompts[-2:]
            pages[name] = shown(after)
            return after.received - before.received

        figures = interleaved(stock=lambda: trial("stock", Stock(site, model)), remit=lambda: trial("remit", remit))
    medians = report("A step on a 2,000-row table", figures)
    print(f"  lines shown to the model: stock {pages['stock'].total()}, remit {pages['remit'].total()}")
    assert pages["stock"].total() > 100
    assert not pages["stock"] - pages["remit"], pages["stock"] - pages["remit"]
    expect_faster(medians, 3)


if __name__ == "__main__":
    main()
