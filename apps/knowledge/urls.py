from django.urls import path

from apps.knowledge.pages import documents, trying

urlpatterns = [
    path("admin/try/", trying.try_it, name="try-it"),
    path("admin/knowledge/document/<int:pk>/original/", documents.original, name="document-original"),
    path("admin/knowledge/batch/<int:pk>/cancel/", documents.cancel, name="upload-cancel"),
]
