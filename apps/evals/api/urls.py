from django.urls import path

from apps.evals.api import views

urlpatterns = [
    path("revisions", views.Revisions.as_view(), name="api-revisions"),
    path("revisions/<int:number>/replay", views.replayed),
    path("evals/runs", views.Runs.as_view()),
    path("evals/runs/<int:id>", views.run),
    path("evals/runs/<int:id>/cancel", views.cancel),
    path("evals/cases", views.import_cases),
]
