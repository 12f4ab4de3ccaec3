"""A parameter as the rules see it: what kind of value it takes, and the words that introduce one."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from remit.capabilities.arguments.phrases import split
from remit.capabilities.glossary import gloss
from remit.capabilities.words import is_cjk

_KINDS = {
    "date": r"(?:^| )(?:date|day|deadline|due)$|日期",
    "time": r"(?:^| )(?:time|slot)$|^时间$",
    "email": r"e ?mail$|邮箱",
    "prose": r"\b(?:reason|note|comment|message|body|text|title|summary|description|content|remark|purpose|topic)s?$",
    "id": r"(?:^| )(?:id|no|number|code|sku|order|ticket|issue|invoice|index|ref|room|po)$|[单编]号",
}
_ALSO_CALLED = {
    "reason": ("原因", "理由", "因为", "because"),
    "note": ("备注", "内容", "saying"),
    "comment": ("评论", "备注", "saying"),
    "message": ("内容", "留言", "saying"),
    "title": ("标题", "主题", "titled", "called"),
    "topic": ("主题", "about"),
    "price": ("价格", "单价", "元"),
    "amount": ("金额", "元"),
    "quantity": ("数量", "件", "个", "units"),
    "days": ("天", "day"),
    "people": ("人",),
    "start": ("从", "from"),
    "end": ("到", "至", "to", "until"),
    "from": ("从", "from"),
    "to": ("到", "给", "to"),
}
_SEARCHING = re.compile(r"^q$|keyword|query|search|term|name")
_PAGING = re.compile(r"page|limit|offset|per page|page size")


@dataclass(frozen=True)
class Slot:
    name: str
    schema: dict[str, Any]
    required: bool

    @cached_property
    def phrase(self) -> str:
        return re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", " ", self.name).lower().strip() or self.name

    @cached_property
    def item(self) -> dict[str, Any]:
        """The schema of one value: past a list, and past "or null"."""
        schema = self.schema
        choices = [part for part in schema.get("anyOf", ()) if isinstance(part, dict) and part.get("type") != "null"]
        schema = schema | choices[0] if len(choices) == 1 else schema
        return schema["items"] | {"many": True} if isinstance(schema.get("items"), dict) else schema

    @property
    def type(self) -> str:
        given = self.item.get("type", "string")
        return given if isinstance(given, str) else next((kind for kind in given if kind != "null"), "null")

    @cached_property
    def choices(self) -> list[tuple[str, Any]]:
        """Each allowed value under its names. `oneOf: [{const, title}]` gives one a name in another language."""
        titled = [part for part in self.item.get("oneOf", ()) if isinstance(part, dict) and "const" in part]
        values = [*self.item.get("enum", ()), *(part["const"] for part in titled)]
        names = [(name, value) for value in values for name in (str(value), str(value).replace("_", " "))]
        names += [(name.strip(), part["const"]) for part in titled for name in part.get("title", "").split("/")]
        return sorted(((name, value) for name, value in names if name), key=lambda pair: -len(pair[0]))

    @property
    def examples(self) -> list[str]:
        return [str(example) for example in self.item.get("examples", ()) if example != ""]

    @cached_property
    def kind(self) -> str:
        if self.choices:
            return "choice"
        if self.type != "string":
            return "number" if self.type in ("number", "integer") else self.type
        if self.item.get("format") in ("date", "date-time", "email"):
            return str(self.item["format"])
        names = (self.phrase, self.schema.get("title", "").lower())
        named = next((kind for kind, hint in _KINDS.items() if any(re.search(hint, name) for name in names)), "name")
        samples = [*self.examples, str(self.item.get("default", ""))]
        for kind, shape in (("date", r"\d{4}-\d\d-\d\d"), ("time", r"\d\d:\d\d")):
            if any(re.fullmatch(shape, sample) for sample in samples):
                return kind
        return named

    @property
    def refers(self) -> bool:
        """Whether it is named like a reference, even if it is typed as a number."""
        return bool(re.search(_KINDS["id"], self.phrase))

    @property
    def pages(self) -> bool:
        return bool(_PAGING.fullmatch(self.phrase))

    @property
    def searches(self) -> bool:
        return bool(_SEARCHING.search(self.phrase))

    @cached_property
    def cues(self) -> list[str]:
        title, description = self.schema.get("title", ""), self.schema.get("description", "")
        wording = f"{title}, {description if len(description) <= 30 else ''}"
        words = [wording[word.start : word.end] for word in split(wording) if not word.filler]
        others = [other for word in self.phrase.split() for other in _ALSO_CALLED.get(word, ())]
        chinese = filter(is_cjk, gloss(self.phrase).split()) if " " not in self.phrase else ()
        return [cue for cue in dict.fromkeys([self.name, self.phrase, title, *others, *words, *chinese]) if cue]

    def typed(self, value: Any) -> Any:
        if self.type == "string" and self.kind != "choice":
            value = str(value)
        return [value] if "many" in self.item else value
