"""A policy's files to a compiled program, through the cache."""

import json
import os

from repolaw.solve.program import Program, from_json, slim, to_json
from repolaw.store.cache import Cache


def whole(files: dict[str, bytes]) -> Program:
    """With each rule's conditions and examples, which judging does not need."""
    from repolaw.policy import loader
    from repolaw.solve.compiler import compile_policy

    return compile_policy(loader.load(files))


def cached(files: dict[str, bytes], cache: Cache) -> Program:
    """A hit imports neither the YAML parser nor the compiler."""
    key = json.dumps([os.path.expanduser("~"), {path: data.decode("latin-1") for path, data in files.items()}]).encode()
    if (program := cache.get("policy", key, object_hook=from_json)) is None:
        program = whole(files)
        if cache.enabled:
            cache.put("policy", to_json(slim(program)), key)
    assert isinstance(program, Program)
    return program
