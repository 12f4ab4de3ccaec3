"""Walks the chain, and says where it is broken."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from typing import NamedTuple

from django.db import connection
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from apps.audit import reading, stretches, triggers
from apps.audit.models import Entry, Head, Stretch, seal_of
from remit.errors import Refused

MOST_FAULTS = 100


class Witness(NamedTuple):
    """A record, kept apart from the entries, of where the log once ended."""

    source: str
    number: int
    seal: str

    @classmethod
    def parse(cls, text: str, source: str) -> "Witness":
        if not (found := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", text)):
            raise Refused(_("A head is written NUMBER:SEAL, and the one from {source} is not.").format(source=source))
        return cls(source, int(found[1]), found[2])


class Fault(NamedTuple):
    entry: int
    kind: str  # altered, removed, reordered, cut_off, rewritten or hidden
    message: str


@dataclass
class Report:
    entries: int = 0
    head: str = ""  # NUMBER:SEAL
    witnesses: list[Witness] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what could not be checked, or no longer protects the log


def verify(witnesses: Iterable[Witness] = ()) -> Report:
    """The witnesses are read before the entries, so that what is written meanwhile does not look like a cut."""
    heads = [Witness(_("the database"), head.number, head.seal) for head in Head.objects.all()]
    report, last = Report(witnesses=[*heads, *witnesses]), Entry(number=0, seal="")
    entries = chain.from_iterable(reading.find().batches())
    for stretch, run in groupby(entries, lambda entry: (entry.number - 1) // stretches.LENGTH):
        rows = list(run)
        for entry in rows:
            if len(report.faults) < MOST_FAULTS:
                report.faults += _faults_at(entry, last, report.faults)
            last = entry
        report.entries += len(rows)
        if not report.faults:
            report.faults += _hidden_in(stretch, rows)
    report.head = f"{last.number}:{last.seal}"
    report.faults += filter(None, map(contradiction, report.witnesses))
    if report.entries and not Head.objects.exists():
        report.faults.append(Fault(last.number + 1, "cut_off", _("The record of where the log ends was removed.")))
    if absent := triggers.missing(connection):
        message = _("The database no longer has these protective triggers: {names}.")
        report.warnings.append(message.format(names=", ".join(absent)))
    return report


def contradiction(witness: Witness) -> Fault | None:
    seal = Entry.objects.filter(number=witness.number).values_list("seal", flat=True).first()
    end = Entry.objects.values_list("number", flat=True).first() or 0
    if seal == witness.seal:
        return None
    if end < witness.number:
        message = _("The tail was cut off from entry {first}: according to {source}, the log reached entry {number}.")
        return Fault(end + 1, "cut_off", message.format(first=end + 1, **witness._asdict()))
    message = _("Entry {number} is not the one recorded in {source}: the log was rewritten there or earlier.")
    return Fault(witness.number, "rewritten", message.format(**witness._asdict()))


def _hidden_in(stretch: int, entries: list[Entry]) -> Iterator[Fault]:
    """A stretch's summary is not sealed, so it is worked out again."""
    kept = Stretch.objects.filter(number=stretch).first() if len(entries) == stretches.LENGTH else None
    if kept and model_to_dict(kept) != model_to_dict(stretches.summary(stretch, entries)):
        first, last = stretches.span(stretch)
        message = _("A search could miss entries {first} to {last}: their summary was altered.")
        yield Fault(first, "hidden", message.format(first=first, last=last))


def _faults_at(entry: Entry, last: Entry, found: list[Fault]) -> Iterator[Fault]:
    number, expected = entry.number, last.number + 1
    if number > expected:
        message = (
            _("Entry {first} was removed.") if number == expected + 1 else _("Entries {first} to {last} are gone.")
        )
        yield Fault(expected, "removed", message.format(first=expected, last=number - 1))
    follows = number > expected or entry.previous == last.seal
    if entry.at is None or seal_of(entry) != entry.seal:  # SQLite reads a spoilt time as None
        if not follows and Entry.objects.filter(seal=entry.previous).exists():
            yield Fault(number, "reordered", _("Entry {number} is out of order.").format(number=number))
        else:
            yield Fault(number, "altered", _("Entry {number} was altered.").format(number=number))
    elif not (follows or any(fault.entry == last.number for fault in found)):
        message = _("Entry {number} was altered and sealed again: the next one does not follow from it.")
        yield Fault(last.number, "altered", message.format(number=last.number))
