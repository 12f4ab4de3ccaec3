"""Budgets and waits of sessions."""
