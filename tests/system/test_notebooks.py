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


@pytest.mark.slow
def test_a_bar_and_a_note_leave_no_widget_and_no_error(monkeypatch):
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    code = (
        "import time\nfrom yacht_sim.base.progress import note, progress\nnote('Compiling')\n"
        "with progress('Working', 9) as advance:\n    time.sleep(1)\n    advance(1)"
    )
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), "bar.ipynb")
    note, bar = executed("bar.ipynb").cells[0].outputs
    assert (note.data["text/plain"], bar.data) == ("Compiling", {"text/plain": ""})
