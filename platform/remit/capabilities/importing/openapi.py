"""The operations of an OpenAPI 3 or Swagger 2 document, as `http` controllers."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from remit.capabilities.importing.document import Document, Unusable
from remit.capabilities.importing.operation import Operation, checked, described, key_for
from remit.capabilities.outcome import Failure
from remit.language import gettext as _

_METHODS = ("get", "head", "options", "post", "put", "patch", "delete")
_READS = ("get", "head", "options")
_PLACES = {"query": "query", "header": "headers", "formData": "form"}
_OWN_HEADERS = {"accept", "authorization", "content-type", "cookie", "host"}


def operations(
    document: bytes,
    system: str,
    *,
    base_url: str = "",
    secret: str | None = None,
    auth: str = "cookies",
    owner: str = "",
) -> list[Operation]:
    """Every operation, in the document's order. `base_url` is the system's, where the controllers' paths start."""
    source = Document(document)
    shared = {"owner": owner, "version": "1.0.0", "allowed_business_systems": [system]}
    login = {"secret": secret, "headers": _secret_header(source)} if secret else {"auth": auth}
    importer = _Importer(source, system, urlsplit(base_url).path.rstrip("/"), shared, login)
    return checked(
        importer.operation(str(path), item, method)
        for path, item in source.data["paths"].items()
        for method in _METHODS
        if isinstance(item, dict) and isinstance(item.get(method), dict)
    )


def _secret_header(source: Document) -> dict[str, str]:
    """Where the document wants its key. With none, the secret is sent as a bearer token."""
    declared = source.data.get("securityDefinitions") or (source.data.get("components") or {}).get("securitySchemes")
    schemes = [scheme for scheme in (declared or {}).values() if isinstance(scheme, dict)]
    names = [str(scheme.get("name")) for scheme in schemes if scheme.get("in") == "header"]
    bearer = "Authorization" in names or any(scheme.get("scheme") == "bearer" for scheme in schemes)
    return {names[0]: "{secret}"} if names and not bearer else {}


@dataclass
class _Request:
    """A request's template and its parameters, as they are gathered."""

    http: dict[str, Any]
    properties: dict[str, Any] = field(default_factory=dict)
    required: list[str] = field(default_factory=list)

    def take(self, name: str, schema: dict[str, Any], needed: bool) -> str:
        """Declares a parameter, and returns its placeholder."""
        name = re.sub(r"^(?=\d|$)", "_", re.sub(r"\W+", "_", name).strip("_"))
        while name in self.properties or name == "secret":
            name += "_"
        # The system applies its own defaults. Sending them would turn a partial update into a reset.
        self.properties[name] = {key: value for key, value in schema.items() if key != "default" or needed}
        self.required += [name] if needed else []
        return f"{{{name}}}"

    def put(self, place: str, name: str, schema: dict[str, Any], needed: bool) -> None:
        if schema.get("format") == "binary":  # a session has no file to send, but the rest can still be called
            return
        self.http[place] = {**self.http.get(place, {}), name: self.take(name, schema, needed)}


@dataclass
class _Importer:
    source: Document
    system: str
    home_path: str
    shared: dict[str, Any]
    login: dict[str, Any]

    def operation(self, path: str, item: dict[str, Any], method: str) -> Operation:
        spec, label = item[method], f"{method.upper()} {path}"
        name = str(spec.get("operationId") or label)
        summary = " ".join(str(spec.get("summary") or spec.get("description") or name).split())[:500]
        key = key_for(self.system, name)
        try:
            tags = tuple(map(str, spec.get("tags") or ()))
            controller = self._controller(self._request(path, item, method), method, summary, tags)
        except (Unusable, Failure) as problem:
            return Operation(key, name, label, summary, skipped=str(problem))
        except (AttributeError, LookupError, TypeError, ValueError):
            return Operation(key, name, label, summary, skipped=_("Its description does not follow the standard."))
        return Operation(key, name, label, summary, tags, controller)

    def _controller(self, request: _Request, method: str, summary: str, tags: tuple[str, ...]) -> dict[str, Any]:
        parameters = {"type": "object", "properties": request.properties, "required": request.required}
        return self.shared | {
            "description": described(self.system, summary),
            "intent_tags": list(tags),
            "side_effects": "read_only" if method in _READS else "write_global",
            "danger_level": "low" if method in _READS else "high" if method == "delete" else "medium",
            "parameters": {key: value for key, value in parameters.items() if value},
            "http": request.http,
        }

    def _request(self, path: str, item: dict[str, Any], method: str) -> _Request:
        spec = item[method]
        full = self.source.base_path(spec, item) + path
        relative = full.removeprefix(self.home_path) if full.startswith(self.home_path + "/") else full
        request = _Request({"method": method, **self.login})
        declared = map(self.source.resolve, [*(item.get("parameters") or ()), *(spec.get("parameters") or ())])
        parameters = {(parameter["in"], str(parameter["name"])): parameter for parameter in declared}
        request.http["path"] = re.sub(
            r"\{([^{}]+)\}",
            lambda match: request.take(match[1], self._schema(parameters.get(("path", match[1]), {})), True),
            relative,
        )
        for (place, name), parameter in parameters.items():
            if place == "body":
                self._add_body(request, "json", parameter.get("schema"))
            elif place not in (*_PLACES, "path", "cookie"):
                raise Unusable(
                    _('Its parameter {name} is "in: {place}", which is no place.').format(name=name, place=place)
                )
            elif place in _PLACES and not (place == "header" and name.lower() in _OWN_HEADERS):
                request.put(_PLACES[place], name, self._schema(parameter), bool(parameter.get("required")))
        if content := self.source.resolve(spec.get("requestBody")).get("content"):
            self._add_content(request, content)
        return request

    def _schema(self, parameter: dict[str, Any]) -> dict[str, Any]:
        schema = self.source.schema(parameter.get("schema", parameter)) or {"type": "string"}
        wording = self.source.schema({key: parameter.get(key) for key in ("description", "example")})
        joined = parameter.get("collectionFormat") == "csv" or parameter.get("explode") is False
        if schema.get("type") == "array" and joined:
            return {"type": "string", "description": f"{wording.get('description', '')} (comma-separated)".strip()}
        return schema | wording

    def _add_content(self, request: _Request, content: dict[str, Any]) -> None:
        for mark, place in (("/json", "json"), ("+json", "json"), ("*/*", "json"), ("form", "form")):
            if kind := next((kind for kind in content if mark in kind), None):
                return self._add_body(request, place, (content[kind] or {}).get("schema"))
        raise Unusable(_("Its body is {kind}, and a controller sends JSON or a form.").format(kind=next(iter(content))))

    def _add_body(self, request: _Request, place: str, node: Any) -> None:
        schema = self.source.schema(node)
        if place == "json" and "properties" not in schema:
            request.http["json"] = request.take("body", schema, False)
        for name, part in schema.get("properties", {}).items():
            request.put(place, name, part, name in schema.get("required", ()))
