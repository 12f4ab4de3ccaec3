"""Evals and their notifications."""
