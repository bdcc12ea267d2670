"""The `page` command: write the coach as one web page, for a phone."""

from typing import Annotated

import yacht_sim as ys
from yacht_sim.base.wording import format_count
from yacht_sim.cli import options as opt
from yacht_sim.cli import output


def page(
    out: Annotated[str, opt.option("FILE", "Where to write it.")] = "yacht.html",
    rules: opt.Rules = None,
    source: opt.Source = None,
    start: Annotated[str | None, opt.option("DATE", "The first plan; yesterday if unset.")] = None,
    end: Annotated[
        str | None, opt.option("DATE", "The last; if unset, 60 days in all, or 7 on a saved game.")
    ] = None,
    tz: opt.Zone = None,
    json: opt.Json = False,
) -> None:
    """Write the coach as one offline page, for a phone.

    It gives advice beside the real game, each day's plan, and practice.

    Examples:
      yacht-sim page --out yacht.html
      yacht-sim page --source site.toml --start 2027-01-01 --end 2027-12-31
    """
    loaded = ys.load_source(source)
    dates = ys.write_page(out, rules, loaded, start=start, end=end, tz=tz)
    if json:
        output.print_json({"path": out, "source": loaded.name, "dates": dates})
    else:
        output.say(f"Wrote {out}. Open it in a browser, or put it on any static host.")
        output.say("An iPhone cannot open it as a file, so host it: see docs/page.md.")
        days = f"{format_count(len(dates), 'day')}, {dates[0]} to {dates[-1]}"
        if loaded.is_built_in:
            plans = (
                f"It has plans on the built-in dice for {days}. Those dice are yacht_sim's own, "
                "and may not be the site's. Its advice holds for any dice."
            )
        else:
            plans = f"It has plans from {loaded.name} for {days}."
        output.paragraphs([plans])
