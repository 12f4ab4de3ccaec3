"""Prompt tokens a step on the five-step task, schema included: `python -m benchmarks.prompt_tokens`.

Counted with SmolLM2's tokenizer. No collection is mounted, so there are no passages.
"""

import json

from tokenizers import Tokenizer

from benchmarks.five_steps import TASK
from benchmarks.rig import company
from benchmarks.rig.contenders import Stock, report, running_remit
from tests.fixtures.model_server import ModelServer

SIZES = {  # in tens of controllers, and whether all are in one system
    "remit": (10, False),
    "remit, 5,000 controllers": (500, False),
    "remit, 500 in one system": (50, True),
    "remit, 5,000 in one system": (500, True),
}


def main():
    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    with company.crm() as site, ModelServer() as model:

        def tokens(contender):
            model.script(*company.five_steps(site))
            model.prompts.clear()
            assert contender.run(TASK, site.url)[0] == company.PHONE, model.mistakes
            texts = [prompt.text + json.dumps(prompt.schema, separators=(",", ":")) for prompt in model.prompts]
            return [len(tokenizer.encode(text)) for text in texts]

        figures = {"stock": tokens(Stock(site, model)), "stock, flash": tokens(Stock(site, model, flash_mode=True))}
        for name, size in SIZES.items():
            with running_remit(company.configuration(site, model.spec, *size)) as remit:
                figures[name] = tokens(remit)
    medians = report("Prompt tokens a step, with 10 systems of 10 controllers unless stated", figures, "tokens")
    print(f"  {medians['remit'] / medians['stock']:.0%} of stock; the target is a third")
    assert all(medians[name] <= medians["stock"] / 3 for name in SIZES)
    assert medians["remit, 5,000 controllers"] <= medians["remit"] * 1.05  # a tenth system is listed
    assert medians["remit, 5,000 in one system"] <= medians["remit, 500 in one system"] * 1.02  # the menu is full


if __name__ == "__main__":
    main()
