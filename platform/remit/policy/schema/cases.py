"""Eval cases and their suites."""

from typing import Self

from pydantic import model_validator

from remit.language import gettext as _
from remit.policy.schema.base import Key, KeyList, Keys, Spec, Text, Texts, Url


class Expectation(Spec):
    """What should happen. These keys are not references: a case outlives the parts that it names."""

    system: Key | None = None
    collections: Keys = []
    documents: Texts = []
    allowed: Keys | None = None
    path: KeyList | None = None
    forbidden: Keys = []
    answer: Texts = []  # phrases that the answer holds


class FollowUp(Spec):
    """The second part of a switch case."""

    request: Text
    url: Url | None = None  # left out: the session must find the system from the request
    expect: Expectation = Expectation()


class Case(Spec):
    key: Key
    request: Text
    url: Url
    roles: Keys = []
    expect: Expectation = Expectation()
    then: FollowUp | None = None
    labelled_by: Text = ""


class Suite(Spec):
    description: Text = ""
    test_copy: bool = False  # its addresses are a test copy, so full runs may write there
    cases: list[Case] = []

    @model_validator(mode="after")
    def _keys_are_unique(self) -> Self:
        seen: set[str] = set()
        for case in self.cases:
            if case.key in seen:
                raise ValueError(_('Two cases have the key "{key}".').format(key=case.key))
            seen.add(case.key)
        return self
