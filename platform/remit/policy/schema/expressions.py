"""CEL expressions, as preconditions and workflows use them."""

from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, StringConstraints

from remit.language import gettext as _
from remit.policy.schema.base import Text

if TYPE_CHECKING:
    from cel import Program

MAX_LENGTH = 2000


@cache
def _library() -> Any:
    """The compiled library alone. Its package also imports a command line, which costs every process 0.3 s."""
    package = find_spec("cel")
    spec = package and PathFinder.find_spec("cel.cel", package.submodule_search_locations)
    assert spec is not None
    assert spec.loader is not None
    library = module_from_spec(spec)
    spec.loader.exec_module(library)
    return library


@lru_cache(maxsize=16384)
def compile_expression(source: str) -> "Program":
    program: Program = _library().compile(source)
    return program


def check_expression(source: str) -> str:
    if len(source) > MAX_LENGTH:
        raise ValueError(_("An expression can have up to {limit} characters.").format(limit=MAX_LENGTH))
    try:
        compile_expression(source)
    except ValueError as error:
        detail = str(error).partition("ERROR: <input>:")[2].partition("\n")[0]
        raise ValueError(
            _('"{source}" is not a CEL expression: {detail}').format(source=source, detail=detail)
        ) from None
    return source


Expression = Annotated[Text, AfterValidator(check_expression)]
Expressions = Annotated[list[Expression], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]  # one that CEL can refer to
ErrorName = Literal[
    "INVALID_PARAM", "PERMISSION_DENIED", "NOT_FOUND", "UPSTREAM_TIMEOUT", "UPSTREAM_ERROR", "RATE_LIMITED"
]
