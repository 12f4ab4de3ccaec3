from django.dispatch import Signal

knowledge_changed = Signal()  # with `version`, once it is committed and can be searched
