"""Reads what an API caller sent."""

from typing import Any

from rest_framework.serializers import Serializer


def valid(kind: type[Serializer[Any]], data: Any) -> dict[str, Any]:
    """The checked values. Anything wrong is answered with 400."""
    serializer = kind(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
