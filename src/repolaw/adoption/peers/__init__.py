"""Other tools' settings as rules. A translation gives the tool's own verdict, or says what it left out."""

from typing import Any

Table = dict[str, Any]  # a mapping in a tool's settings


def is_on(setting: object) -> bool:
    """A switch is a truth value in some formats, and text in others."""
    return str(setting).lower() == "true"
