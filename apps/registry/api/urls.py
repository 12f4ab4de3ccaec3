from django.urls import path

from apps.registry.api.config import ConfigView
from apps.registry.api.explain import ExplainView

urlpatterns = [
    path("config", ConfigView.as_view(), name="api-config"),
    path("explain", ExplainView.as_view(), name="api-explain"),
]
