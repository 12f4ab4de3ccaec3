"""Password sign-in to one sample system."""

import hmac
from collections.abc import Mapping

from starlette.requests import Request
from starlette.responses import Response


class SignIn:
    """The cookie is signed with the password, so it outlives a restart and ends when the password changes."""

    def __init__(self, system: str, passwords: Mapping[str, str]) -> None:
        self.cookie = f"{system}_session"  # cookies ignore ports, so each system needs a name of its own
        self.passwords = passwords

    def accepts(self, user: str, password: str) -> bool:
        return user in self.passwords and hmac.compare_digest(password.encode(), self.passwords[user].encode())

    def remember(self, user: str, response: Response) -> None:
        response.set_cookie(self.cookie, self._ticket(user), httponly=True, samesite="lax")

    def user(self, request: Request) -> str | None:
        ticket = request.cookies.get(self.cookie, "")
        user = ticket.rpartition(".")[0]
        known = user in self.passwords and hmac.compare_digest(ticket.encode(), self._ticket(user).encode())
        return user if known else None

    def _ticket(self, user: str) -> str:
        return f"{user}.{hmac.digest(self.passwords[user].encode(), f'{self.cookie}:{user}'.encode(), 'sha256').hex()}"
