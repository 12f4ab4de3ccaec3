from django.urls import path

from apps.runs.admin import halts, trace, traffic
from apps.runs.console import logins, questions, sessions

urlpatterns = [
    path("console/", sessions.home, name="console"),
    path("console/<uuid:pk>/", sessions.session, name="console-session"),
    path("console/<uuid:pk>/live/", sessions.live, name="console-live"),
    path("console/<uuid:pk>/control/", sessions.control, name="console-control"),
    path("console/<uuid:pk>/<int:number>.<str:kind>", sessions.table, name="console-table"),
    path("console/pictures/<int:pk>.jpg", sessions.picture, name="console-picture"),
    path("console/inbox/", questions.inbox, name="console-inbox"),
    path("console/inbox/<int:pk>/", questions.reply, name="console-reply"),
    path("console/logins/", logins.logins, name="console-logins"),
    path("admin/sessions/<uuid:pk>/stop/", trace.stop, name="stop-session"),
    path("admin/sessions/<uuid:pk>/<int:number>/save/", trace.save_controller, name="save-controller"),
    path("admin/kill-switches/", halts.switches, name="kill-switches"),
    path("admin/kill-switches/<int:pk>/lift/", halts.lift, name="lift-kill-switch"),
    path("admin/traffic/", traffic.shapes, name="traffic"),
    path("admin/traffic/<int:pk>/", traffic.settle, name="settle-traffic"),
]
