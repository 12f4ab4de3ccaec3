from django.urls import path
from rest_framework.routers import SimpleRouter

from apps.knowledge.api import documents, search

_router = SimpleRouter(trailing_slash=False)
_router.register("documents", documents.Documents, "api-document")
_router.register("uploads", documents.Uploads, "api-upload")
_router.register("knowledge-versions", documents.Versions, "api-knowledge-version")

urlpatterns = [path("search", search.SearchView.as_view(), name="api-search"), *_router.urls]
