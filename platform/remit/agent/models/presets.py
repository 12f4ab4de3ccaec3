"""Starting points for the providers that people ask for. Each is a display name and the fields of a `Model`."""

from typing import Any, NamedTuple

from remit.policy.schema.models import HOSTED_AT


class Preset(NamedTuple):
    name: str
    fields: dict[str, Any]


def _preset(name: str, provider: str, base_url: str, model: str, **more: Any) -> Preset:
    return Preset(name, {"provider": provider, "base_url": base_url, "model": model, **more})


PRESETS = {
    "openai": _preset("OpenAI", "openai", HOSTED_AT["openai"], "gpt-4.1-mini"),
    "azure": _preset("Azure OpenAI", "azure", "https://your-resource.openai.azure.com", "gpt-4.1-mini"),
    "anthropic": _preset("Anthropic", "anthropic", HOSTED_AT["anthropic"], "claude-sonnet-4-6"),
    "gemini": _preset("Gemini", "gemini", HOSTED_AT["gemini"], "gemini-2.5-flash"),
    "deepseek": _preset(
        "DeepSeek", "openai", "https://api.deepseek.com/v1", "deepseek-chat", structured_output="json_object"
    ),
    "qwen": _preset(
        "Qwen (DashScope)",
        "openai",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        "qwen-plus",
        structured_output="json_object",
        extra_body={"enable_thinking": False},
    ),
    "vllm": _preset(
        "vLLM",
        "openai",
        "http://127.0.0.1:8000/v1",
        "Qwen/Qwen3-32B",
        extra_body={"chat_template_kwargs": {"enable_thinking": False}},
    ),
    "llama_cpp": _preset("llama.cpp", "openai", "http://127.0.0.1:8080/v1", "local"),
    "ollama": _preset("Ollama", "ollama", "http://127.0.0.1:11434", "qwen3:32b", extra_body={"num_ctx": 32768}),
}
