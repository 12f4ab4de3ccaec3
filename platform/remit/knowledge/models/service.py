"""One small HTTP service that holds the models for every web and worker process."""

import hmac
import io
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from remit.errors import Unavailable
from remit.knowledge.models.client import BATCH
from remit.knowledge.ports import Models
from remit.language import gettext as _


class Call(BaseModel):
    verb: Literal["embed", "embed_passages", "rerank"]
    model: str
    query: str = ""
    texts: list[str] = Field(max_length=BATCH)


def application(models: Models, token: str = "") -> Starlette:
    async def run(request: Request) -> Response:
        if token and not hmac.compare_digest(request.headers.get("x-token", "").encode(), token.encode()):
            return PlainTextResponse(_("REMIT_MODELS_TOKEN is not the one that the model service has."), 403)
        try:
            return Response(await run_in_threadpool(_answer, models, Call.model_validate_json(await request.body())))
        except ValidationError as error:
            return PlainTextResponse(str(error), 400)
        except Unavailable as error:
            return PlainTextResponse(str(error), 503)

    return Starlette(routes=[Route("/run", run, methods=["POST"]), Route("/healthz", PlainTextResponse("ok"))])


def _answer(models: Models, call: Call) -> bytes:
    held = models.reranker if call.verb == "rerank" else models.name
    if call.model != held:
        problem = _('The model service holds "{held}", not "{wanted}". Give every process the same model settings.')
        raise Unavailable(problem.format(held=held, wanted=call.model))
    result = models.rerank(call.query, call.texts) if call.verb == "rerank" else getattr(models, call.verb)(call.texts)
    answer = io.BytesIO()
    np.save(answer, np.asarray(result, dtype=np.float32))
    return answer.getvalue()
