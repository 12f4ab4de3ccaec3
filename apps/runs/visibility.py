"""Who sees which sessions."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from apps.accounts.models import User
from apps.runs.models import Question, Session
from apps.runs.sweep import sweep_if_lost


def readable_sessions(user: User) -> QuerySet[Session]:
    """People see their own. Whoever has a duty sees every trace."""
    return Session.objects.all() if user.is_staff else user.sessions.all()


def find_session(among: QuerySet[Session], pk: UUID) -> Session:
    session = get_object_or_404(among.defer("memory"), pk=pk)
    sweep_if_lost(session)
    return session


def answerable_questions(user: User) -> QuerySet[Question]:
    """Holders of an approving role see the question, but not the session."""
    mine = Q(session__user=user) | Q(approver_role__in=user.roles)
    return Question.objects.filter(mine).select_related("session")
