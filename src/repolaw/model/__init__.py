"""Actions, rules, rulings and patterns: plain types that every other package shares."""
