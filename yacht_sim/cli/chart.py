"""The `chart` command: draw one chart to a file."""

from typing import Annotated

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.names import match_name
from yacht_sim.cli import options as opt
from yacht_sim.cli import output
from yacht_sim.cli.objective import objective_note
from yacht_sim.cli.output_files import OutputFiles

_KINDS = ("survival", "lost_at_stage", "losses", "ranking", "scores", "hands", "keeps")


def chart(
    kind: Annotated[str, opt.argument("KIND", f"One of {', '.join(_KINDS)}.")],
    policies: opt.Policies = None,
    plot: Annotated[str | None, opt.option("FILE", "Where to draw; KIND.png if unset.")] = None,
    title: opt.Title = None,
    rules: opt.Rules = None,
    runs: opt.Runs = None,
    seed: opt.Seed = None,
    stage: Annotated[str | None, opt.option("N", "For keeps; the last if unset.")] = None,
    plays_left: Annotated[str, opt.option("N", "For keeps.")] = "1",
    rerolls_left: Annotated[str | None, opt.option("N", "For keeps; all if unset.")] = None,
    out: opt.Out = None,
    json: opt.Json = False,
    multiplier: Annotated[str | None, opt.option("N", "For keeps; a middle one if unset.")] = None,
    objective: Annotated[str | None, opt.option("AIM", "For ranking; as for compare.")] = None,
) -> None:
    """Draw one chart; --out and --json give its data.

    lost_at_stage shows where runs die, and losses shows risks that are too
    small to see there. The charts hands and keeps show one policy, optimal
    unless named. For a calendar use 'days --plot', and for a heat map
    'sweep --plot'.

    Examples:
      yacht-sim chart lost_at_stage --rules no-relics --title "Where runs die"
      yacht-sim chart scores optimal-score most-common stand
      yacht-sim chart keeps --rules no-relics --plot keeps.svg
      yacht-sim chart keeps reach-10000 --multiplier 972
    """
    kind = match_name(kind, _KINDS, "chart")
    if objective is not None and kind != "ranking":
        raise YachtError(f"the chart '{kind}' ranks nothing, so it takes no --objective.")
    files = OutputFiles(out, plot or f"{kind}.png", title)
    if kind in ("hands", "keeps"):
        if policies and len(policies) > 1:
            raise YachtError(f"the chart '{kind}' shows one policy. Name just one.")
        policy = policies[0] if policies else "optimal"
        if kind == "hands":
            frame = ys.evaluate(policy, rules).hands()
        else:
            frame = ys.keep_map(
                policy,
                rules,
                stage=stage,
                multiplier=multiplier,
                plays_left=plays_left,
                rerolls_left=rerolls_left,
            )
    elif kind == "scores":
        frame = ys.score_distributions(policies or None, rules)
    elif kind == "ranking":
        frame = ys.compare(policies or None, rules, runs, seed, objective=objective)
        output.footnotes([objective_note(frame.attrs["objective"])])
    else:
        frame = ys.survival(policies or None, rules, runs, seed)
    if json:
        output.print_json(output.frame_json(frame))
    files.save(frame, kind)
