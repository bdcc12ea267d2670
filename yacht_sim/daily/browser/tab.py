"""One visit to a saved game: a fresh profile, a set clock, and the requests of `web/main.js`."""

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

from yacht_sim.base.scripts import bundled
from yacht_sim.daily.browser.archive import Archive
from yacht_sim.daily.browser.browser import Browser, PageLeftError

LONG_ENOUGH = 8000  # milliseconds on the page's clock, for any animation or notice to end

_WINDOW = {"width": 1100, "height": 1100}
_HEADERS = ("content-type", "x-nextjs", "x-matched-path")  # all that a page needs; never a cookie
_ASK = "async ([name, given]) => JSON.stringify((await yachtSim[name](...given)) ?? null)"
_MOST_ROUNDS = 8  # of loading that leads to more loading


class Tab:
    def __init__(
        self,
        browser: Browser,
        archive: Archive,
        url: str,
        moment: dt.datetime,
        names: Mapping[str, str],
    ) -> None:
        self._browser, self._archive = browser, archive
        self.lacks_scripts = False
        self.least_pause = 0.0  # real seconds, for work that the page does off its own clock
        self._served = 0
        browser.do(self._open(url, moment, names))

    def ask(self, request: str, *given: Any) -> Any:
        """If the page goes to another meanwhile, that one is asked. A press is not made twice."""
        for _ in range(_MOST_ROUNDS):
            with suppress(PageLeftError):
                return self._evaluate(request, given)
            self._browser.do(self._page.wait_for_load_state())
            if request == "press":
                return True
        return self._evaluate(request, given)

    def settle(self, span: float = LONG_ENOUGH, *, pause: float = 0, tray: str = "") -> float:
        """Let the page's time pass, after a `pause` of real seconds. Returns as `main.js` does."""
        rested = 0.0
        for _ in range(_MOST_ROUNDS):
            served = self._served
            time.sleep(max(pause, self.least_pause))
            rested = max(rested, self.ask("settle", span, tray))
            if served == self._served:
                break
            # What has loaded may need time of its own, but a short span must not be overshot.
            pause, span = 0.04, span * (span >= LONG_ENOUGH)
        return rested

    def picture(self, box: Sequence[float] | None = None) -> bytes:
        """A PNG of the window, or of a part of the page."""
        keys = ("x", "y", "width", "height")
        clip = {"clip": dict(zip(keys, box, strict=True), scale=1)} if box else {}
        shot = self._browser.do(self._devtools.send("Page.captureScreenshot", clip))
        return base64.b64decode(shot["data"])

    def close(self) -> None:
        self._browser.do(self._context.close())

    def _evaluate(self, request: str, given: Sequence[Any]) -> Any:
        return json.loads(self._browser.do(self._page.evaluate(_ASK, [request, given])))

    async def _open(self, url: str, moment: dt.datetime, names: Mapping[str, str]) -> None:
        self._context = await self._browser.new_context(viewport=_WINDOW, timezone_id=_zone(moment))
        settings = f"{int(moment.timestamp() * 1000)}, {json.dumps(dict(names))}"
        await self._context.add_init_script(f"(() => {{ {_script()}; install({settings}) }})()")
        await self._context.route("**/*", self._serve)
        self._page = await self._context.new_page()
        self._site = url.split("/")[2]
        self._devtools, _ = await asyncio.gather(
            self._context.new_cdp_session(self._page), self._page.goto(url, timeout=0)
        )

    async def _serve(self, route: Any) -> None:
        request = route.request
        found = self._archive.answer(request.method, request.url, request.is_navigation_request())
        if found:
            self._served += 1
            headers = {k: v for k, v in found.headers.items() if k.startswith(_HEADERS)}
            await route.fulfill(
                body=found.body, headers=headers | {"access-control-allow-origin": "*"}
            )
        elif request.is_navigation_request():
            await route.fulfill(status=204)  # which leaves the page as it was
        else:
            self.lacks_scripts |= request.resource_type == "script" and self._site in request.url
            await route.abort()


@functools.cache
def _script() -> str:
    return bundled(resources.files(__package__) / "web")


def _zone(moment: dt.datetime) -> str | None:
    """Its name or else its offset. With none, the browser has the system's zone."""
    return getattr(moment.tzinfo, "key", f"GMT{moment:%z}") if moment.tzinfo else None
