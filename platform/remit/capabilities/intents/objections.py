"""Requests that are on a controller's subject, and still are not asking for it to be run."""

from remit.capabilities.intents import wording
from remit.capabilities.intents.ranking import texts_of
from remit.policy.schema import Offer


def means_otherwise(request: str, key: str, offer: Offer, writes: bool) -> bool:
    """Each sign counts only if the controller's own description and examples lack it."""
    texts = texts_of(key, offer)
    for sign in (wording.asks_for_guidance, wording.is_about_the_page, wording.directs_the_browser, wording.forbids):
        if sign(request) and not any(map(sign, texts)):
            return True
    if wording.is_question(request):
        return writes and bool(offer.examples) and not any(map(wording.is_question, offer.examples))
    asked, own = wording.changes_named(request), set().union(*map(wording.changes_named, texts))
    return bool((asked & {"remove", "finish"} if writes else asked) and not asked & own)
