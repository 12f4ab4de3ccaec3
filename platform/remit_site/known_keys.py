"""The keys that an account's form offers."""

from apps.registry import serving


def known_keys(section: str) -> list[str]:
    return list(getattr(serving.policy_of(serving.draft_revision()).config, section))
