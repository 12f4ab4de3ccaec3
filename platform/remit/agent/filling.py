"""Completes the arguments that the planner's rules left open: from earlier requests, by a model, or by asking."""

import json
from datetime import date
from typing import Any

from remit.agent.deciding import Turn
from remit.agent.models import BadReply, ask_model
from remit.capabilities.arguments import extract, read_reply, slots_of
from remit.capabilities.arguments.slots import Slot
from remit.capabilities.contract import violation
from remit.capabilities.intents import Plan, wording
from remit.capabilities.parameters import properties
from remit.language import gettext as _
from remit.policy.assembly import Assembly
from remit.policy.schema import Model, Offer

_EARLIER_SHOWN = 3
_INSTRUCTIONS = """You fill in the arguments of one action from a person's request. Reply with one JSON object, \
{{"arguments": {{...}}}}. Use only values that the request or the earlier requests give, and leave out the rest: \
never invent one. Reply {{"arguments": null}} if the request is not for this action.
The action: {description}
Its parameters: {parameters}
Today is {today}."""


def earlier_requests(turn: Turn, assembly: Assembly) -> list[str]:
    """Those made in this system, the latest first."""
    return [past["request"] for past in reversed(turn.memory.exchanges) if past.get("system") == assembly.system]


async def complete(turn: Turn, assembly: Assembly, offer: Offer, plan: Plan) -> dict[str, Any] | None:
    """None if the model's reply is unusable, or the person gives no answer."""
    earlier = earlier_requests(turn, assembly)[:_EARLIER_SHOWN]
    arguments = dict(plan.arguments)
    for request in earlier if wording.refers_back(turn.task) else ():
        before = extract(offer, request).arguments
        arguments = {name: before[name] for name in plan.missing if name in before} | arguments
    model = turn.policy.model_for(assembly.system)
    if model and (plan.unread or set(plan.missing) - set(arguments)):
        given = await _from_model(turn, model, plan.direct, offer, earlier)
        if given is None:
            return None
        arguments |= given
    for name in (name for name in plan.missing if name not in arguments):
        if (value := await _from_person(turn, slots_of(offer)[name])) is None:
            return None
        arguments[name] = value
    return arguments


async def _from_model(
    turn: Turn, model: Model, key: str | None, offer: Offer, earlier: list[str]
) -> dict[str, Any] | None:
    optional = {part: value for part, value in offer.parameters.items() if part not in ("required", "$defs")}
    schema = {
        "type": "object",
        "properties": {"arguments": {"anyOf": [optional | {"type": "object"}, {"type": "null"}]}},
        **{part: value for part, value in offer.parameters.items() if part == "$defs"},
    }
    parameters = json.dumps(offer.parameters, ensure_ascii=False)
    system = _INSTRUCTIONS.format(description=offer.description, parameters=parameters, today=f"{date.today():%A %F}")
    user = "".join(f"Earlier request: {request}\n" for request in reversed(earlier)) + f"Request: {turn.task}"
    try:
        reply = await ask_model(turn, model, system=system, user=user, schema=schema, tries=1)
    except BadReply:
        return None
    given = _arguments_in(reply, key)
    if given is None and _acts_without_the_page(reply):
        turn.early_replies.append(reply)
    return None if given is None else {k: v for k, v in given.items() if k in properties(offer) and v is not None}


def _arguments_in(reply: dict[str, Any], key: str | None) -> dict[str, Any] | None:
    """A model that was tuned for browser-use answers with an action, whatever it is asked."""
    match reply:
        case {"arguments": dict() as arguments}:
            return arguments
        case {"action": [dict() as action]} if isinstance(action.get(key), dict):
            return dict(action[key])
    return None


def _acts_without_the_page(reply: dict[str, Any]) -> bool:
    """The model has not seen the page, so an element's index could only be a guess."""
    actions = reply.get("action")
    if not isinstance(actions, list) or not all(isinstance(action, dict) for action in actions):
        return False
    values = [given for action in actions for given in action.values() if isinstance(given, dict)]
    return bool(values) and not any("index" in given for given in values)


async def _from_person(turn: Turn, slot: Slot) -> Any:
    """Asks once more after an answer that does not fit."""
    details = [slot.schema.get("description"), " / ".join(dict.fromkeys(str(value) for _name, value in slot.choices))]
    label = ", ".join(filter(None, [slot.schema.get("title") or slot.name, *details]))
    question = _("Please give a value for: {parameter}").format(parameter=label)
    value, complaint = None, ""
    for _try in range(2):
        if not (text := (await turn.ask(complaint + question)).strip()):
            return None
        value = read_reply(slot, text)
        if not (problem := violation(slot.schema, value)):
            break
        complaint = _("That does not fit: {problem}.").format(problem=problem) + " "
    return value
