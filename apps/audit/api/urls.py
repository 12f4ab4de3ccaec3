from django.urls import path, re_path

from apps.audit.api import views

urlpatterns = [
    path("audit", views.Entries.as_view()),
    re_path(r"^audit/export\.(?P<kind>csv|json)$", views.export),
]
