"""How a session's event loop reaches the database: on one thread, and patiently."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import InterfaceError, OperationalError, connections

logger = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")
OUTAGES = (OperationalError, InterfaceError)
RETRY_SECONDS = 0.5


async def db(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Rides out a restart of the database. It gives up once the sweep would count this worker as lost anyway."""
    deadline = time.monotonic() + settings.REMIT_STALE_SECONDS
    while True:
        try:
            return await sync_to_async(function)(*args, **kwargs)
        except OUTAGES as error:
            await sync_to_async(connections.close_all)()
            if time.monotonic() > deadline:
                raise
            logger.warning("Waiting for the database: %s", error)
        await asyncio.sleep(RETRY_SECONDS)
