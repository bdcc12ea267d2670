"""Running `game.js` in Node."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def in_node(*jobs):
    done = subprocess.run(
        ["node", Path(__file__).with_name("game.js")],
        input=json.dumps(jobs),
        env=os.environ | {"TZ": "UTC"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
