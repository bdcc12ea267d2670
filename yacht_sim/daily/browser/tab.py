"""A browser tab with a saved game open in it, and the link to our scripts inside its page.

Each tab has a fresh profile, so the game remembers nothing of earlier runs. Its requests are
answered from the archive, which holds the responses that the user saved from the real site. The
scripts in `web/` are loaded before the game's own. They replace the page's clock with one that
starts at a chosen moment and moves only when we advance it.
"""

import asyncio
import base64
import datetime as dt
import functools
import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import resources
from typing import Any

from yacht_sim.base.scripts import bundle_scripts
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.browser import Browser, PageNavigatedError

FULL_WAIT_MS = 8000  # enough time on the page's clock for any animation or notice to end

_VIEWPORT = {"width": 1100, "height": 1100}
# A page needs no saved headers but those that start like this. Cookies are never passed on.
_SERVED_HEADERS = ("content-type", "x-nextjs", "x-matched-path")
_NO_CONTENT = 204
_CALL_SCRIPT = "async ([name, args]) => JSON.stringify((await yachtSim[name](...args)) ?? null)"
_MAX_LOADING_ROUNDS = 8  # Loading one thing can make the page load another.
_PAUSE_AFTER_LOADING = 0.04  # real seconds


class Tab:
    """Opens `url` with the page's clock set to `moment`.

    `names` holds the text or CSS selector by which the user pointed out parts of the page, by role.
    """

    def __init__(
        self,
        browser: Browser,
        archive: Archive,
        url: str,
        moment: dt.datetime,
        names: Mapping[str, str],
    ) -> None:
        self.lacks_scripts = False  # whether the page asked its site for an unsaved script
        self.min_pause = 0.0  # real seconds to wait each time before the clock is advanced
        self._browser = browser
        self._archive = archive
        self._host = url.split("/")[2]
        self._responses_served = 0
        browser.run(self._open(url, moment, names))

    def call(self, command: str, *arguments: Any) -> Any:
        """Run one of the commands of `web/main.js` in the page, and return its result.

        If the page navigates meanwhile, the command is run again in the new page. A press is the
        exception: it caused the navigation, so it counts as done.
        """
        for _ in range(_MAX_LOADING_ROUNDS):
            with suppress(PageNavigatedError):
                return self._call_once(command, arguments)
            self._browser.run(self._page.wait_for_load_state())
            if command == "pressControl":
                return True
        return self._call_once(command, arguments)

    def advance_clock(
        self, milliseconds: float = FULL_WAIT_MS, *, pause: float = 0, dice_key: str = ""
    ) -> float:
        """Let up to `milliseconds` pass on the page's clock, stopping early if the page goes quiet.

        First wait `pause` real seconds, for work that does not follow the page's clock, such as
        loading. Return how many milliseconds the dice named by `dice_key` took to come to rest.
        """
        time_to_rest = 0.0
        for _ in range(_MAX_LOADING_ROUNDS):
            served_before = self._responses_served
            time.sleep(max(pause, self.min_pause))
            time_to_rest = max(time_to_rest, self.call("advanceClock", milliseconds, dice_key))
            if self._responses_served == served_before:
                break
            # The page loaded something, which may need time of its own. But a caller that asked
            # for a short wait wants to see a brief state, so that wait must not be made longer.
            pause = _PAUSE_AFTER_LOADING
            if milliseconds < FULL_WAIT_MS:
                milliseconds = 0
        return time_to_rest

    def screenshot(self, box: tuple[float, float, float, float] | None = None) -> bytes:
        """Return a PNG of the window, or of the part of the page at (x, y, width, height)."""
        options = {}
        if box:
            x, y, width, height = box
            options["clip"] = {"x": x, "y": y, "width": width, "height": height, "scale": 1}
        result = self._browser.run(self._devtools.send("Page.captureScreenshot", options))
        return base64.b64decode(result["data"])

    def close(self) -> None:
        self._browser.run(self._context.close())

    def _call_once(self, command: str, arguments: Sequence[Any]) -> Any:
        result = self._browser.run(self._page.evaluate(_CALL_SCRIPT, [command, arguments]))
        return json.loads(result)

    async def _open(self, url: str, moment: dt.datetime, names: Mapping[str, str]) -> None:
        self._context = await self._browser.new_context(
            viewport=_VIEWPORT, timezone_id=_timezone_id(moment)
        )
        await self._context.add_init_script(_init_script(moment, names))
        await self._context.route("**/*", self._answer_request)
        self._page = await self._context.new_page()
        self._devtools, _ = await asyncio.gather(
            self._context.new_cdp_session(self._page), self._page.goto(url, timeout=0)
        )

    async def _answer_request(self, route: Any) -> None:
        request = route.request
        is_navigation = request.is_navigation_request()
        saved = self._archive.find_response(request.method, request.url, wants_page=is_navigation)
        if saved:
            self._responses_served += 1
            headers = {
                name: value
                for name, value in saved.headers.items()
                if name.startswith(_SERVED_HEADERS)
            }
            headers["access-control-allow-origin"] = "*"
            await route.fulfill(body=saved.body, headers=headers)
        elif is_navigation:
            await route.fulfill(status=_NO_CONTENT)  # The browser then stays on the same page.
        else:
            if request.resource_type == "script" and self._host in request.url:
                self.lacks_scripts = True
            await route.abort()


def _init_script(moment: dt.datetime, names: Mapping[str, str]) -> str:
    """Return our scripts and a call of `install`, in a function that hides them from the game."""
    start_ms = int(moment.timestamp() * 1000)
    return f"(() => {{ {_web_scripts()}; install({start_ms}, {json.dumps(dict(names))}) }})()"


@functools.cache
def _web_scripts() -> str:
    return bundle_scripts(resources.files(__package__) / "web")


def _timezone_id(moment: dt.datetime) -> str | None:
    """Return the name of a moment's time zone, or else its offset. None means the system's zone."""
    if not moment.tzinfo:
        return None
    return getattr(moment.tzinfo, "key", f"GMT{moment:%z}")
