from apps.registry.admin import kinds, revisions  # noqa: F401  (importing them registers them)
