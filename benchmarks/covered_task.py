"""A task that a controller covers, beside stock browser-use doing it by hand: `python -m benchmarks.covered_task`.

The model takes two seconds a call.
"""

from benchmarks.rig import company
from benchmarks.rig.contenders import Stock, expect_faster, interleaved, report, running_remit
from tests.fixtures.model_server import ModelServer

TASK = "Find the contact Ada"


def main():
    calls = {}
    with company.crm() as site, ModelServer() as model, running_remit(company.configuration(site, model.spec)) as remit:
        model.delay = 2

        def trial(name, contender, *script):
            model.script(*script)
            model.prompts.clear()
            answer, seconds = contender.run(TASK, site.url)
            assert company.PHONE in answer, (answer, model.mistakes)
            calls[name] = len(model.prompts)
            return seconds

        figures = interleaved(
            stock=lambda: trial("stock", Stock(site, model), *company.five_steps(site)),
            remit=lambda: trial("remit", remit, {"keyword": "Ada"}),  # if it asks for the argument
        )
    medians = report("A task that a controller covers, at 2 s a model call", figures)
    print(f"  model calls: stock {calls['stock']}, remit {calls['remit']}")
    expect_faster(medians, 5)


if __name__ == "__main__":
    main()
