"""Controllers as contracts: executors, intents, workflows and context."""
