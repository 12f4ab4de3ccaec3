"""What the three systems share: pages, forms and a JSON API behind a sign-in."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from remit_demo.calls import Call, Rejected, Row, opening_records
from remit_demo.sign_in import SignIn

TEMPLATES = Environment(loader=PackageLoader("remit_demo"), autoescape=True, trim_blocks=True, lstrip_blocks=True)


class Site:
    key: str
    title: str
    menu: dict[str, str]  # paths and their names

    def __init__(self, passwords: Mapping[str, str]) -> None:
        self.records = opening_records(self.key)
        self.requests: deque[tuple[str, str]] = deque(maxlen=1000)  # the latest methods and paths
        self.sign_in = SignIn(self.key, passwords)
        self.app = Starlette()
        self.app.mount("/static", StaticFiles(packages=[("remit_demo", "static")]))
        self.app.add_route("/login", self._login, methods=["GET", "POST"])
        self.app.add_route("/logout", self._logout, methods=["POST"])
        self.page("/", "home", lambda call: {path: len(self.records[path[1:]]) for path in self.menu})
        self.add_routes()

    def add_routes(self) -> None:
        raise NotImplementedError

    def page(self, path: str, template: str, read: Callable[[Call], Any]) -> None:
        self.route("GET", path, lambda call: self._render(template, user=call.user, data=read(call), given=call.values))

    def api(self, path: str, read: Callable[[Call], Any]) -> None:
        self.route("GET", f"/api{path}", lambda call: JSONResponse(read(call)))

    def listing(self, path: str, read: Callable[[Call], Any]) -> None:
        """The same rows as a page and in the API."""
        self.page(path, f"{self.key}{path}", read)
        self.api(path, read)

    def action(self, path: str, write: Callable[[Call], Row], back: str) -> None:
        """The same write as a form and in the API."""

        def submit(call: Call) -> Response:
            write(call)
            return RedirectResponse(f"{back}?saved=1", 303)

        self.route("POST", path, submit)
        self.route("POST", f"/api{path}", lambda call: JSONResponse(write(call)))

    def route(self, method: str, path: str, handle: Callable[[Call], Response]) -> None:
        async def endpoint(request: Request) -> Response:
            self.requests.append((request.method, request.url.path))
            user = self.sign_in.user(request)
            try:
                if user is None:
                    raise Rejected("请先登录。Sign in first.", 401)
                return handle(Call(user, {**request.query_params, **await _body(request), **request.path_params}))
            except Rejected as rejection:
                return self._refusal(request, user, rejection)

        self.app.add_route(path, endpoint, methods=[method])

    def _refusal(self, request: Request, user: str | None, rejection: Rejected) -> Response:
        if request.url.path.startswith("/api/"):
            return JSONResponse({"error": str(rejection)}, rejection.status)
        if user is None:
            wanted = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
            return RedirectResponse(f"/login?{urlencode({'next': wanted})}", 303)
        return self._render("rejected", rejection.status, user=user, message=str(rejection))

    async def _login(self, request: Request) -> Response:
        if request.method != "POST":
            return self._render("login")
        form = await request.form()
        user = str(form.get("username", ""))
        if not self.sign_in.accepts(user, str(form.get("password", ""))):
            return self._render("login", 401, failed=True)
        wanted = request.query_params.get("next", "/")
        response = RedirectResponse(wanted if wanted.partition("?")[0] in self.menu else "/", 303)
        self.sign_in.remember(user, response)
        return response

    async def _logout(self, request: Request) -> Response:
        response = RedirectResponse("/login", 303)
        response.delete_cookie(self.sign_in.cookie)
        return response

    def _render(self, template: str, status: int = 200, **context: Any) -> Response:
        return HTMLResponse(TEMPLATES.get_template(f"{template}.html").render(site=self, **context), status)


async def _body(request: Request) -> Row:
    if "json" not in request.headers.get("content-type", "") or request.method != "POST":
        return dict(await request.form())
    try:
        return dict(await request.json())
    except (ValueError, TypeError):
        raise Rejected("请求体必须是 JSON 对象。The body must be a JSON object.") from None
