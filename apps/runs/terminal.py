"""Runs one session in this process, with its steps and questions on the terminal. It is recorded like any other."""

import asyncio
import json
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import click
from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.runs.actions import logins, questions, sessions
from apps.runs.models import Question, Session
from apps.runs.worker import claims
from apps.runs.worker.conversation import Conversation
from apps.runs.worker.database import db
from apps.runs.worker.heartbeat import heartbeat
from apps.runs.worker.host import DatabaseHost
from remit.agent import ports
from remit.errors import Conflict, Refused


def run_here(user: User, task: str, url: str) -> Session:
    with transaction.atomic():  # claimed before any worker can see it
        session = sessions.start_session(user, task, url, wake_worker=False)
        claim = claims.claim(session.pk)
    assert claim is not None
    with heartbeat(lambda: [claim]), suppress(KeyboardInterrupt):
        asyncio.run(Conversation(claim, TerminalHost, linger=False).run())
    return Session.objects.get(pk=session.pk)


def printable(text: str) -> str:
    """A page's text must not be able to redraw the terminal, least of all beside an approval."""
    return "".join(each if each.isprintable() or (each.isspace() and each != "\r") else "\ufffd" for each in text)


def _say(text: str) -> None:
    click.echo(printable(text), err=True)


class TerminalHost(DatabaseHost):
    async def record(self, step: ports.Step) -> None:
        await super().record(step)
        _say(" ".join(filter(None, [f"· {step.kind}", step.system, step.action, step.error, step.message])))

    async def deny(self, denial: ports.Denial) -> None:
        await super().deny(denial)
        if not denial.background:
            _say(f"✗ {denial.target}: {denial.reason}")

    async def wait_for_answer(self, question: Question) -> None:
        _say(f"? {question.text} {question.action}")
        for name, value in (question.values | question.options).items():
            _say(f"    {name}: {json.dumps(value, ensure_ascii=False, default=str)}")
        if not sys.stdin.isatty():
            _say(_("There is no terminal to ask on, so this counts as a refusal."))
        elif question.approver_role:
            _say(_("Waiting for someone with the role {role} to approve it.").format(role=question.approver_role))
            await super().wait_for_answer(question)
        else:
            typing = asyncio.create_task(self._take_reply(question))
            try:
                await super().wait_for_answer(question)
            finally:
                typing.cancel()

    async def _take_reply(self, question: Question) -> None:
        user = self.claim.session.user
        assert user is not None
        while True:
            given = await _off_the_loop(lambda: _prompt(question))
            try:
                if login := given.pop("login", None):
                    await db(logins.save_login, user, question.system, **login)
                await db(questions.reply, question, user, **given)
            except Conflict:
                return
            except Refused as refusal:
                _say(str(refusal))
            else:
                return


def _prompt(question: Question) -> dict[str, Any]:
    with suppress(click.Abort):
        if question.kind == "approval":
            return {"approve": click.confirm(_("Approve?"), err=True)}
        label = _("User name") if question.kind == "login" else _("Your answer")
        if text := click.prompt(label, default="", show_default=False, err=True):
            if question.kind != "login":
                return {"text": text}
            password = click.prompt(_("Password"), hide_input=True, err=True)
            return {"approve": True, "login": {"username": text, "password": password}}
    return {"approve": False}


async def _off_the_loop(read: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """On a daemon thread, because an executor's would keep the command alive until someone pressed Enter."""
    typed: Future[dict[str, Any]] = Future()
    typed.set_running_or_notify_cancel()
    threading.Thread(target=lambda: typed.set_result(read()), daemon=True).start()
    return await asyncio.wrap_future(typed)
