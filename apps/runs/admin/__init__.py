from apps.runs.admin import lists

__all__ = ["lists"]
