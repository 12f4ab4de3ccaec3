"""The Django apps: they store and show."""
