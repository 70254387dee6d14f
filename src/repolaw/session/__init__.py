"""An agent's conversation: its tool calls, what they add to the journal and the log, and the end of a turn."""
