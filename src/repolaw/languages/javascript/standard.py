"""The modules that come with Node.js."""

_BUILT_IN = frozenset(
    """assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
    events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
    string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib""".split()  # noqa: SIM905
)


def is_standard(package: str) -> bool:
    return package.startswith("node:") or package.partition("/")[0] in _BUILT_IN
