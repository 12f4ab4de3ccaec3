from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from remit_site import views

urlpatterns = [
    path("", views.front_door),
    path("healthz", views.health),
    path("i18n/", include("django.conf.urls.i18n")),
    path("api/v1/schema", SpectacularAPIView.as_view(), name="api-schema"),
    *(path("api/v1/", include(f"apps.{app}.api.urls")) for app in settings.REMIT_APPS),
    *(path("", include(f"apps.{app}.urls")) for app in settings.REMIT_APPS),
    path("admin/", admin.site.urls),
]
