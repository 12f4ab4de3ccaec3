from django.contrib.auth.password_validation import validate_password
from rest_framework import serializers

from apps.accounts.models import Secret, Token, User
from apps.audit.actor import Duty


class UserSerializer(serializers.ModelSerializer[User]):
    name = serializers.CharField(source="username", max_length=150)
    roles = serializers.ListField(child=serializers.CharField(), required=False)
    duties = serializers.ListField(child=serializers.ChoiceField(Duty.choices), required=False)
    systems = serializers.ListField(child=serializers.CharField(), required=False)
    administrator = serializers.BooleanField(source="is_superuser", required=False)
    active = serializers.BooleanField(source="is_active", required=False)
    password = serializers.CharField(write_only=True, required=False, validators=[validate_password])
    reason = serializers.CharField(write_only=True, required=False)

    class Meta:
        model = User
        fields = [
            "name",
            "display_name",
            "email",
            "roles",
            "duties",
            "systems",
            "administrator",
            "active",
            "password",
            "reason",
        ]


class TokenSerializer(serializers.ModelSerializer[Token]):
    token = serializers.CharField(read_only=True, required=False, help_text="Only in the answer that creates it.")

    class Meta:
        model = Token
        fields = ["id", "name", "created_at", "revoked_at", "token"]
        read_only_fields = ["revoked_at"]


class SecretSerializer(serializers.ModelSerializer[Secret]):
    value = serializers.CharField(write_only=True, trim_whitespace=False)

    class Meta:
        model = Secret
        fields = ["name", "updated_at", "value"]
        read_only_fields = ["name"]


class LoginSerializer(serializers.Serializer[None]):
    username = serializers.CharField()
    password = serializers.CharField(write_only=True, trim_whitespace=False)
