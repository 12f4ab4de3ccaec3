"""Every write: reviewing, releasing and undoing."""
