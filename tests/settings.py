"""The product's settings, with a scratch data folder and the small models that every hub mirror serves."""

import atexit
import os
import shutil
import tempfile

_home = os.environ["REMIT_HOME"] = tempfile.mkdtemp(prefix="remit-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ.setdefault("REMIT_EMBEDDING_MODEL", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
os.environ.setdefault("REMIT_RERANK_MODEL", "")

from remit_site.settings import *  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}  # a file, so that threads share it
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
