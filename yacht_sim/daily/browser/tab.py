"""A browser tab with a saved game open in it, and the link to our scripts inside its page.

Each tab has a fresh profile, so the game remembers nothing of earlier runs. Its requests are
answered by an `OfflineSite`, from the responses that the user saved from the real site. The
scripts in `web/` are loaded before the game's own. They replace the page's clock with one that
starts at a chosen moment and moves only when we advance it.
"""

import asyncio
import base64
import datetime as dt
import functools
import json
import time
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from importlib import resources
from typing import Any, NamedTuple

from yacht_sim.base.progress import raise_if_cancelled
from yacht_sim.base.scripts import bundle_scripts
from yacht_sim.daily.browser.browser import Browser, PageNavigatedError
from yacht_sim.daily.browser.offline_site import OfflineSite

FULL_WAIT_MS = 8000  # enough time on the page's clock for any animation or notice to end

_VIEWPORT = {"width": 1100, "height": 1100}
_MAX_LOADING_ROUNDS = 8  # Loading one thing can make the page load another.
_PAUSE_AFTER_LOADING = 0.04  # real seconds


class Pace(NamedTuple):
    """How much real time a page is given, in seconds."""

    max_wait: float  # for each answer, after which the page counts as stalled
    min_pause: float  # each time before the page's clock is advanced


class Tab:
    """Starts at once to open the site's page, with the page's clock set to `moment`.

    `names` holds the text or CSS selector by which the user pointed out parts of the page, by role.
    """

    def __init__(
        self,
        browser: Browser,
        site: OfflineSite,
        moment: dt.datetime,
        names: Mapping[str, str],
        pace: Pace,
    ) -> None:
        self.site = site
        self._browser = browser
        self._pace = pace
        self._profile: Any = None
        self._starting = browser.submit(self._start(moment, names))

    def wait_until_open(self) -> None:
        # A busy machine can take long to start a browser, which says nothing about the game. So
        # that has only Playwright's own time limit, of three minutes.
        self._browser.wait_for(self._starting, None)
        self._run(asyncio.wait_for(self._loading, None))

    def call(self, command: str, *arguments: Any) -> Any:
        """Run one of the commands of `web/main.js` in the page, and return its result.

        If the page navigates meanwhile, the command is run again in the new page.
        """
        for _ in range(_MAX_LOADING_ROUNDS):
            with suppress(PageNavigatedError):
                return self._call_once(command, arguments)
            self._run(self._page.wait_for_load_state())
        return self._call_once(command, arguments)

    def move(self, command: str, *arguments: Any) -> tuple[Any, bool]:
        """Run a command that presses something, and so must not be run twice.

        Return its result, and whether that is up to date. It is not if the page needs real time,
        as it does to load something. If the page navigated, the result is None.
        """
        served_before = self.site.responses_served
        try:
            result = self._call_once(command, arguments)
        except PageNavigatedError:
            self._run(self._page.wait_for_load_state())
            return None, False
        return result, self.site.responses_served == served_before and not self._pace.min_pause

    def advance_clock(
        self, milliseconds: float = FULL_WAIT_MS, *, pause: float = 0, dice_key: str = ""
    ) -> float:
        """Let up to `milliseconds` pass on the page's clock, stopping early if the page goes quiet.

        First wait `pause` real seconds, for work that does not follow the page's clock, such as
        loading. Return how many milliseconds the dice named by `dice_key` took to come to rest.
        """
        time_to_rest = 0.0
        for _ in range(_MAX_LOADING_ROUNDS):
            served_before = self.site.responses_served
            time.sleep(max(pause, self._pace.min_pause))
            time_to_rest = max(time_to_rest, self.call("advanceClock", milliseconds, dice_key))
            if self.site.responses_served == served_before:
                break
            # The page loaded something, which may need time of its own. But a caller that asked
            # for a short wait wants to see a brief state, so that wait must not be made longer.
            pause = _PAUSE_AFTER_LOADING
            if milliseconds < FULL_WAIT_MS:
                milliseconds = 0
        return time_to_rest

    def screenshot(self, box: tuple[float, float, float, float] | None = None) -> bytes:
        """Return a PNG of the window, or of the part of the page at (x, y, width, height)."""
        options: dict[str, Any] = {"optimizeForSpeed": True}
        if box:
            x, y, width, height = box
            options["clip"] = {"x": x, "y": y, "width": width, "height": height, "scale": 1}
        result = self._run(self._devtools.send("Page.captureScreenshot", options))
        return base64.b64decode(result["data"])

    def close(self) -> None:
        if self._profile:
            self._browser.submit(self._profile.close())  # A page that hangs is slow to close.

    def _run(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        return self._browser.run(coroutine, self._pace.max_wait)

    def _call_once(self, command: str, arguments: Sequence[Any]) -> Any:
        raise_if_cancelled()
        # JSON text is much quicker for Playwright to pass than an object is.
        script = f"yachtSim.run({json.dumps(command)}, {json.dumps(arguments)})"
        return json.loads(self._run(self._page.evaluate(script)))

    async def _start(self, moment: dt.datetime, names: Mapping[str, str]) -> None:
        self._profile = await self._browser.new_profile(
            viewport=_VIEWPORT, timezone_id=_timezone_id(moment), bypass_csp=True
        )
        await self._profile.add_init_script(_init_script(moment, names))
        self._page = await self._profile.new_page()
        self._devtools = await self._profile.new_cdp_session(self._page)
        await self.site.attach(self._devtools)
        self._loading = asyncio.ensure_future(self._page.goto(self.site.url, timeout=0))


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
