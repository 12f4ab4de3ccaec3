"""The whole code flow, against a provider on loopback that signs real tokens."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from django.urls import include, path

from apps.accounts.models import User
from remit_site.urls import urlpatterns as site_urls

urlpatterns = [path("openid/", include("mozilla_django_oidc.urls")), *site_urls]
pytestmark = [pytest.mark.django_db, pytest.mark.urls(__name__)]


class Provider(BaseHTTPRequestHandler):
    key = rsa.generate_private_key(65537, 2048)
    claims = {}

    def do_GET(self):
        jwk = jwt.algorithms.RSAAlgorithm.to_jwk(self.key.public_key(), as_dict=True) | {"kid": "k", "alg": "RS256"}
        token = jwt.encode(self.claims, self.key, "RS256", {"kid": "k"})
        answers = {"/keys": {"keys": [jwk]}, "/me": self.claims, "/token": {"id_token": token, "access_token": "a"}}
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answers[self.path]).encode())

    do_POST = do_GET


@pytest.fixture
def sign_in(settings, client):
    server = HTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    settings.OIDC_RP_CLIENT_ID = "remit"
    settings.OIDC_OP_AUTHORIZATION_ENDPOINT, settings.OIDC_OP_TOKEN_ENDPOINT = f"{url}/auth", f"{url}/token"
    settings.OIDC_OP_USER_ENDPOINT, settings.OIDC_OP_JWKS_ENDPOINT = f"{url}/me", f"{url}/keys"
    settings.AUTHENTICATION_BACKENDS = ["apps.accounts.openid.Backend"]
    settings.REMIT_OIDC_GROUP_ROLES = {"Sales": ["rep"], "Leads": ["boss"]}

    def sign_in(**claims):
        client.logout()
        asked = parse_qs(urlsplit(client.get("/openid/authenticate/").url).query)
        Provider.claims = {"aud": "remit", "nonce": asked["nonce"][0], **claims}
        client.get("/openid/callback/", {"code": "c", "state": asked["state"][0]})
        return client.get("/api/v1/me").json().get("name")

    yield sign_in
    server.shutdown()


def test_groups_become_roles_at_each_sign_in(sign_in):
    assert sign_in(sub="1", preferred_username="rep", groups=["Sales", "Leads", "Other"]) == "rep"
    assert User.objects.get().roles == ["boss", "rep"]
    assert sign_in(sub="1", preferred_username="renamed", groups=["Sales"]) == "rep"
    assert User.objects.get().roles == ["rep"]


def test_a_name_from_the_provider_takes_over_no_account(sign_in, make_user):
    make_user("boss", administrator=True)
    assert sign_in(sub="2", preferred_username="boss") is None


def test_a_token_for_another_client_is_refused(sign_in):
    assert sign_in(sub="3", preferred_username="rep", aud="another") is None
