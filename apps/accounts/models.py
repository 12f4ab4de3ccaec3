import hashlib
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.audit.actor import Actor


class UserManager(BaseUserManager["User"]):
    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> "User":
        from apps.accounts.actions import add_user

        return add_user(username, password=password, administrator=True, actor=Actor("cli:manage", administrator=True))


class User(AbstractBaseUser):
    """Roles and systems are named by key, so that a deletion in the draft cannot touch an account."""

    username = models.CharField(_("User name"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    display_name = models.CharField(_("display name"), max_length=150, blank=True)
    email = models.EmailField(_("email"), blank=True)
    roles = models.JSONField(_("roles"), default=list, blank=True)
    duties = models.JSONField(_("duties"), default=list, blank=True)
    systems = models.JSONField(_("own systems"), default=list, blank=True)  # limits an editor; empty is no limit
    is_superuser = models.BooleanField(_("administrator"), default=False)
    is_active = models.BooleanField(_("active"), default=True)
    openid_subject = models.CharField(max_length=255, blank=True, db_index=True, editable=False)
    language = models.CharField(_("language"), max_length=10, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)

    objects = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        verbose_name = _("person")
        verbose_name_plural = _("people")

    @property
    def is_staff(self) -> bool:
        """Whoever has a duty may open the admin."""
        return self.is_superuser or bool(self.duties)

    @property
    def role_set(self) -> frozenset[str]:
        return frozenset(self.roles)

    @property
    def actor(self) -> Actor:
        return Actor(self.username, frozenset(self.duties), self.is_superuser, frozenset(self.systems) or None, self.pk)

    def get_full_name(self) -> str:
        return self.display_name or self.username

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        """Remit's pages go by duty. Any that a library adds are for administrators."""
        return self.is_active and self.is_superuser

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_superuser


class Token(models.Model):
    """An API token. Only its hash is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens", verbose_name=_("person"))
    name = models.CharField(_("name"), max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return self.name or f"#{self.pk}"

    @staticmethod
    def hash(token: str) -> str:
        return hashlib.sha256(token.encode()).hexdigest()


class Secret(models.Model):
    """A value that the configuration names but never holds, such as a model's API key."""

    name = models.CharField(_("name"), max_length=100, unique=True)
    encrypted = models.TextField()
    updated_at = models.DateTimeField(_("updated"), auto_now=True)

    class Meta:
        ordering = ["name"]
        verbose_name = _("secret")
        verbose_name_plural = _("secrets")

    def __str__(self) -> str:
        return self.name


class SavedLogin(models.Model):
    """One person's way into one system: credentials, a browser state, or both."""

    user = models.ForeignKey(User, models.CASCADE, related_name="logins")
    system = models.CharField(_("system"), max_length=100)
    encrypted = models.TextField()
    updated_at = models.DateTimeField(_("updated"), auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "system"], name="one_login_for_each_system")]

    def __str__(self) -> str:
        return f"{self.user} @ {self.system}"
