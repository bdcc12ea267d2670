"""What tests need in order to run JavaScript: Node, Chromium, and marks that skip without them."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHROMIUM = (
    os.environ.get("CHROMIUM")
    or shutil.which("chromium")
    or shutil.which("chromium-browser")
    or shutil.which("google-chrome")
)


def skip_without(is_installed, tool_name):
    """Return a mark that skips a test when a tool is missing.

    CI sets NO_SKIPS, so that a missing tool makes the test fail there.
    """
    should_skip = not is_installed and not os.environ.get("NO_SKIPS")
    return pytest.mark.skipif(should_skip, reason=f"{tool_name} is not installed")


needs_node = skip_without(shutil.which("node"), "Node")
needs_chromium = skip_without(CHROMIUM, "Chromium")


def run_in_node(*jobs, script="game.js"):
    """Send jobs as JSON to a script in this folder, and return a list with the result of each.

    The comment at the top of the script says which jobs it takes.
    """
    process = subprocess.run(
        ["node", Path(__file__).parent / script],
        input=json.dumps(jobs),
        env=os.environ | {"TZ": "UTC"},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)
