"""The wheel is built and installed in a new environment, so this needs the package index."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from support import CHRISTMAS, ROOT, python

import yacht_sim as ys


@pytest.mark.slow
def test_the_wheel_runs_the_main_job_in_a_clean_environment(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # or a checkout could stand in for the wheel
    shutil.copytree(ROOT / "yacht_sim", "source/yacht_sim")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, "source")
    python("-m", "build", "--outdir", "dist", "source")
    shutil.rmtree("source")
    [wheel] = Path("dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = archive.namelist()
    assert "yacht_sim/py.typed" in files
    assert any(name.endswith("LICENSE") for name in files)
    assert not [name for name in files if "__pycache__" in name]

    python("-m", "venv", "clean")
    programs = Path("clean", "Scripts" if os.name == "nt" else "bin").resolve()
    subprocess.run([programs / "pip", "install", "--quiet", "--no-compile", wheel], check=True)

    def run(*words):
        return subprocess.run([programs / "yacht-sim", *words], capture_output=True, text=True)

    assert run("--version").stdout.split() == ["yacht-sim", ys.__version__]
    assert "1 in 70 billion" in run("compare").stdout
    assert json.loads(run("today", "--date", CHRISTMAS, "--json").stdout)["total"] == 17439
    assert run("survival", "--plot", "survival.png", "--out", "stages.csv").returncode == 0
    assert Path("survival.png").stat().st_size > 10_000
    without_extra = run("survival", "--out", "stages.parquet")
    assert (without_extra.returncode, ".[parquet]" in without_extra.stderr) == (2, True)
