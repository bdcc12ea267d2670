"""Answering one tab's requests from a saved game, and noting what the saved file lacks.

Requests are intercepted with Chromium's DevTools protocol. Playwright's own interception would let
a redirect go to the network, and a module must really be redirected if its relative imports are
to be found.
"""

import base64
import enum
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from yacht_sim.base.har import Response, digest_of_request
from yacht_sim.daily.browser.archive import Archive, Request
from yacht_sim.daily.browser.launching import playwright_api

_NO_CONTENT = 204
_NOT_MODIFIED = 304
_SCRIPT_TYPES = ("javascript", "html")


class Gap(enum.Enum):
    """Something that the page asked for, and that the saved file does not have in full."""

    CUT_SCRIPT = enum.auto()
    MISSING_SCRIPT = enum.auto()  # of the game's own site
    OTHER_REPLY = enum.auto()  # The file has a reply only to a similar request.


class OfflineSite:
    """Stands in for the network, for one tab that is about to open `url`.

    With `use_stand_ins`, a request that was not recorded gets the reply to a similar one.
    """

    def __init__(self, archive: Archive, url: str, *, use_stand_ins: bool) -> None:
        self.url = url
        self.gaps: set[Gap] = set()
        self.responses_served = 0
        self._archive = archive
        self._host = urlsplit(url).netloc
        self._use_stand_ins = use_stand_ins
        self._top_frame: str | None = None

    async def attach(self, devtools: Any) -> None:
        self._devtools = devtools
        devtools.on("Fetch.requestPaused", self._answer_if_still_wanted)
        await devtools.send("Fetch.enable")

    async def _answer_if_still_wanted(self, event: dict[str, Any]) -> None:
        # The page may have cancelled its request by now, or the tab may have been closed.
        with suppress(playwright_api().Error):
            await self._answer(event)

    async def _answer(self, event: dict[str, Any]) -> None:
        asked = event["request"]
        digest = digest_of_request(asked.get("postData"))
        request = Request(asked["method"], asked["url"], event["resourceType"], digest)
        self._top_frame = self._top_frame or event["frameId"]  # The page itself is asked for first.

        # We cannot play in a frame, and each advert would cost a process, so frames stay empty.
        saved = self._look_up(request) if event["frameId"] == self._top_frame else None
        if saved:
            self.responses_served += 1
            status = 200 if saved.status == _NOT_MODIFIED else saved.status
            await self._send(event, status, saved.headers, saved.body)
        elif request.kind == "Document" or request.method == "OPTIONS":
            # This keeps the browser on the same page, or lets it go on to a cross-site request.
            await self._send(event, _NO_CONTENT, {}, b"")
        else:
            failure = {"requestId": event["requestId"], "errorReason": "InternetDisconnected"}
            await self._devtools.send("Fetch.failRequest", failure)

    def _look_up(self, request: Request) -> Response | None:
        saved = self._archive.find_response(request)
        if saved:
            if not saved.is_whole and any(name in saved.content_type for name in _SCRIPT_TYPES):
                self.gaps.add(Gap.CUT_SCRIPT)
            return saved
        if request.kind == "Script" and urlsplit(request.url).netloc == self._host:
            self.gaps.add(Gap.MISSING_SCRIPT)
        stand_in = self._archive.find_stand_in(request)
        if stand_in and request.kind in ("Script", "Fetch", "XHR"):
            self.gaps.add(Gap.OTHER_REPLY)
            if self._use_stand_ins:
                return stand_in
        return None

    async def _send(
        self, event: dict[str, Any], status: int, headers: Mapping[str, str], body: bytes
    ) -> None:
        # The site's own permissions for cross-site requests were not kept, so all are allowed.
        asked = {name.lower(): value for name, value in event["request"]["headers"].items()}
        permissions = {
            "access-control-allow-origin": asked.get("origin", "*"),
            "access-control-allow-credentials": "true",
            "access-control-allow-headers": asked.get("access-control-request-headers", "*"),
        }
        await self._devtools.send(
            "Fetch.fulfillRequest",
            {
                "requestId": event["requestId"],
                "responseCode": status,
                "responsePhrase": "Saved",  # Chromium has no phrase of its own for some codes.
                "responseHeaders": [
                    {"name": name, "value": value.partition("\n")[0]}
                    for name, value in {**headers, **permissions}.items()
                ],
                "body": base64.b64encode(body).decode(),
            },
        )
