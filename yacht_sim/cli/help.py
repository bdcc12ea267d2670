"""Where our commands differ from Typer's: a plain `--help`, and no option dropped in silence."""

import inspect
from typing import Any

from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from typer.core import TyperCommand, TyperGroup, TyperOption

from yacht_sim.cli import options, output


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, order = self.make_parser(ctx).parse_args(list(args))
        given = [one for one in order if isinstance(one, TyperOption)]
        single = [one for one in given if not (one.multiple or one.is_flag)]
        last = {one.opts[0]: values[str(one.name)] for one in single}
        options.warn_of_repeats((one.opts[0] for one in single), last)
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [one for one in self.params if one.param_type_name == "argument"]
        return ["[OPTIONS]", *map(_spelling, arguments)]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _introduce(self, ctx)
        for kind in ("argument", "option"):
            _list(f"{kind.capitalize()}s", _described(self, ctx, kind))


class Program(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _introduce(self, ctx)
        commands: dict[str, Any] = dict(self.commands)
        for panel in dict.fromkeys(command.rich_help_panel for command in commands.values()):
            members = {name: c for name, c in commands.items() if c.rich_help_panel == panel}
            _list(panel, [(name, c.help.partition("\n")[0]) for name, c in members.items()])
        _list("Options", _described(self, ctx, "option"))


def _introduce(command: Any, context: Any) -> None:
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    output.heading(f"Usage: {usage}")
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        if paragraph.startswith("\b"):  # to be kept line for line
            output.say(paragraph[1:])
        else:
            output.paragraphs(["\n" + " ".join(paragraph.split())])


def _described(command: Any, context: Any, kind: str) -> list[tuple[str, str]]:
    return [
        (_spelling(one), f"{one.help}{f' Default: {one.default}.' * isinstance(one.default, str)}")
        for one in command.get_params(context)
        if one.param_type_name == kind
    ]


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        name = parameter.metavar + "..." * (parameter.nargs != 1)
        return str(name if parameter.required else f"[{name}]")
    flags = ", ".join([*parameter.opts, *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {parameter.metavar}"


def _list(title: str, rows: list[tuple[str, str]]) -> None:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True, style="cyan")
    for row in rows:
        grid.add_row(*map(Text, row))
    if rows:
        output.heading(f"\n{title}:")
        output.draw(Padding(grid, (0, 0, 0, 2), expand=False))
