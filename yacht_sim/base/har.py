"""HAR files: what a browser fetched while a page was open."""

import base64
import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, is_file, read_bytes, to_path

MAX_BYTES = 200 * 2**20

_OPENING = re.compile(r'\s*\{\s*"log"\s*:')


class Response(NamedTuple):
    method: str
    url: str
    status: int
    headers: dict[str, str]  # by names in lower case
    body: bytes

    @property
    def kind(self) -> str:
        return self.headers["content-type"]


def is_har(path: Any) -> bool:
    """By its name or, since browsers may add `.json` or `.txt`, by how it opens."""
    if not is_file(path):
        return False
    opening = read_bytes(path, 64).decode("ascii", "ignore").replace("\0", "")
    return to_path(path).suffix.lower() == ".har" or bool(_OPENING.match(opening))


def read_har(path: PathLike) -> list[Response]:
    """Its responses in order. What was sent, cookies included, is not read."""
    if to_path(path).stat().st_size > MAX_BYTES:
        raise YachtError(
            f"{path} is over the limit of {MAX_BYTES >> 20} MB. Save it again, with only the game "
            "open."
        )
    data = read_bytes(path)
    try:
        return [_response(entry) for entry in json.loads(data)["log"]["entries"]]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise YachtError(f"{path}: this is not a whole HAR file. Export it again.") from None


def _response(entry: dict[str, Any]) -> Response:
    request, response = entry.get("request") or {}, entry.get("response") or {}
    content = response.get("content") or {}
    headers = {one["name"].lower(): str(one["value"]) for one in response.get("headers") or ()}
    kind = headers.get("content-type") or content.get("mimeType") or ""
    text, body = content.get("text") or "", None
    if content.get("encoding") == "base64":
        with suppress(ValueError):  # Firefox says so of plain text too
            body = base64.b64decode("".join(text.split()), validate=True)
    if body is None:  # the browser has decoded it, whatever it was sent as
        kind, body = f"{kind.partition(';')[0]}; charset=utf-8", text.encode(errors="replace")
    url, status = str(request.get("url", "")).partition("#")[0], int(response.get("status") or 0)
    return Response(
        request.get("method", "GET"), url, status, headers | {"content-type": kind}, body
    )
