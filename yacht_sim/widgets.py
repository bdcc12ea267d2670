"""An advisor for notebooks, with dice to click. It needs ipywidgets, from the `lab` extra."""

from html import escape
from typing import Any

from yacht_sim.base.errors import YachtError
from yacht_sim.base.extras import require
from yacht_sim.coach.advice import advice_html, advise
from yacht_sim.game.dice import GLYPHS, GOLD, DiceLike, read_roll
from yacht_sim.game.limits import MAX_SCORE
from yacht_sim.game.rules import Rules
from yacht_sim.game.rules_file import RulesLike, load_rules
from yacht_sim.strategy.objectives import OBJECTIVES

__all__ = ["advisor"]


def advisor(dice: DiceLike = "33456", rules: RulesLike = None) -> Any:
    """A widget that ranks every keep. A click turns a die to its next face.

    Args:
        dice: The five faces to start with.
        rules: A `Rules`, a preset's name, a TOML file's path or a dict of settings; none is
            `guide`.

    Returns:
        The widget, which a notebook shows.

    >>> import yacht_sim as ys
    >>> widget = ys.widgets.advisor("22456", rules="no-relics")
    """
    rules, faces = load_rules(rules), list(read_roll(dice))
    widgets = require("ipywidgets", "lab", "The advisor")
    size = {"width": "64px", "height": "64px", "padding": "0"}
    buttons = [widgets.Button(layout=size, style={"font_size": "52px"}) for _ in faces]
    fields, answer = _fields(widgets, rules), widgets.HTML()
    title = f'<div class="tex2jax_ignore mathjax_ignore">Rules: {escape(rules.name)}</div>'

    def refresh(_change: object = None) -> None:
        given = {name: field.value for name, field in fields.items()}
        goal, for_a_goal = given.pop("goal"), given["objective"] == "goal"
        fields["goal"].disabled = not for_a_goal
        given["objective"] = f"reach-{goal}" if for_a_goal else given["objective"]
        given["total"] = max(given["total"], given["score"]) if given["total"] else None
        try:
            advice = advise(faces, rules, **given)
            answer.value, kept = title + advice_html(advice), advice.best.positions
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
    ranges = {
        "stage": (1, 1, rules.stages),
        "score": (0, 0, MAX_SCORE),
        "multiplier": (1, 1, MAX_SCORE),
        "plays_left": (rules.plays, 1, rules.plays),
        "rerolls_left": (rules.rerolls, 0, rules.rerolls),
        "total": (0, 0, MAX_SCORE),
    }
    fields = {
        name: widgets.BoundedIntText(
            *bounds, description=name.replace("_", " ").capitalize(), **look
        )
        for name, bounds in ranges.items()
    }
    objective = widgets.Dropdown(options=(*OBJECTIVES, "goal"), description="Play to", **look)
    goal = widgets.BoundedIntText(10_000, 0, MAX_SCORE, description="Goal", **look)
    return fields | {"objective": objective, "goal": goal}
