"""Finds what is missing or broken in an install, and says how to mend it."""

import asyncio
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from apps.accounts import vault
from apps.accounts.models import Secret, User
from apps.knowledge import indexes, model_service
from apps.registry import serving
from apps.runs.models import Session, Status
from remit.errors import Refused
from remit.policy.compiled import Policy
from remit_site.boot import pending_migrations
from remit_site.celery import app


class Finding(NamedTuple):
    check: str
    status: str  # ok, todo (the install works, but is not set up yet) or failed
    detail: str
    remedy: str = ""


class NotYet(Exception):
    """A step of setting up that nobody has taken."""


def examine() -> Iterator[Finding]:
    for name, check, remedy in _CHECKS:
        try:
            yield Finding(name, "ok", check())
        except NotYet as step:
            yield Finding(name, "todo", str(step), remedy)
        except Exception as error:  # every library has its own, and each is a finding
            yield Finding(name, "failed", str(error).strip() or type(error).__name__, remedy)
            if check is _database:
                return


def _database() -> str:
    if pending_migrations():
        raise Refused("Its tables are missing or out of date.")
    return connection.display_name


def _broker() -> str:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
        return str(broker.transport.driver_name)


def _workers() -> str:
    late = Session.objects.filter(status=Status.QUEUED, queued_at__lt=timezone.now() - timedelta(minutes=1)).count()
    if late:
        raise Refused(f"{late} sessions have been queued for over a minute.")
    return "No session is overdue."


def _files() -> str:
    default_storage.delete(default_storage.save("doctor", ContentFile(b"")))
    return "Writable."


def _browser() -> str:
    from remit.agent.browser import Browser

    async def never(*details: object) -> bool:
        return False

    async def launch() -> None:
        browser = await Browser.launch(
            origins=set(), judge=never, confirm=never, states=[], executable=settings.REMIT_CHROMIUM
        )
        await browser.close()

    asyncio.run(launch())
    return "It starts under the guard."


def _models() -> str:
    model_service.models().embed(["doctor"])
    return str(settings.REMIT_EMBEDDING_MODEL)


def _search() -> str:
    indexes.index_of("doctor").stamp()
    return str(settings.REMIT_SEARCH_ENGINE) if settings.REMIT_SEARCH_URL else "embedded"


def _accounts() -> str:
    if not User.objects.filter(is_superuser=True, is_active=True).exists():
        raise NotYet("There is no administrator.")
    return f"{User.objects.count()} accounts."


def _release() -> str:
    if (live := serving.live_revision()) is None:
        raise NotYet("Nothing is released, so no session can run.")
    return f"Revision {live.number} is live."


def _secrets() -> str:
    config = _live_policy().config
    calls = [call for spec in config.controllers.values() if (call := spec.http or spec.mcp)]
    named = {*(call.secret for call in calls), *(model.api_key_secret for model in config.models.values())}
    stored = {name for name in Secret.objects.values_list("name", flat=True) if vault.read_secret(name)}
    if missing := sorted(name for name in named - stored if name):
        raise Refused(f"The live revision needs: {', '.join(missing)}.")
    return f"{len(stored)} can be decrypted."


def _plugins() -> str:
    policy = _live_policy()
    if modules := {str(policy.controllers[key].module) for key in policy.uninstalled}:
        raise Refused(f"No installed plugin provides: {', '.join(sorted(modules))}.")
    return "None is missing."


def _language_models() -> str:
    from remit.agent.models import check_connection

    models = _live_policy().config.models
    for model in models.values():
        check_connection(model, vault.read_secret(model.api_key_secret or ""))
    return f"{', '.join(models)} answered." if models else "None is configured, so the planner works alone."


def _live_policy() -> Policy:
    return serving.policy_of(serving.live_revision())


_CHECKS: list[tuple[str, Callable[[], str], str]] = [
    ("database", _database, "Check REMIT_DATABASE_URL, then run: remit init"),
    ("broker", _broker, "Start Redis, or correct REMIT_BROKER_URL."),
    ("workers", _workers, "Run `remit up`, or more of `remit serve sessions`."),
    ("files", _files, "Make REMIT_FILES writable, and check the free space."),
    ("chromium", _browser, "Install Chromium (apt-get install chromium), or set REMIT_CHROMIUM."),
    ("embedding model", _models, "Start `remit serve models`. Its first start needs the model hub, or a local folder."),
    ("search", _search, "Start the search server, or correct REMIT_SEARCH_URL."),
    ("accounts", _accounts, "Run: remit user add NAME --admin"),
    ("release", _release, "Connect a system in the admin, or run: remit config import PATH -m REASON --publish"),
    ("secrets", _secrets, "Run `remit secret set NAME`, or restore the encryption keys."),
    ("plugins", _plugins, "Install the package in the same environment as Remit."),
    ("language models", _language_models, "Check the model's address, name and secret in the admin."),
]
