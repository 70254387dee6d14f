"""Plain types that every other package shares: actions, targets, rules, rulings and patterns."""
