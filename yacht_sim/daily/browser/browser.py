"""A Chromium that is driven through Playwright. Unless it is told otherwise, it has no network.

yacht_sim plays a saved copy of the game in it, to see a day's dice. Playwright runs in an event
loop on a thread of its own, and `Browser.run` waits for it. This has four benefits: it works inside
a notebook, which has its own event loop; Ctrl-C interrupts the caller in a plain wait; we can give
up on a page that hangs; and several threads can each play in a tab of the one browser.
"""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from yacht_sim.base.errors import SavedGameError
from yacht_sim.daily.browser.launching import launch_chromium, playwright_api

Result = TypeVar("Result")

_SECONDS_TO_STOP = 60

# A tab's requests are intercepted, and answered from the saved game. Some traffic avoids that, such
# as a WebSocket or a preconnect. These flags send it to a proxy whose name never resolves, so it is
# never sent.
_OFFLINE_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://nowhere.invalid:9",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
_UNUSED_FEATURES = (
    # Each new profile would start processes for an address bar that nobody sees, which is a third
    # of the browser's work.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's own, so it repeats the features there that affect a page.
    "AimEnabled",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "DestroyProfileOnBrowserClose",
)
# These flags make a browser that nobody looks at cheaper to start and to run.
LEAN_FLAGS = ("--disable-gpu", f"--disable-features={','.join(_UNUSED_FEATURES)}")


class BrowserStalledError(SavedGameError):
    """The browser gave no answer in time, or it crashed. Another try may work."""


class PageNavigatedError(SavedGameError):
    """The page reloaded, or went to another address, while a script of ours was running in it."""


class Browser:
    """A Chromium that starts when it is first used, and starts again if used after `close`.

    With `for_recording` it has a window, and reaches the network like any browser.
    """

    def __init__(self, *, for_recording: bool = False) -> None:
        self._for_recording = for_recording
        self._lock = threading.RLock()
        self._loop: asyncio.AbstractEventLoop | None = None
        # Each of these is done once the program has started.
        self._playwright: asyncio.Future[Any] | None = None
        self._chromium: asyncio.Future[Any] | None = None

    async def new_profile(self, **settings: Any) -> Any:
        """Return a fresh browser profile that stores nothing, launching Chromium if need be."""
        if self._chromium is None or _has_failed(self._chromium):
            self._chromium = asyncio.ensure_future(self._launch())
        # Other tabs may be waiting for the same launch, so it is shielded from being cancelled.
        chromium = await asyncio.shield(self._chromium)
        # A service worker could answer requests from a cache, unseen by us.
        return await chromium.new_context(
            service_workers="block", accept_downloads=False, **settings
        )

    def submit(self, coroutine: Coroutine[Any, Any, Result]) -> Future[Result]:
        """Start a coroutine on the browser's thread, without waiting for it."""
        with self._lock:
            if self._loop is None:
                self._loop = _start_event_loop()
            return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def run(self, coroutine: Coroutine[Any, Any, Result], max_seconds: float | None) -> Result:
        return self.wait_for(self.submit(coroutine), max_seconds)

    def wait_for(self, future: Future[Result], max_seconds: float | None) -> Result:
        """Return a result. A timeout or an error of Playwright's is a `SavedGameError`."""
        try:
            return future.result(max_seconds)
        except TimeoutError:
            raise BrowserStalledError(f"the page gave no answer in {max_seconds} seconds") from None
        except playwright_api().Error as error:
            if "context was destroyed" in str(error) or "target navigated" in str(error):
                raise PageNavigatedError(
                    "the page keeps loading itself again. Save it again."
                ) from None
            # Playwright's own message is left out, because it may quote the page or its address,
            # and those can hold the user's tokens.
            raise BrowserStalledError("the browser stopped while it ran the page") from None
        finally:
            future.cancel()

    def close(self) -> None:
        """Stop Chromium and the thread, if they are running."""
        with self._lock:
            if self._loop:
                with suppress(SavedGameError):
                    self.run(self._shut_down(), _SECONDS_TO_STOP)
                self._loop.call_soon_threadsafe(self._loop.stop)
            self._loop = None
            self._playwright = None
            self._chromium = None

    async def _launch(self) -> Any:
        if self._playwright is None:
            self._playwright = asyncio.ensure_future(playwright_api().async_playwright().start())
        # The start is shielded so that, if this call is cancelled, `close` can still stop it.
        playwright = await asyncio.shield(self._playwright)
        if self._for_recording:
            return await launch_chromium(playwright, (), visible=True)
        return await launch_chromium(playwright, _OFFLINE_FLAGS + LEAN_FLAGS, visible=False)

    async def _shut_down(self) -> None:
        if self._playwright:
            playwright = await self._playwright
            await playwright.stop()  # This also closes every browser that it launched.
        other_tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in other_tasks:
            task.cancel()
        await asyncio.gather(*other_tasks, return_exceptions=True)


def _has_failed(launch: asyncio.Future[Any]) -> bool:
    """Return whether Chromium would not start, or has crashed since."""
    return launch.done() and (launch.exception() is not None or not launch.result().is_connected())


def _start_event_loop() -> asyncio.AbstractEventLoop:
    loop: asyncio.AbstractEventLoop
    if sys.platform == "win32":
        # Jupyter makes another kind of loop the default there, and that kind cannot start a
        # process, as Playwright must.
        loop = asyncio.ProactorEventLoop()
    else:
        loop = asyncio.new_event_loop()
    threading.Thread(target=_run_loop, args=(loop,), daemon=True).start()
    return loop


def _run_loop(loop: asyncio.AbstractEventLoop) -> None:
    # Without this, asyncio would log the failures of coroutines that we have given up on.
    loop.set_exception_handler(lambda loop, context: None)
    loop.run_forever()
    loop.close()
