"""A five-step page task with an instant model, beside stock browser-use: `python -m benchmarks.five_steps`."""

from benchmarks.rig import company
from benchmarks.rig.contenders import Stock, expect_faster, interleaved, report, running_remit
from tests.fixtures.model_server import ModelServer

TASK = "Open the address book page, search it for Ada, then open her entry and tell me the number shown."


def main():
    with company.crm() as site, ModelServer() as model, running_remit(company.configuration(site, model.spec)) as remit:

        def trial(contender):
            model.script(*company.five_steps(site))
            answer, seconds = contender.run(TASK, site.url)
            assert (answer, model.replies) == (company.PHONE, []), (answer, model.mistakes)
            return seconds

        figures = interleaved(stock=lambda: trial(Stock(site, model)), remit=lambda: trial(remit))
    expect_faster(report("Five steps: navigate, type, click, click, done", figures), 2)


if __name__ == "__main__":
    main()
