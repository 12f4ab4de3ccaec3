"""Turns a refusal into an API answer."""

import logging
from typing import Any

from django.db import OperationalError
from django.utils.translation import gettext as _
from rest_framework.response import Response
from rest_framework.views import exception_handler

from apps.statuses import status_of
from remit.errors import Refused, Unavailable

logger = logging.getLogger(__name__)


def answer(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, OperationalError):
        logger.error("The database did not answer: %s", error)
        error = Unavailable(_("Remit cannot reach its database. Try again shortly."))
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=status_of(error))
    return exception_handler(error, context)
