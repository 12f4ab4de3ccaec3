from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from apps.accounts.api import views

router = SimpleRouter(trailing_slash=False)
router.register("people", views.People)
router.register("tokens", views.Tokens)
router.register("secrets", views.Secrets)

urlpatterns = [
    path("me", views.Me.as_view()),
    re_path(rf"^logins/(?P<system>{views.KEY})$", views.OwnLogin.as_view()),
    *router.urls,
]
