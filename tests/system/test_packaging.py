"""Build the wheel, install it in a new environment, and use it. This needs the package index."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from support import CHRISTMAS, ROOT, run_python

import yacht_sim as ys


def build_wheel():
    """Build from a copy of the project, so as to leave nothing in it. Return the wheel's path."""
    shutil.copytree(ROOT / "yacht_sim", "source/yacht_sim")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, "source")
    run_python("-m", "build", "--outdir", "dist", "source")
    shutil.rmtree("source")
    [wheel] = Path("dist").glob("*.whl")
    return wheel


def install_in_new_environment(wheel):
    """Install the wheel without its extras, and return the path of its `yacht-sim` program."""
    run_python("-m", "venv", "clean")
    programs = Path("clean", "Scripts" if os.name == "nt" else "bin").resolve()
    subprocess.run([programs / "pip", "install", "--quiet", "--no-compile", wheel], check=True)
    return programs / "yacht-sim"


@pytest.mark.long
def test_the_wheel_runs_the_main_commands_in_a_clean_environment(monkeypatch):
    # Otherwise a checkout could be imported in place of the wheel.
    monkeypatch.delenv("PYTHONPATH", raising=False)
    wheel = build_wheel()
    with zipfile.ZipFile(wheel) as archive:
        files = archive.namelist()
    assert "yacht_sim/py.typed" in files
    assert any(name.endswith("LICENSE") for name in files)
    assert not [name for name in files if "__pycache__" in name]

    program = install_in_new_environment(wheel)

    def run(*arguments):
        return subprocess.run([program, *arguments], capture_output=True, text=True)

    assert run("--version").stdout.split() == ["yacht-sim", ys.__version__]
    assert "1 in 70 billion" in run("compare").stdout
    assert json.loads(run("today", "--date", CHRISTMAS, "--json").stdout)["total"] == 17439
    assert run("survival", "--plot", "survival.png", "--out", "stages.csv").returncode == 0
    assert Path("survival.png").stat().st_size > 10_000

    needs_an_extra = run("survival", "--out", "stages.parquet")
    assert needs_an_extra.returncode == 2
    assert ".[parquet]" in needs_an_extra.stderr
