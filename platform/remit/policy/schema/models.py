"""Language models."""

from typing import Any, Literal

from pydantic import Field, JsonValue, model_validator

from remit.language import gettext as _
from remit.policy.schema.base import Key, Spec, Text, Url

DEFAULT_MODEL = "default"
HOSTED_AT = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "gemini": "https://generativelanguage.googleapis.com",
}


class Model(Spec):
    provider: Literal["openai", "azure", "anthropic", "gemini", "ollama"] = "openai"
    base_url: Url | None = None  # always set once validated, so that every export shows where prompts go
    model: Text
    api_key_secret: Key | None = None
    api_version: Text = ""  # Azure's
    structured_output: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    vision: bool = False
    extra_body: dict[Text, JsonValue] = {}  # added to each request; null takes a field out
    timeout_seconds: float = Field(default=120, gt=0, le=3600)
    retries: int = Field(default=3, ge=0, le=10)
    input_price: float = Field(default=0, ge=0)  # for a million tokens
    output_price: float = Field(default=0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _says_where_it_is(cls, data: Any) -> Any:
        if not isinstance(data, dict) or data.get("base_url"):
            return data
        if (address := HOSTED_AT.get(str(data.get("provider")))) and data.get("api_key_secret"):
            return {**data, "base_url": address}
        raise ValueError(
            _("Give the model's base_url. Only openai, anthropic or gemini with an api_key_secret can do without.")
        )
