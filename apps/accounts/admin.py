from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from apps.accounts import actions, vault
from apps.accounts.access import actor_of
from apps.accounts.forms import PersonForm, SecretForm
from apps.accounts.models import Secret, Token, User
from apps.audit.actor import Duty
from apps.audit.admin_base import DutyAdmin


@admin.register(User)
class PersonAdmin(DutyAdmin):
    write_duties = ()
    form = PersonForm
    actions = None
    list_display = ["username", "display_name", "role_list", "duty_list", "is_active", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    search_fields = ["username", "display_name", "email"]

    @admin.display(description=_("roles"))
    def role_list(self, user: User) -> str:
        return ", ".join(user.roles)

    @admin.display(description=_("duties"))
    def duty_list(self, user: User) -> str:
        return str(_("Administrator")) if user.is_superuser else ", ".join(str(Duty(d).label) for d in user.duties)

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        if self.has_change_permission(request):
            return [*PersonForm.Meta.fields, "new_password", "reason"]
        return ["username", "display_name", "email", "role_list", "duty_list", "is_active"]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return ["username"] if obj else []  # history names people, so a name never changes hands by editing

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        actor, fields = actor_of(request), dict(form.cleaned_data)
        password = fields.pop("new_password") or None
        if change:
            changed = {name: value for name, value in fields.items() if name in form.changed_data}
            user = actions.change_user(obj, actor=actor, **changed)
            if password:
                actions.set_password(user, password, actor=actor)
        else:
            name, administrator = fields.pop("username"), fields.pop("is_superuser")
            obj.pk = actions.add_user(name, actor=actor, password=password, administrator=administrator, **fields).pk

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        actions.remove_user(obj, actor=actor_of(request))

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Their tokens and logins go with them; everything else keeps their name."""
        return [str(user) for user in objs], {}, set(), []


@admin.register(Token)
class TokenAdmin(DutyAdmin):
    list_display = ["__str__", "user", "created_at", "revoked_at"]
    list_select_related = ["user"]
    fields = ["name", "user", "created_at", "revoked_at"]
    search_fields = ["name", "user__username"]
    actions = ["revoke"]

    def has_revoke_permission(self, request: HttpRequest) -> bool:
        return actor_of(request).administrator

    @admin.action(description=_("Revoke"), permissions=["revoke"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        for token in tokens:
            actions.revoke_token(token, actor=actor_of(request))


@admin.register(Secret)
class SecretAdmin(DutyAdmin):
    form = SecretForm
    actions = None
    list_display = ["name", "updated_at"]
    search_fields = ["name"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff and actor_of(request).may_edit(None)

    def get_fields(self, request: HttpRequest, obj: Secret | None = None) -> list[str]:
        return ["name", "value"] if self.has_change_permission(request) else ["name", "updated_at"]

    def get_readonly_fields(self, request: HttpRequest, obj: Secret | None = None) -> list[str]:
        return ["name"] if obj else []

    def save_model(self, request: HttpRequest, obj: Secret, form: Any, change: bool) -> None:
        obj.pk = vault.set_secret(obj.name, form.cleaned_data["value"], actor=actor_of(request)).pk

    def delete_model(self, request: HttpRequest, obj: Secret) -> None:
        vault.remove_secret(obj.name, actor=actor_of(request))
