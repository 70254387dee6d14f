"""The agent hook, one module a host."""
