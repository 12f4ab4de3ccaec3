"""Each person's saved logins."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from apps.accounts import vault
from apps.accounts.access import user_of
from apps.runs.actions.logins import MAX_STATE_BYTES, policy_serving, read_state, save_login
from apps.runs.console.layout import page, telling_refusals
from apps.runs.models.fields import storable
from apps.runs.revisions import system_name


@sensitive_post_parameters("password")
@login_required
def logins(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        with telling_refusals(request):
            _change(request)
        return redirect("console-logins")
    user = user_of(request)
    policy, saved = policy_serving(user), dict(user.logins.values_list("system", "updated_at"))
    usable = policy.usable_systems(user.role_set)
    systems = [
        {
            "key": key,
            "name": system_name(policy, key),
            "saved_at": saved.get(key),
            "url": policy.systems[key].start_url if key in usable else "",
        }
        for key in dict.fromkeys([*usable, *saved])
    ]
    return page(request, "logins", {"systems": systems})


def _change(request: HttpRequest) -> None:
    user, given = user_of(request), request.POST
    system = storable(given.get("system", ""))
    if "forget" in given:
        vault.forget_login(user, system, actor=user.actor)
        messages.success(request, _("The login was removed."))
        return
    file = request.FILES.get("state")
    state = read_state(file.read(MAX_STATE_BYTES + 1)) if file else None
    save_login(user, system, username=given.get("username", ""), password=given.get("password", ""), state=state)
    messages.success(request, _("The login was saved."))
