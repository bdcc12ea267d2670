"""Reading HAR files, in which a browser's developer tools save all that a page has fetched.

A HAR file is JSON, and `log.entries` in it lists each request with its response.
"""

import base64
import json
import re
from typing import Any, NamedTuple

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, is_file, read_bytes, to_path

MAX_BYTES = 200 * 2**20

_HAR_OPENING = re.compile(r'\s*\{\s*"log"\s*:')


class Response(NamedTuple):
    """One response, with the method and URL of the request that it answered."""

    method: str
    url: str  # without any #fragment
    status: int
    headers: dict[str, str]  # The names are in lower case, and `content-type` is always there.
    body: bytes

    @property
    def content_type(self) -> str:
        return self.headers["content-type"]


def is_har(path: Any) -> bool:
    """Return whether `path` names a HAR file.

    Browsers may add `.json` or `.txt` to the name, so the file's first bytes count too.
    """
    if not is_file(path):
        return False
    # Dropping all but ASCII, and the zero bytes of UTF-16, makes the encoding irrelevant.
    opening = read_bytes(path, 64).decode("ascii", "ignore").replace("\0", "")
    return to_path(path).suffix.lower() == ".har" or bool(_HAR_OPENING.match(opening))


def read_har(path: PathLike) -> list[Response]:
    """Return a file's responses in order. The requests' headers and cookies are not read."""
    if to_path(path).stat().st_size > MAX_BYTES:
        raise YachtError(
            f"{path} is over the limit of {MAX_BYTES // 2**20} MB. Save it again, with only the "
            "game open."
        )
    data = read_bytes(path)
    try:
        return [_read_entry(entry) for entry in json.loads(data)["log"]["entries"]]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise YachtError(f"{path}: this is not a whole HAR file. Export it again.") from None


def _read_entry(entry: dict[str, Any]) -> Response:
    """Read one entry of the log, in which almost any field may be missing or null."""
    request = entry.get("request") or {}
    response = entry.get("response") or {}
    content = response.get("content") or {}
    headers = {
        header["name"].lower(): str(header["value"]) for header in response.get("headers") or ()
    }
    content_type = headers.get("content-type") or content.get("mimeType") or ""

    text = content.get("text") or ""
    body = _decode_base64(text) if content.get("encoding") == "base64" else None
    if body is None:
        # The browser has already decoded this text, so the charset that it was sent in is void.
        body = text.encode(errors="replace")
        content_type = f"{content_type.partition(';')[0]}; charset=utf-8"

    return Response(
        method=request.get("method", "GET"),
        url=str(request.get("url", "")).partition("#")[0],
        status=int(response.get("status") or 0),
        headers=headers | {"content-type": content_type},
        body=body,
    )


def _decode_base64(text: str) -> bytes | None:
    """Return None if `text` is not base64, since Firefox labels some plain text as that."""
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        return None
