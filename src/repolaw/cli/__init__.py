"""The command line: it reads arguments, calls the API and prints. `main` is where every command starts.

A hook call that the server answers never gets past this file, so it imports next to nothing.
"""

import os
import sys

from repolaw.hosts import FOR_THE_USER, HOSTS
from repolaw.server import client


def main() -> None:
    folder = "."
    words = sys.argv[1:]
    if words[:1] == ["-C"] and len(words) > 1:
        _, folder, *words = words

    attempt = None
    is_hook = len(words) > 1 and words[0] == "hook" and words[1] in HOSTS and words[2:] in ([], ["--user"])
    if is_hook and not sys.platform.startswith("win"):
        if "--user" in words:
            os.environ[FOR_THE_USER] = "1"
        attempt = client.hand_over(words[1], folder)

    from repolaw.cli.start import start

    start(folder, words, attempt)
