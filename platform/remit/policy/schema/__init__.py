"""The one schema of the configuration. Admin forms, YAML import and the API all validate through it."""

from remit.policy.schema.base import EVERY, Spec
from remit.policy.schema.cases import Case, Expectation, Suite
from remit.policy.schema.config import SECTIONS, Config, digest, dump
from remit.policy.schema.controllers import BROWSER_CORE, Controller, Offer
from remit.policy.schema.models import Model
from remit.policy.schema.steps import BrowserStep
from remit.policy.schema.systems import Collection, PageMarker, Role, SignIn, System, UrlRule
from remit.policy.schema.traffic import RequestPattern
from remit.policy.schema.workflows import Workflow

__all__ = [
    "BROWSER_CORE",
    "EVERY",
    "SECTIONS",
    "BrowserStep",
    "Case",
    "Collection",
    "Config",
    "Controller",
    "Expectation",
    "Model",
    "Offer",
    "PageMarker",
    "RequestPattern",
    "Role",
    "SignIn",
    "Spec",
    "Suite",
    "System",
    "UrlRule",
    "Workflow",
    "digest",
    "dump",
]
