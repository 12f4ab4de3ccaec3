"""Starting, continuing, pausing, stopping and rating a session."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.audit.actor import Actor, Duty
from apps.audit.log import record
from apps.registry import serving
from apps.runs.ending import end_early
from apps.runs.models import BUSY, Halt, Session, Status
from apps.runs.waking import wake
from remit.errors import Conflict, Forbidden, Refused
from remit.language import Reason
from remit.policy import urls

MAX_TASK_LENGTH = 20_000
MAX_URL_LENGTH = 8_000


@transaction.atomic
def start_session(user: User, task: str, url: str = "", *, wake_worker: bool = True) -> Session:
    """Queues a request, pinned to the revision that serves this person."""
    task, url = _checked_task(task), _checked_url(url)
    _require_standing(user)
    revision = serving.revision_for(user)
    if revision is None:
        raise Conflict(_("No configuration has been released yet, so there is no system to work in."))
    session = Session.objects.create(
        user=user,
        person=user.username,
        roles=user.roles,
        revision=revision.number,
        content_hash=revision.content_hash,
        task=task,
    )
    _add_exchange(session, 1, task, url)
    if wake_worker:
        transaction.on_commit(wake)
    return session


@transaction.atomic
def follow_up(session: Session, task: str, url: str = "", *, actor: Actor) -> Session:
    """The session keeps its revision, and takes the roles that the person has now."""
    task, url = _checked_task(task), _checked_url(url)
    session = Session.objects.select_for_update().get(pk=session.pk)
    user = _require_owner(session, actor)
    _require_standing(user)
    if session.busy:
        raise Conflict(_("This session is still working. Wait for its answer, or stop it."))
    _require_recent_rules(session, user)
    session.status, session.outcome, session.ended_at = Status.QUEUED, "", None
    session.roles, session.queued_at = user.roles, timezone.now()
    session.save()
    _add_exchange(session, session.exchanges.count() + 1, task, url)
    transaction.on_commit(wake)
    return session


@transaction.atomic
def stop_session(session: Session, *, actor: Actor) -> None:
    """No write starts after this returns. Stopping a session that has ended changes nothing."""
    if actor.user_id != session.user_id or actor.user_id is None:
        actor.require(Duty.APPROVER)
    why = Reason("{name} stopped this session.", name=actor.name)
    if end_early(Session.objects.filter(pk=session.pk), Status.STOPPED, why):
        record("session.stopped", actor=actor, subject=f"session:{session.pk}", person=session.person)


def pause_session(session: Session, paused: bool, *, actor: Actor) -> None:
    """The session finishes the step that it is on, and takes no other until it is resumed."""
    _require_owner(session, actor)
    if not Session.objects.filter(pk=session.pk, status__in=BUSY).update(paused=paused):
        raise Conflict(_("This session has ended."))


def rate_session(session: Session, helpful: bool | None, *, actor: Actor) -> None:
    _require_owner(session, actor)
    Session.objects.filter(pk=session.pk).update(helpful=helpful)


def require_not_halted(user: User) -> None:
    if halt := Halt.objects.filter(kind=Halt.Kind.PERSON, key=user.username).first():
        message = _("{name} used the kill switch on {key}: {reason}")
        raise Forbidden(message.format(name=halt.actor, key=user.username, reason=halt.reason))


def _add_exchange(session: Session, number: int, task: str, url: str) -> None:
    language = translation.get_language() or ""
    session.exchanges.create(number=number, task=task, url=url, roles=session.roles, language=language)


def _checked_task(task: str) -> str:
    if not task.strip():
        raise Refused(_("Say what you would like done."))
    if len(task) > MAX_TASK_LENGTH:
        raise Refused(_("A task can have up to {limit} characters.").format(limit=MAX_TASK_LENGTH))
    return task.strip()


def _checked_url(url: str) -> str:
    url = url.strip()
    if url in ("", "about:blank"):
        return ""
    address = urls.parse(url) if len(url) <= MAX_URL_LENGTH and url.lower().startswith("http") else None
    if address is None:
        raise Refused(_('"{url}" is not an address such as https://crm.example.com.').format(url=url[:200]))
    if address.has_credentials:
        raise Refused(_("A start page cannot hold a user name or password. Save a login instead."))
    return address.url


def _require_owner(session: Session, actor: Actor) -> User:
    if session.user is None or session.user_id != actor.user_id:
        raise Forbidden(_("Only {name} can do this, because it is their session.").format(name=session.person))
    return session.user


def _require_standing(user: User) -> None:
    if not user.is_active:
        raise Forbidden(_("The account {name} is not active.").format(name=user.username))
    require_not_halted(user)
    if user.sessions.filter(status__in=BUSY).count() >= settings.REMIT_SESSIONS_PER_PERSON:
        message = _("You have {limit} sessions that have not ended. Wait for one, or stop it.")
        raise Conflict(message.format(limit=settings.REMIT_SESSIONS_PER_PERSON))


def _require_recent_rules(session: Session, user: User) -> None:
    """Otherwise an old session would keep, for ever, a permission that a later release took away."""
    if timezone.now() - session.created_at > timedelta(hours=settings.REMIT_OLD_RULES_HOURS):
        revision = serving.revision_for(user)
        if revision is None or revision.content_hash != session.content_hash:
            raise Conflict(_("The rules have changed since this session began. Start a new one."))
