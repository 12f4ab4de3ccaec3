"""Sessions name their revision by number."""

from apps.registry import serving
from apps.registry.models import Revision
from remit.policy.compiled import Policy


def policy_numbered(number: int | None) -> Policy:
    return serving.policy_of(None if number is None else Revision.objects.get(number=number))


def system_name(policy: Policy, key: str) -> str:
    system = policy.systems.get(key)
    return (system and system.display_name) or key
