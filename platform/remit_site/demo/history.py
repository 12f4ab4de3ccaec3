"""The first start: the editor connects the company and makes a few changes, which are scored like any others.

Each change is saved and released in one transaction and is recognised by its reason, so an interrupted start resumes.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext, gettext_noop, override

from apps.accounts.actions import find_user
from apps.audit.actor import Actor
from apps.knowledge.actions import add_documents
from apps.knowledge.models import Upload
from apps.registry import actions, serving
from apps.registry.models import Revision
from remit.errors import Unavailable
from remit.policy.schema import Config, dump
from remit.policy.validation import validate
from remit_demo.configuration import MANUALS, repoint, sample_config

CONNECT = gettext_noop("Connect the CRM, the ERP and the OA system")
PURCHASES = gettext_noop("Let the warehouse list its purchase orders")
PRICES = gettext_noop("Only sales managers may change a price")
WRONG_MOUNT = gettext_noop("Give the ERP the approval rules from the CRM manual")
UNDO = gettext_noop("Undo the last change: the ERP was answering with the CRM's rules")


def connect(origins: Mapping[str, str]) -> None:
    _once(CONNECT, lambda **why: actions.replace_draft(_first_draft(origins), **why))


def is_complete() -> bool:
    return _made(UNDO)


def complete() -> None:
    """Adds the manuals, and makes the changes that lead to the configuration in `agent_configs`."""
    if not _made(PURCHASES):
        for folder in sorted(MANUALS.iterdir()):
            _add_manual(folder)
    switches = sample_config().business_systems["erp"].controllers
    _once(PURCHASES, _setting("business_systems", "erp", controllers=switches))
    _once(PRICES, _setting("controllers", "crm_price_adjust", allowed_roles=["sales_manager"]))
    _once(WRONG_MOUNT, _setting("business_systems", "erp", kb_collections=["kb_crm", "kb_erp"]))
    _once(UNDO, _setting("business_systems", "erp", kb_collections=["kb_erp"]))


def _add_manual(folder: Path) -> None:
    reason = gettext("Add the {system} manual").format(system=folder.name.upper())
    batch = add_documents(f"kb_{folder.name}", [folder], actor=_editor(), reason=reason)
    if missed := batch.uploads.exclude(status__in=(Upload.Status.INDEXED, Upload.Status.UNCHANGED)).first():
        raise Unavailable(f"{missed.name} was not indexed. {missed.error or batch.delay}")


def _first_draft(origins: Mapping[str, str]) -> Config:
    """The sample configuration with two oversights."""
    data = dump(repoint(sample_config(), origins))
    data["business_systems"]["erp"]["controllers"].remove("erp_purchase_list")
    data["controllers"]["crm_price_adjust"]["allowed_roles"].append("sales_rep")
    return validate(data)


def _setting(section: str, key: str, **fields: Any) -> Callable[..., Revision]:
    def save(**why: Any) -> Revision:
        part = getattr(serving.policy_of(serving.draft_revision()).config, section)[key]
        return actions.put_parts({(section, key): dump(part) | fields}, **why)

    return save


@transaction.atomic
def _once(reason: str, save: Callable[..., Revision]) -> None:
    if not _made(reason):
        editor, reason = _editor(), gettext(reason)
        actions.release(save(actor=editor, reason=reason), actor=editor, reason=reason)


def _made(reason: str) -> bool:
    """In any language, since an earlier start may have had another."""
    wordings = [override(code)(gettext)(reason) for code, _name in settings.LANGUAGES]
    return Revision.objects.filter(reason__in=wordings).exists()


def _editor() -> Actor:
    return find_user("editor").actor
