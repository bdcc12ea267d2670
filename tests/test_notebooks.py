import nbformat
import pytest
from notebook_runner import executed
from support import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def kinds_of_output(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return {kind for output in outputs for kind in output.get("data", [output.get("name")])}


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_cleanly_and_is_stored_with_its_pictures(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    for notebook in (nbformat.read(path, as_version=4), executed(path)):
        assert "image/png" in kinds_of_output(notebook)
        assert "stderr" not in kinds_of_output(notebook)
