"""Patterns that describe HTTP requests: a system's reads, and a controller's claims."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from remit.language import gettext as _
from remit.policy.schema.base import Origin, Spec, Text, Texts


def _upper(method: Any) -> Any:
    return method.upper() if isinstance(method, str) else method


def _check_path(path: str) -> str:
    if not path.startswith("/") or "?" in path or "#" in path:
        raise ValueError(_('The path "{path}" must start with "/" and hold no "?" or "#".').format(path=path))
    return path


Method = Annotated[Literal["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"], BeforeValidator(_upper)]
UrlPath = Annotated[str, AfterValidator(_check_path)]


class RequestPattern(Spec):
    method: Method
    origin: Origin | None = None
    path: UrlPath
    fields: dict[Text, Annotated[Texts, Field(min_length=1)]] = {}
