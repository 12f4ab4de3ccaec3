"""What a model asks for in one step, in browser-use's reply format."""

from typing import Any, NamedTuple

from remit.agent.models import BadReply

MOST_ACTIONS = 10
_FORM = 'Reply like this: {"memory": "...", "action": [{"action_name": {"argument": "value"}}]}'


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]


class Reply(NamedTuple):
    calls: list[Call]
    memory: str = ""
    fault: str = ""  # why there are no calls


def read_reply(answer: dict[str, Any]) -> Reply:
    """Any name is let through, so that the gate refuses and counts those that were not offered."""
    actions = answer.get("action")
    actions = [actions] if isinstance(actions, dict) else actions
    if not isinstance(actions, list) or not all(isinstance(action, dict) for action in actions):
        raise BadReply(f'"action" is not a list of objects. {_FORM}')
    # Models that fill in a whole schema give null for the actions that they do not mean.
    calls = [Call(name[:200], values) for action in actions for name, values in action.items() if values is not None]
    if not calls or not all(isinstance(call.arguments, dict) for call in calls):
        raise BadReply(f"Give at least one action, with its arguments in an object. {_FORM}")
    if len(calls) > MOST_ACTIONS:
        raise BadReply(f"Give at most {MOST_ACTIONS} actions in one reply.")
    notes = [answer.get(field) for field in ("evaluation_previous_goal", "memory", "next_goal")]
    return Reply(calls, " ".join(note for note in notes if isinstance(note, str) and note)[:4000])
