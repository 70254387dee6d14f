"""Bytes to plain data: YAML that knows its lines, JSON, TOML, XML, Markdown, CODEOWNERS and a pull request's file."""
