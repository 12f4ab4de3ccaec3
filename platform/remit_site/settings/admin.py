"""The admin's theme."""

UNFOLD = {
    "SITE_TITLE": "Remit",
    "SITE_HEADER": "Remit",
    "SITE_SYMBOL": "shield_person",
    "SITE_URL": "/console/",
    "SHOW_LANGUAGES": True,
    "SIDEBAR": {"navigation": "remit_site.navigation.sidebar"},
    "DASHBOARD_CALLBACK": "apps.dashboard.home.context",
    "STYLES": [lambda request: "/static/remit/base.css"],
}
