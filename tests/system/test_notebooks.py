"""The example notebooks are true under every preset, and bars and errors look right in one."""

import ast
import re
import tomllib
from itertools import pairwise
from types import SimpleNamespace

import nbformat
import pytest
from javascript import CHROMIUM
from notebook_runner import read_notebook, run_notebook, settings_cell
from phone import in_a_browser
from saved_games import assume_learnt, known_day_arguments, write_saved_game
from saved_games.checks import DATE, QUICK_STYLE
from support import ROOT, SAMPLES

import yacht_sim as ys
from yacht_sim.base import bars
from yacht_sim.base.wording import format_number, format_percent
from yacht_sim.game.rules import PRESETS
from yacht_sim.plots.policy_styles import line_styles
from yacht_sim.strategy.default_objective import default_objective

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
(
    RANKING_NOTEBOOK,
    PLAYERS_NOTEBOOK,
    LOSSES_NOTEBOOK,
    POLICY_NOTEBOOK,
    BALANCE_NOTEBOOK,
    AGENT_NOTEBOOK,
) = NOTEBOOKS

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
each_preset = pytest.mark.parametrize("preset", PRESETS)


@pytest.fixture(autouse=True)
def with_pictures(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")  # The tests' own backend would show no pictures in a kernel.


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
    return run_notebook(nbformat.v4.new_notebook(cells=cells)).cells


def text_of(*cells):
    """Return the words and figures that these cells show."""
    texts = []
    for cell in cells:
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            texts.append(data.get("text/markdown") or data.get("text/plain") or "")
    return "\n".join(texts)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def run_and_inspect(notebook, expression="None"):
    """Run a notebook, which must draw and not warn. Return an expression's value at its end."""
    notebook.cells.append(nbformat.v4.new_code_cell(f"print(repr(({expression})))"))
    [printed] = run_notebook(notebook).cells.pop().outputs
    assert "image/png" in kinds_of_output(notebook)
    assert "stderr" not in kinds_of_output(notebook)
    assert not re.search(
        r"\bnan\b|\b100(\.0+)?% ", text_of(code_cells(notebook)[-1]), re.IGNORECASE
    )
    return ast.literal_eval(printed.text)


def best_result(preset):
    """Return the default objective, its best policy's name, and that policy's exact result."""
    objective = default_objective(ys.load_rules(preset))
    name = objective.best_policy_name
    return objective, name, objective.value(ys.evaluate(name, preset))


def as_the_library_writes(figure, objective):
    return format_percent(figure) if objective.chance_first else format_number(figure)


@each_notebook
def test_a_notebook_is_stored_as_a_page_for_the_gallery(path):
    notebook = read_notebook(path)
    assert "image/png" in kinds_of_output(notebook)
    assert not kinds_of_output(notebook) & {"stderr", None}  # An error has no kind.
    assert all(cell.execution_count for cell in code_cells(notebook))

    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.match(r"# .+\n\n\w", prose)
    levels = [len(marks) for marks in re.findall(r"^(#+) ", prose, re.MULTILINE)]
    assert levels.count(1) == 1
    assert all(following <= level + 1 for level, following in pairwise(levels))
    for link in re.findall(r"\]\((.+?)\)", prose):
        assert re.fullmatch(r"\.\./docs/[\w-]+\.md", link)


@each_notebook
def test_a_notebook_has_its_settings_in_its_first_cell_and_uses_them(path):
    notebook = read_notebook(path)
    first, *others = code_cells(notebook)
    assert first is settings_cell(notebook)
    settings = {line.targets[0].id for line in ast.parse(first.source).body}
    assert "RULES" in settings

    code = ast.parse("\n".join(cell.source for cell in others))
    names = [node for node in ast.walk(code) if isinstance(node, ast.Name)]
    assert settings <= {name.id for name in names}
    assert not [name.id for name in names if name.id.isupper() and isinstance(name.ctx, ast.Store)]
    assert not re.search("#[0-9A-Fa-f]{6}", ast.unparse(code))  # Colours are the library's.


@pytest.mark.long
@each_preset
def test_the_ranking_notebook_names_the_best_policy(preset):
    notebook = read_notebook(RANKING_NOTEBOOK, RULES=preset)
    best, figure = run_and_inspect(notebook, "best, figures[best]")
    objective, name, result = best_result(preset)
    assert best == name
    assert (f"{result:.2%}" if objective.chance_first else f"{result:,.1f}") in figure


@pytest.mark.long
@each_preset
def test_the_players_notebook_plans_and_picks_a_goal_within_reach(preset):
    notebook = read_notebook(PLAYERS_NOTEBOOK, RULES=preset, DATE=DATE)
    total, goal = run_and_inspect(notebook, "plan.total, goal")
    assert total == ys.plan_day(DATE, preset).total
    assert 0.05 < ys.evaluate("optimal-score", preset).chance_to_reach(goal) < 0.2


@pytest.mark.long
@pytest.mark.parametrize(
    ("preset", "worst_stage"), [("guide", 1), ("one-each", 7), ("no-relics", 8)]
)
def test_the_losses_notebook_has_lost_runs_to_show(preset, worst_stage):
    notebook = read_notebook(LOSSES_NOTEBOOK, RULES=preset)
    lost_runs, stage = run_and_inspect(notebook, "len(fatal), int(worst_stage)")
    assert lost_runs > 100
    assert stage == worst_stage


@pytest.mark.long
@each_preset
def test_the_policy_notebook_improves_at_each_step(preset, sweeping):
    notebook = read_notebook(POLICY_NOTEBOOK, RULES=preset, CARD_SIZE=12 if sweeping else 4)
    gaps = run_and_inspect(notebook, "gaps.round(2).to_dict()")
    _, best, _ = best_result(preset)
    tuned = gaps["chase_middles(weak=2)"]
    assert gaps["keep_pairs"] > gaps["keep_straights"] > tuned > gaps["model"]
    assert tuned > gaps["card"] > gaps[best] == 0


@pytest.mark.long
@each_preset
def test_the_balance_notebook_follows_its_one_wanted_rate(preset):
    notebook = read_notebook(BALANCE_NOTEBOOK, RULES=preset, WANTED_WIN_RATE=0.4)
    expression = "tuning.exact.win, balanced.exact.win, list(map(float, balanced.relic_luck))"
    first_rate, final_rate, relic_luck = run_and_inspect(notebook, expression)
    assert [first_rate, final_rate] == pytest.approx([0.4, 0.4], abs=0.01)
    assert relic_luck == pytest.approx([0.4, 0.4], abs=0.1)
    assert "25%" not in " ".join(cell.source for cell in notebook.cells)


@pytest.mark.long
@each_preset
def test_the_agent_notebook_trains_on_and_gives_one_result(preset):
    notebook = read_notebook(AGENT_NOTEBOOK, RULES=preset, ROUNDS=4)
    [training] = [cell for cell in notebook.cells if "envs.step" in cell.source]
    training_again = nbformat.v4.new_code_cell(training.source)
    notebook.cells.insert(notebook.cells.index(training) + 1, training_again)
    curve, result, legend, colours, (bottom, top) = run_and_inspect(
        notebook,
        "curve, measure(learner), [text.get_text() for text in ax.get_legend().get_texts()], "
        "[plt.matplotlib.colors.to_hex(line.get_color()) for line in ax.lines], "
        "list(map(float, ax.get_ylim()))",
    )
    assert list(curve) == [rounds * 250 * 4096 for rounds in range(9)]
    assert list(curve.values())[-1] == result

    objective, best, ceiling = best_result(preset)
    assert objective.value(ys.evaluate("most-common", preset)) < result < ceiling
    assert bottom <= min(curve.values()) < ceiling <= top
    assert colours[0].upper() == line_styles([best])[best]["color"]

    figure = as_the_library_writes(result, objective)
    assert legend[-1] == f"learner, {figure}"
    assert figure in text_of(code_cells(notebook)[-1])
    # The line that shows the progress is rewritten after each round, and so ends on the last.
    assert figure in text_of(training_again)
    assert "4 of 4" in text_of(training_again)


@pytest.mark.long
@pytest.mark.parametrize("date", ["2026-12-25", "2026-12-26"])
def test_the_players_notebook_runs_on_a_source_that_knows_one_day(date):
    """The sample source has a seed for the first date, and only a few dice for the second."""
    source = str(SAMPLES / "day-source.toml")
    notebook = read_notebook(PLAYERS_NOTEBOOK, DATE=date, SOURCE=source)
    assert run_and_inspect(notebook, "plan.total") == ys.plan_day(date, source=source).total


@pytest.mark.long
@in_a_browser
def test_the_players_notebook_plays_the_saved_game_inside_a_kernel(monkeypatch, command, sweeping):
    monkeypatch.setenv("YACHT_SIM_BROWSER", CHROMIUM)
    rules = ys.Rules(ys.Rules().targets[:2])
    assume_learnt(monkeypatch, rules)
    game = write_saved_game(**QUICK_STYLE, stages=rules.stages)
    assert command("save-game", game).status == 0

    # The date is fixed only so that the test is the same every day.
    notebook = read_notebook(PLAYERS_NOTEBOOK, DATE=DATE)
    if not sweeping:  # The calendar plays six more days.
        notebook.cells.remove(code_cells(notebook)[-1])
    best = ys.plan_day(DATE, **known_day_arguments(DATE, "each play", rules))
    found = run_and_inspect(notebook, "plan.trust, plan.total, rules.stages")
    assert found == ("verified", best.total, 2)
    if sweeping:
        assert "no calendar" not in str(outputs_of(notebook))


@pytest.mark.long
def test_the_players_notebook_reviews_a_run_on_the_date_of_its_plan():
    notebook = read_notebook(PLAYERS_NOTEBOOK, DATE="2026-12-25")
    notebook.cells.remove(code_cells(notebook)[-1])  # the calendar, to save time
    assert "knowing the dice to come, is 17,439" in str(outputs_of(run_notebook(notebook)))


def test_the_lab_extra_brings_what_the_notebooks_need():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    requirements = " ".join(project["optional-dependencies"]["lab"])
    [extras] = re.findall(r"yacht-sim\[(.+?)\]", requirements)
    assert {"browser", "gym"} <= set(extras.split(","))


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
