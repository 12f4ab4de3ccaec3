"""Edits that are worked out from the draft. A page shows one before `actions.edit_draft` makes it."""
