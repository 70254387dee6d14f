"""The agent hook, one module a host."""

HOSTS = ("claude", "codex", "gemini", "cursor", "copilot")
