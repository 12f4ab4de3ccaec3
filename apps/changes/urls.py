from django.urls import path, re_path

from apps.changes.pages import access, records, releases, review, story

urlpatterns = [
    path("admin/changes/", review.change_request, name="changes-pending"),
    path("admin/changes/revert/<number>/", review.revert, name="changes-revert"),
    path("admin/releases/", releases.releases, name="changes-releases"),
    path("admin/access/", access.access, name="changes-access"),
    re_path(r"^admin/access/controllers/(?P<key>[\w.-]+)/$", story.story, name="changes-story"),
    path("admin/access/steps/<int:pk>/", story.step_origin, name="step-origin"),
    path("admin/integrity/", records.records, name="changes-integrity"),
]
