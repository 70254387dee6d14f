"""A policy's files to a compiled program, through the cache."""

from repolaw.model.values import digest
from repolaw.solve.program import Program, from_json, to_json
from repolaw.store.cache import Cache

PolicyFiles = dict[str, bytes]

_held: dict[str, Program] = {}


def compile_whole(files: PolicyFiles) -> Program:
    """With each rule's conditions and examples, which judging does not need."""
    from repolaw.facts import registry
    from repolaw.policy import loader
    from repolaw.solve.compiler import compile_policy

    return compile_policy(loader.load(files, registry.built_in()), _key(files))


def compile_cached(files: PolicyFiles, cache: Cache) -> Program:
    """A hit imports neither the YAML parser nor the compiler."""
    key = _key(files)
    if key in _held:
        return _held[key]
    if fields := cache.get("policy", key.encode()):
        return from_json(fields, key)
    program = compile_whole(files)
    if cache.enabled:
        cache.put("policy", to_json(program), key.encode())
    return program


def hold(program: Program) -> None:
    """Keep a program in this process, in place of any other, for the children that it forks."""
    _held.clear()
    _held[program.key] = program


def _key(files: PolicyFiles) -> str:
    return digest(ascii(sorted(files.items())).encode())
