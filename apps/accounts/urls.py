from django.conf import settings
from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from apps.accounts import preferences, views
from apps.accounts.signing_in import SignIn

urlpatterns: list[URLPattern | URLResolver] = [
    path("login/", SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("admin/login/", SignIn.as_view()),
    path("admin/logout/", LogoutView.as_view()),
    path("admin/password_change/", RedirectView.as_view(pattern_name="account")),
    path("language/", preferences.set_language, name="set_language"),
    path("account/", views.account, name="account"),
    path("account/preferences/", views.save_preferences, name="account-preferences"),
    path("account/password/", views.change_password, name="account-password"),
    path("account/tokens/", views.issue_token, name="account-tokens"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="account-token-revoke"),
]
if settings.OIDC_RP_CLIENT_ID:
    urlpatterns.append(path("openid/", include("mozilla_django_oidc.urls")))
