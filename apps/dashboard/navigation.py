from typing import Any

GROUPS: list[dict[str, Any]] = []
