"""Reading and writing HAR files, in which a browser saves all that a page has fetched.

A HAR file is JSON, and `log.entries` in it lists each request with its response. Playwright can
also keep the bodies in files of their own, either beside the JSON or zipped together with it.
"""

import base64
import codecs
import hashlib
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeAlias

from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import PathLike, is_file, read_bytes, to_path
from yacht_sim.base.version import __version__

MAX_BYTES = 200 * 2**20

_HAR_OPENING = re.compile(r'\s*\{\s*"log"\s*:')
_ZIP_OPENING = b"PK\x03\x04"
_TEXT_TYPE = re.compile("text|json|javascript|xml")
# A page needs no response headers but those that start like this. Cookies are never among them.
_NEEDED_HEADERS = ("content-type", "location", "x-nextjs", "x-matched-path")
_BYTE_ORDER_MARK_LENGTH = 3
# Windows-1252 as browsers read it. Python's codec refuses five bytes, which they leave unchanged.
_BROWSER_1252 = codecs.charmap_build(
    "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
)
# What reading a file with the wrong structure, or a damaged zip, can raise.
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RuntimeError,
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
)

_ReadBody: TypeAlias = Callable[[str], bytes]  # given the name of a body's own file


class Response(NamedTuple):
    """One response, with as much of its request as is needed to match it again."""

    method: str
    url: str  # without any #fragment
    status: int
    headers: dict[str, str]  # The names are in lower case, and `content-type` is always there.
    body: bytes
    request_digest: str = ""  # of the request's body, which is not kept since it may be private
    is_top_level: bool = True  # False if it is known to be for a frame, or for a script's request
    is_whole: bool = True  # False if the browser saved less of the body than it received

    @property
    def content_type(self) -> str:
        return self.headers["content-type"]


class Har(NamedTuple):
    responses: list[Response]  # in the order requested
    notes: dict[str, Any]  # what `har_text` was given to keep; empty in a browser's own file


def is_har(path: Any) -> bool:
    """Return whether `path` names a HAR file, plain or zipped.

    Browsers may add `.json` or `.txt` to the name, so the file's first bytes count too.
    """
    if not is_file(path):
        return False
    opening = read_bytes(path, 64)
    if opening.startswith(_ZIP_OPENING):
        return ".har" in to_path(path).name.lower() or _zip_holds_har(path)
    # Dropping all but ASCII, and the zero bytes of UTF-16, makes the encoding irrelevant.
    text = opening.decode("ascii", "ignore").replace("\0", "")
    return to_path(path).suffix.lower() == ".har" or bool(_HAR_OPENING.match(text))


def read_har(path: PathLike) -> Har:
    """Read a HAR file. No cookie in it is read."""
    file = to_path(path)
    try:
        if read_bytes(path, len(_ZIP_OPENING)) == _ZIP_OPENING:
            with zipfile.ZipFile(file) as zipped:
                _check_size(path, sum(member.file_size for member in zipped.infolist()))
                return _read_log(zipped.read(_har_names(zipped)[0]), zipped.read)
        _check_size(path, file.stat().st_size)
        return _read_log(read_bytes(path), lambda name: _read_body_beside(file, name))
    except YachtError:  # This is a ValueError too, but it already has a better message.
        raise
    except _DAMAGE:
        raise YachtError(f"{path}: this is not a whole HAR file. Export it again.") from None


def har_text(responses: Iterable[Response], notes: dict[str, Any]) -> str:
    """Return the JSON of a HAR file that holds nothing but these responses and `notes`."""
    log = {
        "version": "1.2",
        "creator": {"name": "yacht_sim", "version": __version__},
        "_yachtSim": notes,
        "entries": [_write_entry(response) for response in responses],
    }
    return json.dumps({"log": log}, indent=1)


def digest_of_request(body: str | None) -> str:
    return hashlib.sha256(body.encode(errors="replace")).hexdigest() if body else ""


