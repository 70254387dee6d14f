"""What repolaw knows of each language, behind the `Language` protocol of `language.py` and listed in `registry.py`."""
