from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from remit_site import views
from remit_site.operations.metrics import Metrics

admin.autodiscover()
# Duties replace Django's groups, and the scheduler's own pages would run any task unaudited.
admin.site.unregister([model for model in admin.site._registry if model._meta.app_label not in settings.REMIT_APPS])

urlpatterns = [
    path("", views.front_door),
    path("healthz", views.health),
    path("metrics", Metrics.as_view()),
    path("api/v1/schema", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
    *(path("api/v1/", include(f"apps.{app}.api.urls")) for app in settings.REMIT_APPS),
    re_path("^api/v1/", views.no_such_call),
    *(path("", include(f"apps.{app}.urls")) for app in settings.REMIT_APPS),
    path("admin/", admin.site.urls),
]
