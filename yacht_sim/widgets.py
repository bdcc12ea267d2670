"""An advisor for notebooks, with dice to click. It needs ipywidgets, from the `lab` extra.

The widget has a row of five dice, controls for the rest of the state, and the advice below them.
Any change asks `advise` again, and the dice to keep are shown in gold.
"""

from html import escape
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import import_optional
from yacht_sim.coach.advice import advice_html, advise
from yacht_sim.game.dice import GLYPHS, KEPT_DIE_COLOUR, DiceLike, read_roll
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.rules import PRESETS, Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy.default_objective import default_objective
from yacht_sim.strategy.objectives import OBJECTIVES

__all__ = ["advisor"]

# The arguments of `advise` that have a number box, each with the lowest value that it allows.
_MINIMUMS = {
    "stage": 1,
    "score": 0,
    "multiplier": 1,
    "plays_left": 1,
    "rerolls_left": 0,
}
_DEFAULT_GOAL = 10_000


def advisor(dice: DiceLike = "33456", rules: RulesLike = None) -> Any:
    """Make a widget that ranks every keep. A click turns a die to its next face.

    Args:
        dice: The five faces to start with.
        rules: The rules to start with, as for `load_rules`. A control offers the presets too.

    Returns:
        The widget, which a notebook shows.

    >>> import yacht_sim as ys
    >>> widget = ys.widgets.advisor("22456")
    """
    rules = load_rules(rules)
    faces = list(read_roll(dice))
    widgets = import_optional("ipywidgets", "lab", "The advisor")
    die_layout = {"width": "64px", "height": "64px", "padding": "0"}
    buttons = [widgets.Button(layout=die_layout, style={"font_size": "52px"}) for _ in faces]
    controls = _make_controls(widgets, rules)
    answer = widgets.HTML()

    def refresh(_change: object = None) -> None:
        controls["goal"].disabled = controls["objective"].value != "goal"
        try:
            advice = advise(faces, **_read_controls(controls))
            answer.value = advice_html(advice)
            kept_positions = advice.best.positions
        except YachtError as error:
            answer.value = f"<p><b>Cannot advise:</b> {escape(str(error))}</p>"
            kept_positions = ()
        for position, (button, face) in enumerate(zip(buttons, faces, strict=True), 1):
            is_kept = position in kept_positions
            button.description = GLYPHS[face - 1]
            button.tooltip = f"Die {position} shows {face}. Click to turn it."
            button.style.button_color = KEPT_DIE_COLOUR if is_kept else None
            button.style.text_color = "black" if is_kept else None

    def turn_die(button: object) -> None:
        index = buttons.index(button)
        faces[index] = faces[index] % 6 + 1
        refresh()

    for button in buttons:
        button.on_click(turn_die)
    for control in controls.values():
        control.observe(refresh, "value")
    refresh()
    control_box = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
    return widgets.VBox([widgets.HBox(buttons), control_box, answer])


def _make_controls(widgets: Any, rules: Rules) -> dict[str, Any]:
    """Return a control for each argument of `advise`, by name, and one for a goal to reach."""
    layout = {"width": "190px"}
    controls = {
        name: widgets.BoundedIntText(
            value=minimum,
            min=minimum,
            max=MAX_SCORE,
            description=name.replace("_", " ").capitalize(),
            layout=layout,
        )
        for name, minimum in _MINIMUMS.items()
    }
    # A number box cannot be left empty, and the total matters only for a goal.
    controls["total"] = widgets.Text(
        description="Total", placeholder="optional", continuous_update=False, layout=layout
    )
    controls["objective"] = widgets.Dropdown(
        options=(*OBJECTIVES, "goal"),
        value=default_objective(rules).name,
        description="Play to",
        layout=layout,
    )
    controls["goal"] = widgets.BoundedIntText(
        value=_DEFAULT_GOAL, min=0, max=MAX_SCORE, description="Goal", layout=layout
    )
    rules_by_name = PRESETS | {rules.name: rules}
    controls["rules"] = widgets.Dropdown(
        options=list(rules_by_name.items()), value=rules, description="Rules", layout=layout
    )

    def on_rules_change(change: Any) -> None:
        _fit_limits_to_rules(controls, change.new)
        # Follow the new rules' default objective, unless the user has picked another.
        if controls["objective"].value == default_objective(change.old).name:
            controls["objective"].value = default_objective(change.new).name

    controls["rules"].observe(on_rules_change, "value")
    _fit_limits_to_rules(controls, rules)
    return controls


def _fit_limits_to_rules(controls: dict[str, Any], rules: Rules) -> None:
    """Limit the controls to what the rules allow. A changed limit refills the plays or rerolls."""
    controls["stage"].max = rules.stages
    for name, limit in (("plays_left", rules.plays), ("rerolls_left", rules.rerolls)):
        if controls[name].max != limit:
            controls[name].max = limit
            controls[name].value = limit


def _read_controls(controls: dict[str, Any]) -> dict[str, Any]:
    """Return the keyword arguments for `advise`."""
    arguments = {name: control.value for name, control in controls.items()}
    goal = arguments.pop("goal")
    if arguments["objective"] == "goal":
        arguments["objective"] = f"reach-{goal}"
    if not arguments["total"].strip():
        arguments["total"] = None
    return arguments
