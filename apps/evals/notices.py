"""Tells people of a regression or a missed target, by email and webhook."""

from typing import Any

import httpx
from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from apps.accounts.encryption import decrypt
from apps.evals import jobs
from apps.evals.models import Notice, Run, Setup, Trigger
from remit.errors import Unavailable
from remit.scoring.metrics import JUDGED, METRICS, missed_targets


def queue_for(run: Run) -> None:
    setup = Setup.current()
    channels = [name for name, on in (("email", setup.emails), ("webhook", setup.webhook_encrypted)) if on]
    if run.trigger in (Trigger.REVISION, Trigger.KNOWLEDGE, Trigger.WEEKLY) and channels and alarms(run, setup):
        Notice.objects.bulk_create(Notice(run=run, channel=channel) for channel in channels)
        jobs.wake("notify")


def alarms(run: Run, setup: Setup) -> list[str]:
    """A change is reported only for a target that it missed itself. The weekly run reports all that are missed."""
    deltas, lines = run.deltas or {}, []
    for key in JUDGED:
        if deltas.get(key, {}).get("verdict") == "worse":
            before, after = (METRICS[key].show(deltas[key][side]) for side in ("before", "after"))
            message = _("{metric} got worse: {before} → {after}.")
            lines.append(message.format(metric=METRICS[key].label, before=before, after=after))
    already = missed_targets({key: delta["before"] for key, delta in deltas.items()}, setup.targets)
    for key in missed_targets(run.metrics, setup.targets):
        if not (run.is_change and key in already):
            value, target = METRICS[key].show(run.metrics[key]), METRICS[key].show(setup.targets[key])
            message = _("{metric} is {value}, and the target is {target}.")
            lines.append(message.format(metric=METRICS[key].label, value=value, target=target))
    if run.trigger == Trigger.WEEKLY and run.erred:
        lines.append(_("Cases that could not be run: {count}.").format(count=run.counts["error"]))
    return lines


def deliver(notice: Notice) -> None:
    setup, run = Setup.current(), notice.run
    link = settings.REMIT_URL + run.get_absolute_url()
    subject = f"Remit: {run.title}"
    cause = [f"{run.actor}: {run.reason}"] if run.is_change else []
    text = "\n".join([subject, *cause, *alarms(run, setup), link])
    if notice.channel == "email":
        send_mail(subject, text, None, setup.emails)
    elif setup.webhook_encrypted:
        details = {"run": run.pk, "revision": run.revision_id, "url": link, "metrics": run.metrics}
        _post(decrypt(setup.webhook_encrypted), _body(setup.webhook_format, text, details | {"deltas": run.deltas}))
    jobs.finish(notice)


def _body(kind: str, text: str, details: dict[str, Any]) -> dict[str, Any]:
    if kind == Setup.Format.DINGTALK:
        return {"msgtype": "text", "text": {"content": text}}
    if kind == Setup.Format.FEISHU:
        return {"msg_type": "text", "content": {"text": text}}
    # Slack reads <!channel> and <url|label> in a text as markup, and a reason is anybody's text.
    return {"text": text.replace("<", "‹").replace(">", "›"), **details}


def _post(url: str, body: dict[str, Any]) -> None:
    """The address holds a token, so no error repeats it."""
    try:
        response = httpx.post(url, json=body, timeout=15)
    except httpx.HTTPError as error:
        raise Unavailable(_("The webhook could not be reached ({cause}).").format(cause=type(error).__name__)) from None
    if not response.is_success:
        raise Unavailable(_("The webhook answered {status}.").format(status=response.status_code))
