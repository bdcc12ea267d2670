"""Running the stand-in games in Node."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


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
