"""The first five minutes: `init`, the translations of other tools' settings, and `baseline`."""
