"""Sessions, and what they ask."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import actor_of, user_of
from apps.payloads import valid
from apps.runs import pictures, spreadsheets
from apps.runs.actions import questions, sessions
from apps.runs.api import serializers
from apps.runs.api.serializers import QuestionSerializer, SessionSerializer
from apps.runs.models import Question, Session, Step
from apps.runs.visibility import answerable_questions, find_session, readable_sessions


def _find(request: Request, pk: UUID) -> Session:
    return find_session(readable_sessions(user_of(request)), pk)


def _show(session: Session, status: int = 200) -> Response:
    return Response(SessionSerializer(Session.objects.defer("memory").get(pk=session.pk)).data, status)


class Sessions(ListAPIView[Session]):
    serializer_class = serializers.SessionSummarySerializer
    queryset = Session.objects.none()

    def get_queryset(self) -> QuerySet[Session]:
        filters = valid(serializers.SessionFilterSerializer, self.request.query_params)
        if controller := filters.pop("controller", None):
            filters["pk__in"] = Step.objects.filter(controller=controller).values("session")
        return readable_sessions(user_of(self.request)).filter(**filters).defer("memory")

    @extend_schema(parameters=[serializers.SessionFilterSerializer])
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Your sessions, newest first. With a duty, everyone's."""
        return self.list(request)

    @extend_schema(request=serializers.TaskSerializer, responses={201: SessionSerializer})
    def post(self, request: Request) -> Response:
        """Queues a task. Read the session until its status is no longer queued, running or waiting."""
        given = valid(serializers.TaskSerializer, request.data)
        session = sessions.start_session(user_of(request), given["task"], given["url"] or "")
        return Response(SessionSerializer(session).data, 201)


@extend_schema(parameters=[serializers.NewerStepsSerializer], responses=SessionSerializer)
@api_view(["GET"])
def session(request: Request, id: UUID) -> Response:
    newer = valid(serializers.NewerStepsSerializer, request.query_params)
    return Response(SessionSerializer(_find(request, id), context=newer).data)


@extend_schema(request=serializers.TaskSerializer, responses=SessionSerializer)
@api_view(["POST"])
def messages(request: Request, id: UUID) -> Response:
    """A follow-up, once the last request has ended."""
    found, given = _find(request, id), valid(serializers.TaskSerializer, request.data)
    queued = sessions.follow_up(found, given["task"], given["url"] or "", actor=actor_of(request))
    return Response(SessionSerializer(queued).data)


@extend_schema(request=serializers.ReplySerializer, responses=QuestionSerializer)
@api_view(["POST"])
def reply(request: Request, id: UUID) -> Response:
    """Answers what the session is waiting for, as its requester or as someone with the approving role."""
    pending = answerable_questions(user_of(request)).filter(session=id).last()  # only the last can be open
    return _answer(request, pending or questions.pending_question(_find(request, id)))


@extend_schema(request=None, responses=SessionSerializer)
@api_view(["POST"])
def stop(request: Request, id: UUID) -> Response:
    sessions.stop_session(found := _find(request, id), actor=actor_of(request))
    return _show(found)


@extend_schema(request=None, responses=SessionSerializer)
@api_view(["POST"])
def pause(request: Request, id: UUID, paused: bool) -> Response:
    sessions.pause_session(found := _find(request, id), paused, actor=actor_of(request))
    return _show(found)


@extend_schema(request=serializers.FeedbackSerializer, responses=SessionSerializer)
@api_view(["POST"])
def feedback(request: Request, id: UUID) -> Response:
    found = _find(request, id)
    sessions.rate_session(found, **valid(serializers.FeedbackSerializer, request.data), actor=actor_of(request))
    return _show(found)


@extend_schema(responses={(200, "application/octet-stream"): bytes})
@api_view(["GET"])
def table(request: Request, id: UUID, kind: str) -> HttpResponseBase:
    """The latest answer's table, as `csv` or `xlsx`."""
    return spreadsheets.download(_find(request, id).exchanges.latest("number"), kind)


@extend_schema(responses={(200, "image/jpeg"): bytes})
@api_view(["GET"])
def screenshot(request: Request, id: int) -> HttpResponseBase:
    return pictures.serve(user_of(request), id)


class Approvals(ListAPIView[Question]):
    """What waits for you: your own sessions' questions, and approvals that need one of your roles."""

    serializer_class = QuestionSerializer
    queryset = Question.objects.none()

    def get_queryset(self) -> QuerySet[Question]:
        return questions.inbox(user_of(self.request))


@extend_schema(request=serializers.ReplySerializer, responses=QuestionSerializer)
@api_view(["POST"])
def approval(request: Request, id: int) -> Response:
    """Answers exactly this question, so that a reply that is sent twice cannot approve the next one."""
    return _answer(request, get_object_or_404(answerable_questions(user_of(request)), pk=id))


def _answer(request: Request, question: Question) -> Response:
    questions.reply(question, user_of(request), **valid(serializers.ReplySerializer, request.data))
    question.refresh_from_db()
    return Response(QuestionSerializer(question).data)
