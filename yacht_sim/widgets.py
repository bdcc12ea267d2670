"""An advisor for notebooks, with dice to click. It needs ipywidgets, from the `lab` extra."""

from html import escape
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import require
from yacht_sim.coach.advice import advice_html, advise
from yacht_sim.game.dice import GLYPHS, GOLD, DiceLike, read_roll
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.rules import PRESETS, Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy.default_objective import default_objective
from yacht_sim.strategy.objectives import OBJECTIVES

__all__ = ["advisor"]

_LEAST = {"stage": 1, "score": 0, "multiplier": 1, "plays_left": 1, "rerolls_left": 0, "total": 0}


def advisor(dice: DiceLike = "33456", rules: RulesLike = None) -> Any:
    """A widget that ranks every keep. A click turns a die to its next face.

    Args:
        dice: The five faces to start with.
        rules: The rules to start with, as for `load_rules`. A control offers the presets too.

    Returns:
        The widget, which a notebook shows.

    >>> import yacht_sim as ys
    >>> widget = ys.widgets.advisor("22456")
    """
    rules, faces = load_rules(rules), list(read_roll(dice))
    widgets = require("ipywidgets", "lab", "The advisor")
    size = {"width": "64px", "height": "64px", "padding": "0"}
    buttons = [widgets.Button(layout=size, style={"font_size": "52px"}) for _ in faces]
    fields, answer = _fields(widgets, rules), widgets.HTML()

    def refresh(_change: object = None) -> None:
        given = {name: field.value for name, field in fields.items()}
        goal, for_a_goal = given.pop("goal"), given["objective"] == "goal"
        fields["goal"].disabled = not for_a_goal
        given["objective"] = f"reach-{goal}" if for_a_goal else given["objective"]
        given["total"] = max(given["total"], given["score"]) if given["total"] else None
        try:
            advice = advise(faces, **given)
            answer.value, kept = advice_html(advice), advice.best.positions
        except YachtError as error:
            answer.value, kept = f"<p><b>Cannot advise:</b> {escape(str(error))}</p>", ()
        for position, (button, face) in enumerate(zip(buttons, faces, strict=True), 1):
            button.description = GLYPHS[face - 1]
            button.tooltip = f"Die {position} shows {face}. Click to turn it."
            button.style.button_color = GOLD if position in kept else None
            button.style.text_color = "black" if position in kept else None

    def turn(button: object) -> None:
        index = buttons.index(button)
        faces[index] = faces[index] % 6 + 1
        refresh()

    for button in buttons:
        button.on_click(turn)
    for field in fields.values():
        field.observe(refresh, "value")
    refresh()
    situation = widgets.Box(list(fields.values()), layout={"flex_flow": "row wrap"})
    return widgets.VBox([widgets.HBox(buttons), situation, answer])


def _fields(widgets: Any, rules: Rules) -> dict[str, Any]:
    """A control for each of `advise`'s arguments."""
    look = {"layout": {"width": "190px"}}
    numbers = {
        name: widgets.BoundedIntText(
            least, least, MAX_SCORE, description=name.replace("_", " ").capitalize(), **look
        )
        for name, least in _LEAST.items()
    }
    objective = widgets.Dropdown(
        options=(*OBJECTIVES, "goal"),
        value=default_objective(rules).name,
        description="Play to",
        **look,
    )
    goal = widgets.BoundedIntText(10_000, 0, MAX_SCORE, description="Goal", **look)
    offered = list((PRESETS | {rules.name: rules}).items())
    chosen = widgets.Dropdown(options=offered, value=rules, description="Rules", **look)

    def fit(_change: object = None) -> None:
        numbers["stage"].max = chosen.value.stages
        for name in ("plays", "rerolls"):
            field, most = numbers[f"{name}_left"], getattr(chosen.value, name)
            if field.max != most:
                field.max = field.value = most

    def follow_the_rules(change: Any) -> None:
        if objective.value == default_objective(change.old).name:  # and not the user's own choice
            objective.value = default_objective(change.new).name

    chosen.observe(fit, "value")
    chosen.observe(follow_the_rules, "value")
    fit()
    return numbers | {"objective": objective, "goal": goal, "rules": chosen}
