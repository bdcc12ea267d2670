"""A headless Chromium that can reach nothing but an archive.

Playwright runs on a thread of its own. So it works inside a notebook's event loop, Ctrl-C finds the
caller in a plain wait, and a page that hangs can be given up.
"""

import asyncio
import os
import shutil
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.extras import require

Result = TypeVar("Result")

BROWSER_VARIABLE = "YACHT_SIM_BROWSER"
SECONDS_A_STEP = 20

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
_CHANNELS = ("chrome", "msedge", "chromium")  # Playwright knows where each system keeps these
# Requests are answered from the archive. Whatever goes round that, such as a WebSocket, a worker
# or a preconnect, must use a proxy that has no address, and so is never sent.
_SEALED = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://nowhere.invalid:9",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)


class PageLeftError(SavedGameError):
    """The page went to another address while it was being asked something."""


class Browser:
    """It starts when first used, and may be used again after `close`."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._starting: asyncio.Future[Any] | None = None
        self._chromium: Any = None

    def do(self, step: Coroutine[Any, Any, Result]) -> Result:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=_serve, args=(self._loop,), daemon=True).start()
        future = asyncio.run_coroutine_threadsafe(step, self._loop)
        try:
            return future.result(SECONDS_A_STEP)
        except TimeoutError:
            raise SavedGameError(
                f"the page hangs: it gave no answer in {SECONDS_A_STEP} seconds. Check that the "
                "game works in your own browser, and save it again."
            ) from None
        except Exception as error:
            if not type(error).__module__.startswith("playwright"):
                raise
            if "context was destroyed" in str(error):
                raise PageLeftError("the page keeps loading itself again. Save it again.") from None
            # Playwright's own message may quote the page or its address.
            raise SavedGameError(
                "the browser stopped while it ran the page. Try again; if it repeats, save the "
                "game again."
            ) from None
        finally:
            future.cancel()

    async def new_context(self, **settings: Any) -> Any:
        """A fresh profile, which keeps nothing."""
        if self._chromium is None:
            api = require("playwright.async_api", "browser", "Playing a saved game")
            self._starting = asyncio.ensure_future(api.async_playwright().start())
            self._chromium = await _launch(await asyncio.shield(self._starting), api.Error)
        return await self._chromium.new_context(
            service_workers="block", accept_downloads=False, bypass_csp=True, **settings
        )

    def close(self) -> None:
        if self._loop:
            with suppress(SavedGameError):
                self.do(self._stop())
            self._loop.call_soon_threadsafe(self._loop.stop)
        self._loop = self._starting = self._chromium = None

    async def _stop(self) -> None:
        if self._starting:  # its driver closes every browser that it has launched
            await (await self._starting).stop()
        for task in (others := asyncio.all_tasks() - {asyncio.current_task()}):
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    loop.set_exception_handler(lambda *_: None)  # of steps that nobody waits for any more
    loop.run_forever()
    loop.close()


async def _launch(playwright: Any, failure: type[Exception]) -> Any:
    named = os.environ.get(BROWSER_VARIABLE)
    paths = filter(None, map(shutil.which, [named] if named else _PROGRAMS))
    ways = [{"executable_path": path} for path in paths]
    ways += [] if named else [{"channel": channel} for channel in _CHANNELS]
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # where the sandbox refuses to start
    for way in ways:
        with suppress(failure):
            return await playwright.chromium.launch(
                args=_SEALED, chromium_sandbox=not as_root, handle_sigint=False, **way
            )
    if named:
        raise SavedGameError(
            f"{BROWSER_VARIABLE} names {named}, which does not start. Give the path of Chrome, "
            "Edge or Chromium, or unset it."
        )
    raise SavedGameError(
        "playing it needs Chrome, Edge or Chromium, and none would start. Install one, or run "
        f"'playwright install chromium', or put its path in {BROWSER_VARIABLE}."
    )
