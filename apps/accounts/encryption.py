"""Encrypts what is stored of secrets and logins."""

import base64
import hashlib
import os
import secrets
import tempfile
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.translation import gettext as _

from remit.errors import Refused


def add_key() -> None:
    """Puts a new key first in the key file. The old ones stay, since backups and running saves may need them."""
    if settings.REMIT_ENCRYPTION_KEYS:
        return  # the operator keeps the keys, and has put the new one first
    file = settings.REMIT_ENCRYPTION_KEY_FILE
    with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
        draft.write(f"{secrets.token_urlsafe(48)}\n{file.read_text()}")
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(file)


def _cipher() -> MultiFernet:
    """The file is read each time, so that a rotation reaches running processes. The first key encrypts."""
    passphrases = settings.REMIT_ENCRYPTION_KEYS or settings.REMIT_ENCRYPTION_KEY_FILE.read_text().split()
    keys = (hashlib.sha256(key.encode()).digest() for key in passphrases)
    return MultiFernet(Fernet(base64.urlsafe_b64encode(key)) for key in keys)


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def decrypt(token: str) -> str:
    try:
        return _cipher().decrypt(token).decode()
    except InvalidToken:
        raise Refused(_("A stored secret was encrypted with a key that Remit no longer has. Enter it again.")) from None
