"""Finding the user's Chrome, Edge or Chromium, and starting it through Playwright."""

import os
import re
import shutil
from collections.abc import Sequence
from typing import Any

from yacht_sim.base.errors import SavedGameError
from yacht_sim.base.extras import import_optional

BROWSER_VARIABLE = "YACHT_SIM_BROWSER"

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
_CHANNELS = ("chrome", "msedge", "chromium")  # Playwright knows where each system keeps these.

# Playwright reports these two failures only in words, which it takes from Chromium's log.
_NO_SANDBOX = re.compile("No usable sandbox|sandboxing failed|SUID sandbox helper", re.IGNORECASE)
_NO_SCREEN = re.compile("Missing X server|without having a XServer", re.IGNORECASE)


def playwright_api() -> Any:
    return import_optional("playwright.async_api", "browser", "A saved game")


async def launch_chromium(playwright: Any, flags: Sequence[str], *, visible: bool) -> Any:
    """Launch the browser that the user named, or else the first installed one that starts."""
    named_program = os.environ.get(BROWSER_VARIABLE)
    failures = []
    for location in _browser_locations(named_program):
        try:
            return await playwright.chromium.launch(
                args=flags,
                headless=not visible,
                chromium_sandbox=not _is_root(),  # The sandbox refuses to start as root.
                handle_sigint=False,
                **location,
            )
        except playwright_api().Error as error:
            failures.append(str(error))
    raise SavedGameError(_explain_failure("\n".join(failures), named_program))


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def _browser_locations(named_program: str | None) -> list[dict[str, str]]:
    """List the browsers to try in order, each as keyword arguments for Playwright's `launch`."""
    programs = [named_program] if named_program else _PROGRAMS
    paths = [shutil.which(program) for program in programs]
    locations = [{"executable_path": path} for path in paths if path]
    if not named_program:
        locations += [{"channel": channel} for channel in _CHANNELS]
    return locations


def _explain_failure(log: str, named_program: str | None) -> str:
    if _NO_SANDBOX.search(log):
        return (
            "the browser is there, but this system will not let it start its sandbox. Ubuntu 23.10 "
            "and later allow that only to browsers with an AppArmor profile. Install Google Chrome "
            f"from its .deb package, which has one, and put its path in {BROWSER_VARIABLE}."
        )
    if _NO_SCREEN.search(log):
        return (
            "there is no screen on which to open a browser. Save the game as a HAR file on a "
            "computer that has one, and give that file in place of the address."
        )
    if named_program:
        return (
            f"{BROWSER_VARIABLE} names {named_program}, which does not start. Give the path of "
            "Chrome, Edge or Chromium, or unset it."
        )
    return (
        "a saved game needs Chrome, Edge or Chromium, and none would start. Install one, or run "
        f"'playwright install chromium', or put its path in {BROWSER_VARIABLE}."
    )
