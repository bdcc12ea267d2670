"""A headless Chromium that cannot reach the network, driven through Playwright.

yacht_sim plays a saved copy of the game in it, to see a day's dice. Playwright runs in an event
loop on a thread of its own, and `Browser.run` waits for it. This has three benefits: it works
inside a notebook, which has its own event loop; Ctrl-C interrupts the caller in a plain wait; and
we can give up on a page that hangs.
"""

import asyncio
import os
import shutil
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.extras import import_optional

Result = TypeVar("Result")

BROWSER_VARIABLE = "YACHT_SIM_BROWSER"
TIMEOUT_SECONDS = 20  # for each call of `Browser.run`

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
_CHANNELS = ("chrome", "msedge", "chromium")  # Playwright knows where each system keeps these.
# Playwright intercepts ordinary requests, and they are answered from the saved game. Some traffic
# avoids that, such as a WebSocket, a worker's request or a preconnect. These flags send it to a
# proxy whose name never resolves, so it is never sent.
_OFFLINE_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://nowhere.invalid:9",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)


class PageNavigatedError(SavedGameError):
    """The page reloaded, or went to another address, while a script of ours was running in it."""


class Browser:
    """A Chromium that starts when it is first used, and starts again if used after `close`."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._playwright: asyncio.Future[Any] | None = None  # done once Playwright has started
        self._chromium: Any = None

    def run(self, coroutine: Coroutine[Any, Any, Result]) -> Result:
        """Run a coroutine on the browser's thread, and return its result.

        A timeout or an error of Playwright's is raised as a `SavedGameError`.
        """
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=_run_loop, args=(self._loop,), daemon=True).start()
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        try:
            return future.result(TIMEOUT_SECONDS)
        except TimeoutError:
            raise SavedGameError(
                f"the page hangs: it gave no answer in {TIMEOUT_SECONDS} seconds. Check that the "
                "game works in your own browser, and save it again."
            ) from None
        except Exception as error:
            if not type(error).__module__.startswith("playwright"):
                raise
            if "context was destroyed" in str(error):
                raise PageNavigatedError(
                    "the page keeps loading itself again. Save it again."
                ) from None
            # Playwright's own message is left out, because it may quote the page or its address,
            # and those can hold the user's tokens.
            raise SavedGameError(
                "the browser stopped while it ran the page. Try again; if it repeats, save the "
                "game again."
            ) from None
        finally:
            future.cancel()

    async def new_context(self, **settings: Any) -> Any:
        """Return a fresh browser profile that stores nothing, launching Chromium if need be."""
        if self._chromium is None:
            api = import_optional("playwright.async_api", "browser", "Playing a saved game")
            self._playwright = asyncio.ensure_future(api.async_playwright().start())
            # The start is shielded so that, if this call is cancelled, `close` can still stop it.
            playwright = await asyncio.shield(self._playwright)
            self._chromium = await _launch_chromium(playwright, api.Error)
        return await self._chromium.new_context(
            service_workers="block", accept_downloads=False, bypass_csp=True, **settings
        )

    def close(self) -> None:
        """Stop Chromium and the thread, if they are running."""
        if self._loop:
            with suppress(SavedGameError):
                self.run(self._shut_down())
            self._loop.call_soon_threadsafe(self._loop.stop)
        self._loop = None
        self._playwright = None
        self._chromium = None

    async def _shut_down(self) -> None:
        if self._playwright:
            playwright = await self._playwright
            await playwright.stop()  # This also closes every browser that it launched.
        other_tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in other_tasks:
            task.cancel()
        await asyncio.gather(*other_tasks, return_exceptions=True)


def _run_loop(loop: asyncio.AbstractEventLoop) -> None:
    # Without this, asyncio would log the failures of coroutines that we have given up on.
    loop.set_exception_handler(lambda loop, context: None)
    loop.run_forever()
    loop.close()


async def _launch_chromium(playwright: Any, launch_error: type[Exception]) -> Any:
    """Launch the browser that the user named, or else the first installed one that starts."""
    named_program = os.environ.get(BROWSER_VARIABLE)
    # Chromium's sandbox refuses to start as root.
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for location in _browser_locations(named_program):
        with suppress(launch_error):
            return await playwright.chromium.launch(
                args=_OFFLINE_FLAGS, chromium_sandbox=not is_root, handle_sigint=False, **location
            )
    if named_program:
        raise SavedGameError(
            f"{BROWSER_VARIABLE} names {named_program}, which does not start. Give the path of "
            "Chrome, Edge or Chromium, or unset it."
        )
    raise SavedGameError(
        "playing it needs Chrome, Edge or Chromium, and none would start. Install one, or run "
        f"'playwright install chromium', or put its path in {BROWSER_VARIABLE}."
    )


def _browser_locations(named_program: str | None) -> list[dict[str, str]]:
    """List the browsers to try in order, each as keyword arguments for Playwright's `launch`."""
    programs = [named_program] if named_program else _PROGRAMS
    paths = [shutil.which(program) for program in programs]
    locations = [{"executable_path": path} for path in paths if path]
    if not named_program:
        locations += [{"channel": channel} for channel in _CHANNELS]
    return locations
