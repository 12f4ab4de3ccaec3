from django.urls import path

from apps.changes.api import views

urlpatterns = [
    path("changes", views.draft_change),
    path("changes/<int:number>", views.change),
    path("changes/<int:number>/reviews", views.review),
    path("revisions/<int:number>/revert", views.revert),
    path("releases", views.Releases.as_view()),
    path("releases/current", views.current),
    path("releases/rollback", views.roll_back),
    path("audit/verify", views.verify),
]