def needed_headers(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return the response headers that a page needs in order to work, by lower-case name."""
    lowered = {name.lower(): str(value) for name, value in headers}
    needed = {name: value for name, value in lowered.items() if name.startswith(_NEEDED_HEADERS)}
    return {"content-type": ""} | needed


def with_text_restored(response: Response) -> Response:
    """Undo what a browser does to text before it hands over a response's body.

    It decodes the text, and we get that as UTF-8, whichever charset it was sent in. If the server
    named none, the browser may have taken UTF-8 for Windows-1252, which garbles Korean.
    """
    media_type, _, parameters = response.content_type.partition(";")
    if media_type and not _TEXT_TYPE.search(media_type):
        return response
    try:
        text = response.body.decode()
    except UnicodeDecodeError:  # so these are the server's own bytes
        return response
    if "charset" not in parameters.lower():
        with suppress(UnicodeError):  # Text that was not garbled does not survive this.
            text = codecs.charmap_encode(text, "strict", _BROWSER_1252)[0].decode()
    headers = response.headers | {"content-type": f"{media_type}; charset=utf-8"}
    return response._replace(headers=headers, body=text.encode())


def _har_names(zipped: zipfile.ZipFile) -> list[str]:
    # macOS adds a hidden twin of each file to a zip.
    names = [name for name in zipped.namelist() if not name.startswith("__MACOSX/")]
    return [name for name in names if name.lower().endswith(".har")]


def _zip_holds_har(path: PathLike) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(to_path(path)) as zipped:
        return bool(_har_names(zipped))
    return False


def _check_size(path: PathLike, size: int) -> None:
    if size > MAX_BYTES:
        raise YachtError(
            f"{path} is over the limit of {MAX_BYTES // 2**20} MB. Save it again, with only the "
            "game open."
        )


def _read_body_beside(har: Path, name: str) -> bytes:
    # Only the last part of the name counts, so that a HAR file cannot have other folders read.
    file = har.parent / PurePosixPath(name.replace("\\", "/")).name
    if not is_file(file):
        raise YachtError(
            f"{har} keeps its pages and scripts in separate files, and {file.name} is not beside "
            "it. Put them in one folder, or give the zip that holds them all."
        )
    _check_size(file, file.stat().st_size)
    return read_bytes(file)


def _read_log(data: bytes, read_body: _ReadBody) -> Har:
    log = json.loads(data)["log"]
    # Playwright names each request's tab and frame. A tab's first request is for its top frame.
    top_frames: dict[object, object] = {}
    responses = []
    for entry in log["entries"]:
        top_frame = top_frames.setdefault(entry.get("pageref"), entry.get("_frameref"))
        is_top_level = entry.get("_frameref") == top_frame and _may_be_top_level(entry)
        responses.append(_read_entry(entry, read_body)._replace(is_top_level=is_top_level))
    return Har(responses, dict(log.get("_yachtSim", {})))


def _may_be_top_level(entry: dict[str, Any]) -> bool:
    for header in (entry.get("request") or {}).get("headers") or ():
        if header["name"].lower() == "sec-fetch-dest":
            return bool(header["value"] == "document")
    return entry.get("_resourceType") in ("document", None)


def _read_entry(entry: dict[str, Any], read_body: _ReadBody) -> Response:
    """Read one entry of the log, in which almost any field may be missing or null."""
    request = entry.get("request") or {}
    answer = entry.get("response") or {}
    content = answer.get("content") or {}
    headers = needed_headers(
        (header["name"], header["value"]) for header in answer.get("headers") or ()
    )
    headers["content-type"] = headers["content-type"] or content.get("mimeType") or ""
    if answer.get("redirectURL"):
        headers.setdefault("location", str(answer["redirectURL"]))

    body = _read_content(content, read_body)
    sent = request.get("postData") or {}
    sent_text = _read_content(sent, read_body).decode(errors="replace")
    response = Response(
        method=request.get("method", "GET"),
        url=str(request.get("url", "")).partition("#")[0],
        status=int(answer.get("status") or 0),
        headers=headers,
        body=body,
        request_digest=str(sent.get("_sha256") or digest_of_request(sent_text)),
        is_whole=len(body) + _BYTE_ORDER_MARK_LENGTH >= int(content.get("size") or 0),
    )
    return with_text_restored(response)


def _read_content(content: dict[str, Any], read_body: _ReadBody) -> bytes:
    if content.get("_file"):
        return read_body(content["_file"])
    text: str = content.get("text") or ""
    if content.get("encoding") == "base64":
        with suppress(ValueError):  # Firefox labels some plain text as base64.
            return base64.b64decode("".join(text.split()), validate=True)
    return text.encode(errors="replace")


def _write_entry(response: Response) -> dict[str, Any]:
    request: dict[str, Any] = {"method": response.method, "url": response.url}
    if response.request_digest:
        request["postData"] = {"_sha256": response.request_digest}
    content = {
        # A size that is larger than the body says that the body was cut short.
        "size": len(response.body) if response.is_whole else MAX_BYTES,
        "encoding": "base64",
        "text": base64.b64encode(response.body).decode(),
    }
    headers = [{"name": name, "value": value} for name, value in response.headers.items()]
    return {
        "_resourceType": "document" if response.is_top_level else "other",
        "request": request,
        "response": {"status": response.status, "headers": headers, "content": content},
    }
