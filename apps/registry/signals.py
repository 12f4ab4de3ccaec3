"""How the apps above hear of the registry's work. Both are sent once the transaction has committed."""

from django.dispatch import Signal

revision_made = Signal()  # revision
released = Signal()  # release
