from django.urls import path

from apps.runs.api import halts, sessions

urlpatterns = [
    path("sessions", sessions.Sessions.as_view()),
    path("sessions/<uuid:id>", sessions.session),
    path("sessions/<uuid:id>/messages", sessions.messages),
    path("sessions/<uuid:id>/reply", sessions.reply),
    path("sessions/<uuid:id>/stop", sessions.stop),
    path("sessions/<uuid:id>/pause", sessions.pause, {"paused": True}),
    path("sessions/<uuid:id>/resume", sessions.pause, {"paused": False}),
    path("sessions/<uuid:id>/feedback", sessions.feedback),
    path("sessions/<uuid:id>/table.<str:kind>", sessions.table),
    path("steps/<int:id>/screenshot", sessions.screenshot, name="api-step-screenshot"),
    path("approvals", sessions.Approvals.as_view()),
    path("approvals/<int:id>", sessions.approval),
    path("kill-switches", halts.Halts.as_view()),
    path("kill-switches/<int:id>", halts.lift),
]
