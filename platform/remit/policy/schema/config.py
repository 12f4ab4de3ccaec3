"""The whole configuration."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel

from remit.policy.schema.base import Key, Spec
from remit.policy.schema.cases import Suite
from remit.policy.schema.controllers import Controller
from remit.policy.schema.models import Model
from remit.policy.schema.systems import Collection, Role, System
from remit.policy.schema.workflows import Workflow


class Config(Spec):
    """Build one with `remit.policy.validation.validate`, which also checks what its parts say of each other."""

    roles: dict[Key, Role] = {}
    collections: dict[Key, Collection] = {}
    business_systems: dict[Key, System] = {}
    controllers: dict[Key, Controller] = {}
    workflows: dict[Key, Workflow] = {}
    models: dict[Key, Model] = {}
    suites: dict[Key, Suite] = {}


# The type of part that each top-level key holds.
SECTIONS: dict[str, type[Spec]] = {
    "roles": Role,
    "collections": Collection,
    "business_systems": System,
    "controllers": Controller,
    "workflows": Workflow,
    "models": Model,
    "suites": Suite,
}


def dump(spec: BaseModel) -> dict[str, Any]:
    """Plain data without defaults, so that a field added in a later release leaves every hash as it was."""
    return spec.model_dump(mode="json", exclude_defaults=True)


def digest(data: Any) -> str:
    text = json.dumps(data, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
