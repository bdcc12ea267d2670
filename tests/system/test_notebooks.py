from types import SimpleNamespace

import nbformat
import pytest
from notebook_runner import executed
from support import ROOT

from yacht_sim.base import bars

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


def test_a_bar_shows_its_share_and_the_time_left(monkeypatch):
    shown, clock = [], [0.0]
    output = SimpleNamespace(update=lambda data, raw: shown.append(data["text/plain"]))
    monkeypatch.setattr(bars, "in_a_notebook", lambda: True)
    monkeypatch.setattr(bars, "display_note", lambda text: output)
    monkeypatch.setattr(bars, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    with bars.bar("Working", 200) as show:
        for clock[0], done in ((1, 20), (31, 50), (91, 110)):
            show(done)
    assert shown == ["Working: 10%", "Working: 25%, 0:02:30 left", "Working: 55%, 0:01:30 left", ""]


@pytest.mark.slow
def test_an_error_opens_with_its_message_and_shows_only_the_users_code():
    sources = (
        "import yacht_sim as ys\nys.evaluate('stand', {'plays': 0})",
        "def faulty(state):\n    return 1 / 0\nys.evaluate(faulty)",
    )
    tags = {"tags": ["raises-exception"]}
    cells = [nbformat.v4.new_code_cell(source, metadata=tags) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "bad.ipynb")
    bad, faulty = ("\n".join(c.outputs[-1].traceback) for c in executed("bad.ipynb").cells)
    assert bad.startswith("YachtError: plays must be")
    assert faulty.startswith("PolicyError: ")
    assert ("{'plays': 0}" in bad, "return 1 / 0" in faulty) == (True, True)
    assert "yacht_sim" not in bad + faulty


@pytest.mark.slow
@pytest.mark.parametrize("date", ["2026-12-25", "2026-12-26"])  # a day's seed, and a few dice
def test_the_players_notebook_runs_on_a_source_that_knows_one_day(date):
    notebook = nbformat.read(NOTEBOOKS[1], as_version=4)
    (cell,) = (cell for cell in notebook.cells if '"today", None' in cell.source)
    source = str(ROOT / "tests" / "samples" / "day-source.toml")
    cell.source = cell.source.replace('"today", None', repr((date, source)))
    notebook.cells[: notebook.cells.index(cell)] = [notebook.cells[1]]
    nbformat.write(notebook, "one-day.ipynb")
    advisor, *_ = ran = executed("one-day.ipynb").cells
    assert "error" not in {out.output_type for cell in ran for out in cell.get("outputs", ())}
    assert "rules=" not in advisor.source
