"""What a picker offers for the text typed so far."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse

from apps.accounts.access import admin_page
from apps.accounts.models import Secret
from apps.registry.models import TABLES
from remit.policy.schema import BROWSER_CORE
from remit.text import storable

MOST = 30


@admin_page()
def choices(request: HttpRequest, source: str) -> HttpResponse:
    text = storable(request.GET.get("q", ""))[:200]
    found: dict[str, str] = {}
    if source == "secrets":
        found = dict.fromkeys(Secret.objects.filter(name__icontains=text).values_list("name", flat=True)[:MOST], "")
    elif source not in (*TABLES, "offers"):
        raise Http404
    if source in ("controllers", "offers") and text.lower() in BROWSER_CORE:
        found[BROWSER_CORE] = ""
    for section in TABLES.keys() & ({"controllers", "workflows"} if source == "offers" else {source}):
        matching = TABLES[section]._default_manager.filter(Q(key__icontains=text) | Q(title__icontains=text))
        found |= matching.values_list("key", "title")[:MOST]
    return JsonResponse({"choices": [[key, title[:80]] for key, title in sorted(found.items())]})
