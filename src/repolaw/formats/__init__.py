"""Bytes to plain data: YAML that knows its lines, JSON, TOML, CODEOWNERS and a pull request's file."""
