# With no model, the built-in planner works alone. To add one, store its key with `remit secret` and write:
#   default: {provider: openai, base_url: "https://llm.example.com/v1", model: qwen3-32b, api_key_secret: llm_key}
models: {}
