from django.apps import AppConfig
from django.utils.translation import gettext

from remit import language


class SiteConfig(AppConfig):
    name = "remit_site"

    def ready(self) -> None:
        import remit_site.celery  # noqa: F401  (every process sends tasks through this app)

        language.install(gettext)
