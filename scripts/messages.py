"""Brings the Chinese catalogue up to date with the code, compiles it, and lists what is left to translate."""

import gettext
import io
import sys
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from babel.messages import Catalog, Message, mofile, pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

ROOT = Path(__file__).parent.parent
PO = ROOT / "platform/remit_site/locale/zh_Hans/LC_MESSAGES/django.po"
MO = PO.with_suffix(".mo")

OURS = ("platform/remit", "platform/remit_site", "apps")
# The parts of libraries whose words reach people. What they translate themselves is left to them.
LIBRARIES = {
    "unfold": ("*.py", "templates/**/*.html", "contrib/filters/**/*.*", "contrib/simple_history/**/*.html"),
    "django.contrib.admin": ("*.py", "templates/admin/*.html"),
    "django.contrib.auth": ("forms.py", "password_validation.py"),
    "django.forms": ("fields.py", "models.py", "widgets.py"),
    "rest_framework": ("exceptions.py", "fields.py", "pagination.py"),
}
TRANSLATED = ("django.conf", "django.contrib.admin", "django.contrib.auth", "rest_framework", "simple_history")
KEYWORDS = DEFAULT_KEYWORDS | {
    "Reason": None,
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


def marked() -> Catalog:
    """Every string that the catalogue has to translate, with the files that use it."""
    found = Catalog()
    for path in sorted(path for folder in OURS for path in (ROOT / folder).rglob("*.*")):
        for text, context in _strings(path):
            found.add(text, context=context, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    theirs = [gettext.translation("django", str(files(name) / "locale"), ["zh_Hans"]) for name in TRANSLATED]
    for library, patterns in LIBRARIES.items():
        for path in sorted(path for pattern in patterns for path in Path(str(files(library))).glob(pattern)):
            for text, context in _strings(path):
                if not any(_translates(catalogue, text, context) for catalogue in theirs):
                    found.add(text, context=context, locations=[(library, 0)])
    return found


def _strings(path: Path) -> Iterator[tuple[str | tuple[str, ...], str | None]]:
    if path.suffix in (".py", ".html") and "migrations" not in path.parts:
        source = path.read_text("utf-8")
        if path.suffix == ".html":
            source = "\n".join(line.strip() for line in templatize(source).splitlines())
        for _line, text, _comments, context in extract("python", io.BytesIO(source.encode()), KEYWORDS):
            yield text, context


def _translates(catalogue: gettext.NullTranslations, text: str | tuple[str, ...], context: str | None) -> bool:
    if isinstance(text, tuple):
        return catalogue.ngettext(text[0], text[1], 1) != text[0]
    return (catalogue.pgettext(context, text) if context else catalogue.gettext(text)) != text


def read() -> Catalog:
    with PO.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    buffer = io.BytesIO()
    mofile.write_mo(buffer, catalogue)
    return buffer.getvalue()


def translation(message: Message | None) -> str:
    """Chinese has one form for any number."""
    if message is None or message.fuzzy or not message.string:
        return ""
    return message.string if isinstance(message.string, str) else message.string[0]


def main() -> int:
    catalogue = read()
    catalogue.update(marked(), no_fuzzy_matching=True, update_creation_date=False)
    with PO.open("wb") as file:
        pofile.write_po(file, catalogue, width=120, include_lineno=False, ignore_obsolete=True)
    MO.write_bytes(compiled(read()))
    missing = [message.id for message in catalogue if message.id and not translation(message)]
    for text in missing:
        print(f"Not translated: {text!r}", file=sys.stderr)
    print(f"{len(catalogue) - len(missing)} of {len(catalogue)} strings are translated in {PO.relative_to(ROOT)}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
