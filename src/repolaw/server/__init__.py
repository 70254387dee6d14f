"""A resident process that answers the agent hook, with one forked child for each call."""
