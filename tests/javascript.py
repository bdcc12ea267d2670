"""Running the stand-in games in Node."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)

# A new profile would start processes for an address bar that nobody sees, and that is a third of
# the browser's work. This list replaces Playwright's, so it repeats those that bear on a page.
_UNUSED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess",
    "AimEnabled,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying",
    "OptimizationHints,PaintHolding,PreconnectToSearch,DestroyProfileOnBrowserClose",
)
LEAN = ("--disable-gpu", f"--disable-features={','.join(_UNUSED)}")


def needs(found, what):
    """CI sets NO_SKIPS, so that a missing tool fails there."""
    absent = not found and not os.environ.get("NO_SKIPS")
    return pytest.mark.skipif(absent, reason=f"{what} is not installed")


needs_node = needs(shutil.which("node"), "Node")
needs_chromium = needs(CHROMIUM, "Chromium")


def in_node(*jobs, script="game.js"):
    done = subprocess.run(
        ["node", Path(__file__).parent / script],
        input=json.dumps(jobs),
        env=os.environ | {"TZ": "UTC"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
