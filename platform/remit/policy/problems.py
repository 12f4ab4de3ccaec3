"""What is wrong with a configuration, and where."""

from collections.abc import Sequence
from typing import NamedTuple

from remit.errors import Refused
from remit.language import gettext as _

Place = tuple[str | int, ...]
_MOST_SHOWN = 50


class Problem(NamedTuple):
    path: Place  # such as ("controllers", "crm_export", "depends_on")
    message: str
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        source = f"{self.file}:{self.line}" if self.line else self.file
        return ": ".join(part for part in (source, ".".join(map(str, self.path)), self.message) if part)


class InvalidConfig(Refused):
    def __init__(self, problems: Sequence[Problem]) -> None:
        lines = [str(problem) for problem in problems[:_MOST_SHOWN]]
        if len(problems) > _MOST_SHOWN:
            lines.append(_("…and {count} more.").format(count=len(problems) - _MOST_SHOWN))
        super().__init__("\n".join(lines))
        self.problems = list(problems)
