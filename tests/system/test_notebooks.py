"""The example notebooks run, and progress bars and errors look right inside a notebook."""

from types import SimpleNamespace

import nbformat
import pytest
from notebook_runner import run_notebook
from support import ROOT, SAMPLES

from yacht_sim.base import bars

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
PLAYERS_NOTEBOOK = ROOT / "notebooks" / "2-what-to-keep-today.ipynb"


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def kinds_of_output(notebook):
    """Return the MIME types, such as "image/png", and the streams, such as "stderr", in use."""
    kinds = set()
    for output in outputs_of(notebook):
        if "data" in output:
            kinds.update(output.data)
        else:
            kinds.add(output.get("name"))
    return kinds


def run_cells(*sources, tags=()):
    """Run a new notebook that has a cell for each piece of code, and return the cells."""
    cells = [nbformat.v4.new_code_cell(source, metadata={"tags": list(tags)}) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "cells.ipynb")
    return run_notebook("cells.ipynb").cells


@pytest.mark.long
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_cleanly_and_is_stored_with_its_pictures(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")  # The tests' own backend would show no pictures.
    stored = nbformat.read(path, as_version=4)
    for notebook in (stored, run_notebook(path)):
        assert "image/png" in kinds_of_output(notebook)
        assert "stderr" not in kinds_of_output(notebook)


NOTE_AND_PROGRESS_BAR = """
import time
from yacht_sim.base.progress import note, progress

note("Compiling")
with progress("Working", 9) as advance:
    time.sleep(1)
    advance(1)
"""


@pytest.mark.slow
def test_a_note_stays_as_text_and_a_finished_bar_leaves_nothing(monkeypatch):
    monkeypatch.setenv("YACHT_SIM_QUIET", "0")
    [cell] = run_cells(NOTE_AND_PROGRESS_BAR)
    note_output, bar_output = cell.outputs
    assert note_output.data["text/plain"] == "Compiling"
    assert bar_output.data == {"text/plain": ""}


def test_a_bar_shows_the_percentage_done_and_the_time_left(monkeypatch):
    shown = []
    output = SimpleNamespace(update=lambda data, raw: shown.append(data["text/plain"]))
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(bars, "in_a_notebook", lambda: True)
    monkeypatch.setattr(bars, "display_note", lambda text: output)
    monkeypatch.setattr(bars, "time", SimpleNamespace(monotonic=lambda: clock.seconds))

    with bars.draw_bar("Working", 200) as show:
        for seconds, done in [(1, 20), (31, 50), (91, 110)]:
            clock.seconds = seconds
            show(done)
    assert shown == ["Working: 10%", "Working: 25%, 0:02:30 left", "Working: 55%, 0:01:30 left", ""]


@pytest.mark.long
def test_an_error_opens_with_its_message_and_shows_only_the_users_code():
    cells = run_cells(
        "import yacht_sim as ys\nys.evaluate('stand', {'plays': 0})",
        "def faulty(state):\n    return 1 / 0\nys.evaluate(faulty)",
        tags=["raises-exception"],
    )
    rules_error, policy_error = ("\n".join(cell.outputs[-1].traceback) for cell in cells)
    assert rules_error.startswith("YachtError: plays must be")
    assert "{'plays': 0}" in rules_error
    assert policy_error.startswith("PolicyError: ")
    assert "return 1 / 0" in policy_error
    assert "yacht_sim" not in rules_error + policy_error


@pytest.mark.long
@pytest.mark.parametrize("date", ["2026-12-25", "2026-12-26"])
def test_the_players_notebook_runs_on_a_source_that_knows_one_day(date):
    """The sample source has a seed for the first date, and only a few dice for the second."""
    notebook = nbformat.read(PLAYERS_NOTEBOOK, as_version=4)
    default_settings = '"today", None'
    [settings_cell] = [cell for cell in notebook.cells if default_settings in cell.source]
    settings = repr((date, str(SAMPLES / "day-source.toml")))
    settings_cell.source = settings_cell.source.replace(default_settings, settings)
    # Of the cells above the settings, only the first code cell is needed by those below.
    first_code_cell = notebook.cells[1]
    notebook.cells = [first_code_cell, *notebook.cells[notebook.cells.index(settings_cell) :]]
    nbformat.write(notebook, "one-day.ipynb")

    outputs = outputs_of(run_notebook("one-day.ipynb"))
    assert "error" not in [output.output_type for output in outputs]
    assert "rules=" not in first_code_cell.source  # Its advice does not depend on the settings.
