"""What the guard adds to each request of a page with 50: `python -m benchmarks.guard_overhead`.

The peer is the same Chromium with no proxy and no interception. Both times are the page's own, from its first
request to its load event.
"""

import asyncio
import statistics

from playwright.async_api import async_playwright

from remit.agent.browser.process import find
from remit.agent.budget import Budget
from remit.agent.desk import Desk
from remit.agent.ports import Limits, Memory, Options, Person
from remit.agent.surface import Surface
from remit.policy.schema import BrowserStep
from tests.fixtures.configs import make_policy
from tests.fixtures.sessions import MemoryHost
from tests.fixtures.sites import Site

REQUESTS, ROUNDS, TARGET_MS = 50, 15, 2
PAGE = '<body onload="document.body.append(performance.now())">' + "".join(
    f"<img src=/image/{number} alt=''>" for number in range(REQUESTS - 1)
)


def guarded_surface(site):
    """With 100 controllers, each of which claims a GET that every request is compared with."""
    claims = "".join(
        f"  c{n}: {{allowed_business_systems: [crm], requests: [{{method: GET, path: /export/{n}/*}}]}}\n"
        for n in range(100)
    )
    policy = make_policy(
        f"business_systems: {{crm: {{roles: [rep], url_rules: [url: '{site.url}']}}}}\ncontrollers:\n{claims}"
    )
    return Surface(
        Desk(policy, Person("bench", frozenset({"rep"})), Options(), Memory(), MemoryHost(), Budget(Limits()))
    )


async def measure(site):
    surface, times = guarded_surface(site), {"without": [], "guarded": []}
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(executable_path=find(None))).new_page()
        browser = await surface.browser()
        for _round in range(ROUNDS + 1):
            await page.goto(site.url)
            times["without"].append(float(await page.inner_text("body")))
            await browser.goto(site.url)
            times["guarded"].append(float(await browser.run_steps([BrowserStep(action="read_text")], {}, site.url)))
        await surface.close()
    assert site.count("/image/0") == 2 * (ROUNDS + 1)
    return {name: each[1:] for name, each in times.items()}


def main():
    times = asyncio.run(measure(Site({"/": PAGE})))
    print(f"Page load with {REQUESTS} requests")
    for name, each in times.items():
        print(f"  {name}: median {statistics.median(each):.0f} ms ({min(each):.0f} to {max(each):.0f})")
    added = (statistics.median(times["guarded"]) - statistics.median(times["without"])) / REQUESTS
    print(f"  added to each request: {added:.2f} ms (target: under {TARGET_MS})")
    assert added < TARGET_MS


if __name__ == "__main__":
    main()
