"""A document as it is read, and JSON Lines, in which each line is one."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from remit.errors import Refused
from remit.knowledge.chunking import Chunk, chunks
from remit.knowledge.reading.limits import MAX_NAME
from remit.language import gettext as _
from remit.text import storable

_Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value), AfterValidator(storable)]


class Metadata(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    sub_domain: Annotated[_Text, Field(max_length=100)] = ""
    doc_type: Annotated[_Text, Field(max_length=100)] = ""
    updated: Annotated[date | None, BeforeValidator(lambda value: value or None)] = None


@dataclass(frozen=True)
class Record:
    name: str
    title: str
    chunks: list[Chunk]
    metadata: dict[str, object] = field(default_factory=dict)  # what it says of itself, over what its batch says


class _Line(Metadata):
    id: _Text = Field(min_length=1, max_length=MAX_NAME, validation_alias=AliasChoices("id", "_id"))
    title: _Text = ""
    text: _Text


def json_lines(text: str) -> Iterator[Record]:
    first_seen: dict[str, int] = {}
    for number, raw in enumerate(io.StringIO(text, newline=None), 1):
        if not raw.strip():
            continue
        line = _parse(raw, number)
        if first_seen.setdefault(line.id, number) != number:
            problem = _('Lines {first} and {second} both have the id "{id}".')
            raise Refused(problem.format(first=first_seen[line.id], second=number, id=line.id))
        if found := chunks(line.text or line.title):
            metadata = line.model_dump(include=set(Metadata.model_fields), exclude_defaults=True)
            yield Record(line.id, line.title[:MAX_NAME], found, metadata)


def _parse(raw: str, number: int) -> _Line:
    try:
        return _Line.model_validate(json.loads(raw, strict=False))
    except ValidationError as error:
        detail = "; ".join(": ".join([*map(str, each["loc"]), each["msg"]]) for each in error.errors())
    except (ValueError, RecursionError) as error:
        detail = getattr(error, "msg", str(error))
    problem = _("Line {number} is not a JSON object with an id and a text: {detail}")
    raise Refused(problem.format(number=number, detail=detail))
