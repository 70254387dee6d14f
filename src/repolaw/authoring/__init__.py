"""Tools that tell a policy's authors what it really does."""
