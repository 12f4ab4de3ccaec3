import asyncio

from remit.policy.schema import BrowserStep


def step(action, label="", value="", **more):
    return BrowserStep(action=action, label=label, value=value, **{"timeout_ms": 8000} | more)


def goto(path):
    return step("goto", value=path)


async def eventually(check, seconds=15):
    for _attempt in range(seconds * 50):
        if found := check():
            return found
        await asyncio.sleep(0.02)
    raise AssertionError("It never came to pass.")
