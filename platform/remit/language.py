"""Translation of what the engine says to people. The site installs its catalogue; without one, text stays English."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def install(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def gettext(message: str) -> str:
    return _translate(message)


class Reason:
    """A sentence that is worded when it is read, so that one cached decision serves readers of any language."""

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: object) -> None:
        self.template, self.values = template, values

    def __str__(self) -> str:
        return gettext(self.template).format(**self.values)

    def __repr__(self) -> str:
        return f"Reason({str(self)!r})"
