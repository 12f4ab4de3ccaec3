"""The draft as one document. Its ETag is its content hash."""

import json
from collections import Counter
from typing import IO, Any
from urllib.parse import unquote

from django.http import HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import TypeAdapter
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.access import HasDuty, actor_of
from apps.audit.actor import Duty
from apps.registry import actions, serving, snapshots
from apps.registry.models import Revision
from remit.config_files import loads
from remit.config_files.loading import MAX_BYTES
from remit.errors import Conflict, Refused
from remit.policy.schema import SECTIONS, Config
from remit.policy.validation import InvalidConfig, validate

_SECTIONS = TypeAdapter(dict[str, Any])  # writes JSON without building the plain data first


class YamlParser(BaseParser):
    media_type = "application/yaml"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        return loads(stream.read(MAX_BYTES + 1), "body")


class JsonParser(BaseParser):
    """Unlike the framework's, it refuses a repeated key."""

    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(MAX_BYTES + 1)
        if len(body) > MAX_BYTES:
            raise Refused(_("A configuration may be {limit} MB at most.").format(limit=MAX_BYTES // 2**20))
        draft = snapshots.of(serving.draft_revision())
        try:
            data = json.loads(body, object_pairs_hook=_without_repeats)
            json.dumps(data, ensure_ascii=False, allow_nan=False).encode()  # no NaN, and no half of a surrogate pair
            data = draft.reused_in(data)
        except (ValueError, RecursionError) as error:
            raise Refused(_("The body is not valid JSON: {detail}").format(detail=error)) from None
        return None if data is None else validate(data)


class ConfigView(APIView):
    permission_classes = [HasDuty]
    parser_classes = [JsonParser, YamlParser]

    @extend_schema(summary="Read the draft", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> HttpResponse:
        return _answer(serving.draft_revision())

    @extend_schema(
        summary="Replace the draft, as one revision",
        request=OpenApiTypes.OBJECT,
        responses=dict.fromkeys((200, 400, 403, 412, 428), OpenApiTypes.OBJECT),
        parameters=[
            OpenApiParameter("If-Match", str, "header", required=True, description="The ETag that GET gave."),
            OpenApiParameter("reason", str, description="Why, for the history. Or the header X-Remit-Reason."),
        ],
    )
    def put(self, request: Request) -> HttpResponse:
        actor = actor_of(request)
        actor.require(Duty.EDITOR)
        if not (header := request.headers.get("If-Match")):
            return Response({"detail": _("Send If-Match with the ETag that GET gave.")}, status=428)
        tags = {tag.strip().removeprefix("W/").strip('"') for tag in header.split(",")}
        reason = request.query_params.get("reason") or unquote(request.headers.get("X-Remit-Reason", ""))
        try:
            revision = actions.put_config(
                _body(request),
                if_match=lambda current: not tags.isdisjoint({current, "*"}),
                actor=actor,
                reason=reason or _("Replaced through the API"),
            )
        except InvalidConfig as invalid:
            return Response({"detail": str(invalid), "errors": [p._asdict() for p in invalid.problems]}, status=400)
        except Conflict as conflict:
            return Response({"detail": str(conflict)}, status=412)
        return _answer(revision)


def _body(request: Request) -> Config:
    body: object = request.data
    if not isinstance(body, Config):
        raise Refused(_("Send the whole configuration as the body."))
    return body


def _answer(revision: Revision | None) -> HttpResponse:
    config = snapshots.of(revision).config
    headers = {
        "ETag": f'"{snapshots.content_hash(revision)}"',
        "X-Remit-Revision": str(revision.number if revision else 0),
    }
    body = _SECTIONS.dump_json({section: getattr(config, section) for section in SECTIONS}, exclude_defaults=True)
    return HttpResponse(body, content_type="application/json", headers=headers)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        repeated = Counter(key for key, _value in pairs).most_common(1)[0][0]
        raise ValueError(_("The key {key} is repeated.").format(key=json.dumps(repeated)))
    return found
