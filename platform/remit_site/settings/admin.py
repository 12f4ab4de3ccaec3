"""The admin's theme."""

from django.utils.translation import gettext_lazy as _

UNFOLD = {
    "SITE_TITLE": "Remit",
    "SITE_HEADER": "Remit",
    "SITE_ICON": "/static/remit/icon.svg",
    "SITE_URL": "/console/",
    "SHOW_LANGUAGES": True,
    "SIDEBAR": {"navigation": "remit_site.navigation.sidebar"},
    "DASHBOARD_CALLBACK": "apps.dashboard.home.context",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/remit/icon.svg"}],
    "ACCOUNT": {
        "navigation": [{"title": _("My account"), "link": "/account/"}, {"title": _("API"), "link": "/api/docs"}]
    },
    "STYLES": [lambda request: "/static/remit/base.css"],
}
