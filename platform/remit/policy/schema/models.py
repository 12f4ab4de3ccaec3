"""Language models."""

from typing import Literal

from pydantic import Field, JsonValue

from remit.policy.schema.base import Key, Spec, Text, Url

DEFAULT_MODEL = "default"


class Model(Spec):
    provider: Literal["openai", "azure", "anthropic", "gemini", "ollama"] = "openai"
    base_url: Url | None = None
    model: Text
    api_key_secret: Key | None = None
    structured_output: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    vision: bool = False
    extra_body: dict[Text, JsonValue] = {}
    input_price: float = Field(default=0, ge=0)  # for a million tokens
    output_price: float = Field(default=0, ge=0)
