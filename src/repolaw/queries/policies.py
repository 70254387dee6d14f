"""A policy's files to a compiled program, through the cache."""

import json

from repolaw.solve.program import Program, from_json, slim, to_json
from repolaw.store.cache import Cache

PolicyFiles = dict[str, bytes]


def compile_whole(files: PolicyFiles) -> Program:
    """With each rule's conditions and examples, which judging does not need."""
    from repolaw.facts import registry
    from repolaw.policy import loader
    from repolaw.solve.compiler import compile_policy

    return compile_policy(loader.load(files, registry.built_in()))


def compile_cached(files: PolicyFiles, cache: Cache) -> Program:
    """A hit imports neither the YAML parser nor the compiler."""
    key = json.dumps({path: content.decode("latin-1") for path, content in files.items()}).encode()
    program: Program | None = cache.get("policy", key, object_hook=from_json)
    if program is None:
        program = compile_whole(files)
        if cache.enabled:
            cache.put("policy", to_json(slim(program)), key)
    return program
