"""Dates and times as pages show them: short, unambiguous, on a 24-hour clock."""
