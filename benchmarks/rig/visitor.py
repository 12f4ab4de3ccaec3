"""An administrator's browser and API token, which note the routes that they have been to."""

import httpx
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.urls import get_resolver, resolve

from benchmarks.rig.large_traces import PASSWORD


class Visitor:
    def __init__(self, url, token):
        self._views = set()
        shared = {"base_url": url, "timeout": 600, "event_hooks": {"request": [self._note]}}
        self._browser = httpx.Client(follow_redirects=True, **shared)
        self._program = httpx.Client(headers={"Authorization": f"Bearer {token}"}, **shared)

    def sign_in(self):
        self.get("/login/")
        self.submit("/login/", username="p0", password=PASSWORD)

    def get(self, address):
        return _sound((self._program if address.startswith("/api/v1/") else self._browser).get(address))

    def submit(self, address, files=None, stays=False, **fields):
        """Posts a form, and unless it `stays` on its page, checks that it was accepted. The next page is not opened."""
        fields["csrfmiddlewaretoken"] = self._browser.cookies["csrftoken"]
        response = self._browser.post(address, data=fields, files=files, follow_redirects=False)
        assert response.status_code == (200 if stays else 302), (address, response.text[-3000:])
        return response

    def call(self, method, call, **options):
        response = _sound(self._program.request(method, f"/api/v1/{call}", **options))
        return response.json() if response.content else None

    def post(self, call, **body):
        return self.call("POST", call, json=body)

    def not_visited(self):
        """Routes whose view was never reached. Django's admin has one view for the same page of every table."""
        views = extract_views_from_urlpatterns(get_resolver().url_patterns)
        return list({_name(view): route for view, route, *_ in views if _name(view) not in self._views}.values())

    def _note(self, request):
        self._views.add(_name(resolve(request.url.path).func))


def _name(view):
    named = getattr(view, "cls", view)
    return named.__module__, named.__name__, getattr(view, "initkwargs", {}).get("detail")


def _sound(response):
    assert response.is_success, (response.url, response.text[-3000:])
    return response
