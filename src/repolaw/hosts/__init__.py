"""The agent hook, one module a host."""

HOSTS = ("claude", "codex", "gemini", "cursor", "copilot")
FOR_THE_USER = "REPOLAW_USER_HOOK"  # the variable that `hook --user` sets, so that it reaches the server
