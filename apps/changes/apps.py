from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ChangesConfig(AppConfig):
    name = "apps.changes"
    verbose_name = _("Change control")

    def ready(self) -> None:
        import apps.changes.receivers  # noqa: F401
