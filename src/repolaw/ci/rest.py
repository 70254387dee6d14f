"""A forge's REST API."""

import json
import time
from collections.abc import Mapping
from email.message import Message
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from repolaw.model import limits
from repolaw.model.errors import RepolawError

_PAUSES = (1, 4)  # in seconds, before each further try
_REFUSALS = (401, 403, 404)  # a forge also says "not found" of what a token may not see


class ApiError(RepolawError):
    """The API gave no usable answer."""


class RefusedError(ApiError):
    """The token does not allow it."""


def segment(name: str) -> str:
    return quote(name, safe="")


class Api:
    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self.url = url.rstrip("/")
        self._headers = headers

    def get(self, path: str) -> dict[str, Any]:
        answer, _ = self._call(path)
        if not isinstance(answer, dict):
            raise ApiError(f"{self.url}/{path} did not answer with an object")
        return answer

    def pages(self, path: str, key: str = "") -> list[dict[str, Any]]:
        """Every record of a list. `key` is for an answer that wraps the list in an object."""
        records = []
        joint = "&" if "?" in path else "?"
        for page in range(1, limits.API_PAGES + 1):
            answer, headers = self._call(f"{path}{joint}per_page=100&page={page}")
            if key and isinstance(answer, dict):
                answer = answer.get(key)
            if not isinstance(answer, list) or not all(isinstance(record, dict) for record in answer):
                raise ApiError(f"{self.url}/{path} did not answer with a list")
            records += answer
            if 'rel="next"' not in headers.get("Link", "") and not headers.get("X-Next-Page"):
                return records
        raise ApiError(f"{self.url}/{path} has more than {limits.API_PAGES} pages")

    def allows(self, path: str) -> bool:
        try:
            self._call(path)
        except RefusedError:
            return False
        return True

    def post(self, path: str, body: Mapping[str, str]) -> None:
        self._call(path, json.dumps(body).encode())

    def _call(self, path: str, body: bytes | None = None) -> tuple[Any, Message]:
        for seconds in _PAUSES:
            try:
                return self._call_once(path, body)
            except RefusedError:
                raise
            except ApiError:
                time.sleep(seconds)
        return self._call_once(path, body)

    def _call_once(self, path: str, body: bytes | None) -> tuple[Any, Message]:
        url = f"{self.url}/{path}"
        try:
            request = Request(url, body, {"User-Agent": "repolaw", "Content-Type": "application/json"})
            for name, value in self._headers.items():
                request.add_unredirected_header(name, value.strip())  # a redirect must not take the token elsewhere
            with urlopen(request, timeout=limits.API_SECONDS) as response:
                return json.load(response), response.headers
        except HTTPError as error:
            kind = RefusedError if error.code in _REFUSALS else ApiError
            with error:
                raise kind(f"{url} answered {error.code} {error.reason}{_explanation(error)}") from None
        except (OSError, HTTPException) as error:
            raise ApiError(f"{url} gave no answer: {error}") from None
        except ValueError:  # its text may quote a header
            raise ApiError(f"{url} gave no JSON, or the address or the token is malformed") from None


def _explanation(error: HTTPError) -> str:
    try:
        return f": {json.load(error)['message']}"
    except (ValueError, LookupError, TypeError, OSError):
        return ""
