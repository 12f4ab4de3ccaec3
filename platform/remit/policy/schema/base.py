"""The field types that all parts of the configuration share."""

import re
from typing import Annotated, Any, Self

import re2
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, JsonValue, ValidationInfo, model_validator

from remit.language import gettext as _
from remit.policy import urls

EVERY = "*"
_KEY = re.compile(r"\w[\w.-]{0,99}")
_RE2_OPTIONS = re2.Options()
_RE2_OPTIONS.log_errors = False


class Spec(BaseModel):
    """One part of the configuration: immutable, and with no unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_by_name=True, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_empty(cls, data: Any) -> Any:
        return {} if data is None else data

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        """Pydantic would otherwise copy a default part for each of thousands of controllers."""
        return self


class TypedNumber(float):
    """A number that remembers its spelling, so that `version: 1.10` stays "1.10" where text is wanted."""

    text: str

    def __new__(cls, text: str) -> "TypedNumber":
        number = super().__new__(cls, text)
        number.text = text
        return number


def _as_typed(value: Any) -> Any:
    if isinstance(value, TypedNumber):
        return value.text
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and "\0" in value:
        raise ValueError(_("Text cannot hold a NUL character."))
    return str(value) if isinstance(value, int | float) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


def _check_key(key: str) -> str:
    if not _KEY.fullmatch(key):
        raise ValueError(_('"{key}" is not a key: use up to 100 letters, digits, "_", "-" or ".".').format(key=key))
    return key


def _as_set(keys: list[str]) -> list[str]:
    return [EVERY] if EVERY in keys else sorted({_check_key(key) for key in keys})


def _no_wildcard(keys: list[str]) -> list[str]:
    return sorted({_check_key(key) for key in keys})


def compile_regex(pattern: str) -> Any:
    """RE2 runs in linear time, so that no configured pattern can stall a session."""
    return re2.compile(pattern, _RE2_OPTIONS)


def _check_regex(pattern: str) -> str:
    try:
        compile_regex(pattern)
    except re2.error as error:
        detail = error.args[0].decode(errors="replace")
        raise ValueError(_("This is not an RE2 regular expression: {detail}").format(detail=detail)) from None
    return pattern


def _address(url: str) -> urls.Address:
    address = urls.parse(url)
    if address is None or not url.strip().lower().startswith(("http://", "https://")):
        raise ValueError(_('"{url}" is not an address such as https://crm.example.com.').format(url=url))
    if "\\" in url:  # a browser ends the host there and an HTTP client does not, so the two would reach different hosts
        raise ValueError(_('"{url}" holds a backslash. Write "/" in its place.').format(url=url))
    if address.has_credentials:
        raise ValueError(_("An address cannot hold a user name or password. Store a secret instead."))
    return address


def _with_slashes(url: Any, info: ValidationInfo) -> Any:
    """A part that was stored with a backslash still opens, and goes where a browser would."""
    return url.replace("\\", "/") if isinstance(url, str) and (info.context or {}).get("stored") else url


def _check_url(url: str) -> str:
    _address(url)
    return url.strip()


def _check_prefix(url: str) -> str:
    address = _address(url)
    if address.query or address.fragment:
        raise ValueError(_('"{url}" has a query or fragment. Match those with a regex.').format(url=url))
    host = address.origin.partition("://")[2].replace("%2A", "*")
    if "*" in host.removeprefix("*.") or "*" in address.path:
        raise ValueError(_('In "{url}", "*" may only stand for subdomains: https://*.example.com.').format(url=url))
    return url.strip()


def _check_origin(url: str) -> str:
    address = _address(_check_prefix(url))
    if address.segments:
        raise ValueError(
            _('"{url}" has a path. Give the origin alone: {origin}').format(url=url, origin=address.origin)
        )
    return address.origin


def _check_json_schema(schema: dict[str, JsonValue], info: ValidationInfo) -> dict[str, JsonValue]:
    """A stored part was checked when it was saved."""
    if not (info.context or {}).get("stored"):
        from remit.policy.schema.json_schema import check_json_schema

        check_json_schema(schema)
    return schema


Text = Annotated[str, BeforeValidator(_as_typed)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Key = Annotated[Text, AfterValidator(_check_key)]
KeyList = Annotated[list[Key], BeforeValidator(_as_list)]
Keys = Annotated[Texts, AfterValidator(_no_wildcard)]  # a set: sorted, without repeats
KeysOrEvery = Annotated[Texts, AfterValidator(_as_set)]  # the same, or ["*"]
Regex = Annotated[Text, AfterValidator(_check_regex)]
_Address = Annotated[str, BeforeValidator(_with_slashes)]
Url = Annotated[_Address, AfterValidator(_check_url)]
UrlPrefix = Annotated[_Address, AfterValidator(_check_prefix)]
Origin = Annotated[_Address, AfterValidator(_check_origin)]
JsonSchema = Annotated[dict[str, JsonValue], AfterValidator(_check_json_schema)]
