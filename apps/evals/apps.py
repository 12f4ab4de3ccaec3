from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EvalsConfig(AppConfig):
    name = "apps.evals"
    verbose_name = _("Evals")

    def ready(self) -> None:
        import apps.evals.receivers  # noqa: F401
