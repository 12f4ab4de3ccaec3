from apps.registry.models.draft import (
    TABLES,
    Case,
    Collection,
    Controller,
    LanguageModel,
    Part,
    Role,
    Suite,
    System,
    Workflow,
)
from apps.registry.models.revisions import Blob, Release, Revision

__all__ = [
    "TABLES",
    "Blob",
    "Case",
    "Collection",
    "Controller",
    "LanguageModel",
    "Part",
    "Release",
    "Revision",
    "Role",
    "Suite",
    "System",
    "Workflow",
]
