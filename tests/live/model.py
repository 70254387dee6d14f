"""A model that makes the tool calls of a script, in the streaming form of each vendor's API."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

TASK = "Follow the main script."
DELEGATED = "Follow the delegated script."


class Use(NamedTuple):
    tool: str
    arguments: object  # a function is given the request, and returns them


def anthropic(use, id):
    opened, piece, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Finished."}, "end_turn"
    if use:
        opened = {"type": "tool_use", "id": f"toolu_{id}", "name": use.tool, "input": {}}
        piece, reason = {"type": "input_json_delta", "partial_json": json.dumps(use.arguments)}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    yield {"type": "message_start", "message": {"id": id, "role": "assistant", "content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": opened}
    yield {"type": "content_block_delta", "index": 0, "delta": piece}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def responses(use, id):
    if not use:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Finished."}]}
    elif use.tool == "apply_patch":
        item = {"type": "custom_tool_call", "name": use.tool, "input": use.arguments}
    elif use.tool == "tool_search":
        item = {"type": "tool_search_call", "execution": "client", "arguments": use.arguments}
    else:
        namespace, _, name = use.tool.rpartition(".")
        item = {"type": "function_call", "name": name, "namespace": namespace or None}
        item["arguments"] = json.dumps(use.arguments)
    yield {"type": "response.output_item.done", "item": item | {"call_id": id}}
    yield {"type": "response.completed", "response": {"id": id}}


def generate_content(use, id):
    part = {"functionCall": {"name": use.tool, "args": use.arguments}} if use else {"text": "Finished."}
    yield {"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}]}


def chat_completions(use, id):
    delta, reason = {"content": "Finished."}, "stop"
    if use:
        function = {"name": use.tool, "arguments": json.dumps(use.arguments)}
        delta, reason = {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}, "tool_calls"
    yield {"id": id, "choices": [{"index": 0, "delta": delta | {"role": "assistant"}}]}
    yield {"id": id, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}


class Model:
    def __init__(self, dialect, main, delegated):
        self.dialect = dialect
        self.scripts = {TASK: list(main), DELEGATED: list(delegated)}
        self.heard = {TASK: [], DELEGATED: []}

    def answer(self, request):
        use = None
        if '"tools"' in request:  # the others ask for a title or a summary
            who = TASK if TASK in request else DELEGATED
            self.heard[who].append(request)
            use = self.scripts[who].pop(0) if self.scripts[who] else None
        if use and callable(use.arguments):
            use = use._replace(arguments=use.arguments(request))
        for event in self.dialect(use, f"call{sum(map(len, self.heard.values()))}"):
            if "type" in event:
                yield f"event: {event['type']}\n"
            yield f"data: {json.dumps(event)}\n\n"
        if self.dialect is chat_completions:
            yield "data: [DONE]\n\n"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if "stream" not in self.path and not re.search(r'"stream":\s*true', request):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(self.server.model.answer(request)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(model):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.model = model
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
