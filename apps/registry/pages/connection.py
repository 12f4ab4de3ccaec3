"""Tests a saved model's connection."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of, admin_page
from apps.audit.actor import Duty
from apps.registry import probing
from apps.registry.models import LanguageModel
from remit.agent.models import check_connection
from remit.errors import Conflict, Refused
from remit.policy.schema import Model


@admin_page(Duty.EDITOR)
@require_POST
def check_model(request: HttpRequest, key: str) -> HttpResponse:
    row = get_object_or_404(LanguageModel, key=key)
    spec, typed = Model.model_validate(row.data), request.POST.get("api_key", "")
    try:
        if request.POST.get("shown") not in (None, f"{spec.api_key_secret or ''} {spec.base_url}"):
            raise Conflict(_("Someone has changed this model's address or secret. Look at them, and test again."))
        api_key = probing.credential("model", spec.base_url or "", spec.api_key_secret, typed, actor=actor_of(request))
        messages.success(request, check_connection(spec, api_key))
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(row)
