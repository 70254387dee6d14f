"""A forge's API on loopback, and the recipes that the manual gives for it."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import yaml
from conftest import TOP

PAGE = 2  # so that nearly every list has several pages


def recipe_texts():
    """By the name of the file that each goes into."""
    page = (TOP / "docs" / "ci.md").read_text()
    return dict(re.findall(r"(?ms)^```yaml\n# (\S+)\n(.*?)^```$", page))


def recipe(name):
    return yaml.load(recipe_texts()[name], yaml.BaseLoader)


class Refusal(Exception):
    def __init__(self, code):
        self.code = code


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(None)

    def do_POST(self):
        self._answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def _answer(self, body):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        code, has_more = 200, False
        try:
            answer, has_more = _page(self.server.forge.answer(url.path, query, self.headers, body), query)
        except Refusal as refusal:
            code, answer = refusal.code, {"message": "refused"}
        self.send_response(code)
        if has_more:
            self.send_header("Link", '<next>; rel="next"')
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


def _page(answer, query):
    """A list, or an object that wraps nothing but one, comes a page at a time."""
    end = int(query.get("page", 1)) * PAGE
    if isinstance(answer, list):
        return answer[end - PAGE : end], len(answer) > end
    if "total_count" in answer:
        [key] = set(answer) - {"total_count"}
        return answer | {key: answer[key][end - PAGE : end]}, len(answer[key]) > end
    return answer, False


@contextmanager
def serving(forge):
    """Gives the address. `forge.answer` takes the path, the query, the headers and the body."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.forge = forge
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()
