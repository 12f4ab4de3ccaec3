"""Encrypts what is stored of secrets and logins."""

import base64
import hashlib

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.translation import gettext as _

from remit.errors import Refused


def _cipher() -> MultiFernet:
    keys = (hashlib.sha256(key.encode()).digest() for key in settings.REMIT_ENCRYPTION_KEYS)
    return MultiFernet(Fernet(base64.urlsafe_b64encode(key)) for key in keys)


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def decrypt(token: str) -> str:
    try:
        return _cipher().decrypt(token).decode()
    except InvalidToken:
        raise Refused(_("A stored secret was encrypted with a key that Remit no longer has. Enter it again.")) from None
