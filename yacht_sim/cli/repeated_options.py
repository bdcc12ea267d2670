"""Warn when an option is given twice. Typer would keep the last value and say nothing."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from typer.core import TyperCommand, TyperOption


class RepeatWarningCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # A trial parse, on a copy since it consumes its list. `as_given` has each option once for
        # every time that it was typed.
        values, _, as_given = self.make_parser(ctx).parse_args(list(args))
        options = [
            option
            for option in as_given
            if isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
        ]
        last_values = {option.opts[0]: values[str(option.name)] for option in options}
        warn_of_repeats([option.opts[0] for option in options], last_values)
        return super().parse_args(ctx, args)


def warn_of_repeats(names: Iterable[str], last_values: Mapping[str, object]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            warnings.warn(
                f"{name} is given {times} times, and only the last counts: {last_values[name]}.",
                stacklevel=1,
            )
