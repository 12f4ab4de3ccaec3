import pytest


@pytest.fixture
async def launch():
    """A guarded Chromium that may reach these sites. Left to itself it allows every request, and lists them."""
    from remit.agent.browser import Browser

    browsers = []

    async def launch(*sites, judge=None, **options):
        judged = []

        async def note(request, background):
            judged.append(request)
            return await judge(request, background) if judge else True

        async def refuse(message):
            return False

        options = {"origins": {site.url for site in sites}, "confirm": refuse} | options
        browsers.append(await Browser.launch(judge=note, **options))
        browsers[-1].judged = judged
        return browsers[-1]

    yield launch
    for browser in browsers:
        await browser.close()
