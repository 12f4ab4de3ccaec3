from django.urls import path

from apps.evals.pages import cases, replaying, run, runs, setup

urlpatterns = [
    path("admin/evals/runs/", runs.runs, name="eval-runs"),
    path("admin/evals/runs/new/", runs.new, name="eval-new"),
    path("admin/evals/pulse/", runs.pulse, name="eval-pulse"),
    path("admin/evals/runs/<int:id>/", run.run, name="eval-run"),
    path("admin/evals/runs/<int:id>/cancel/", runs.cancel, name="eval-cancel"),
    path("admin/evals/runs/<int:id>/again/", runs.again, name="eval-again"),
    path("admin/evals/runs/<int:id>/results.<slug:extension>", runs.export, name="eval-export"),
    path("admin/evals/revision/<int:number>/", runs.of_revision, name="eval-of-revision"),
    path("admin/evals/setup/", setup.setup, name="eval-setup"),
    path("admin/evals/replay/", replaying.replay, name="eval-replay"),
    path("admin/evals/cases/import/", cases.import_cases, name="eval-import"),
    path("admin/evals/cases/dangerous/", cases.dangerous, name="eval-dangerous"),
    path("admin/evals/cases/from-session/<uuid:id>/", cases.from_session, name="case-from-session"),
]
