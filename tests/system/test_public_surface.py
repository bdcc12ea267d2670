"""The public names, arguments and flags are those in `tests/public_surface.txt`.

After adding one, write that file again with `python tests/system/test_public_surface.py`.
"""

import inspect
from pathlib import Path

from typer.main import get_command

import yacht_sim as ys
from yacht_sim.cli.app import app

SURFACE_FILE = Path(__file__).parent.parent / "public_surface.txt"
# The rest of `Source` is the interface between the package's own parts, and may change.
PUBLIC_IN_SOURCE = {"assumed", "calibrated_on", "coincidence"}


def describe(name, thing):
    """Yield a line for a function or a value, and a line for each member of a class or module."""
    if inspect.isfunction(thing):
        yield f"{name}({', '.join(argument_names(thing))})"
    elif inspect.ismodule(thing):
        for member in thing.__all__:
            yield from describe(f"{name}.{member}", getattr(thing, member))
    else:
        yield name
        if inspect.isclass(thing) and not issubclass(thing, Exception | tuple):
            for member in sorted(public_members(thing)):
                yield from describe(f"{name}.{member}", getattr(thing, member, None))


def argument_names(function):
    """Yield each argument's name, with a star before it if it can only be passed by name."""
    for name, parameter in inspect.signature(function).parameters.items():
        if name != "self":
            yield f"*{name}" if parameter.kind is parameter.KEYWORD_ONLY else name


def public_members(cls):
    members = {*dir(cls), *getattr(cls, "__dataclass_fields__", ())}
    if cls is ys.Source:
        members &= PUBLIC_IN_SOURCE
    return {member for member in members if not member.startswith("_")}


def public_surface():
    yield from describe("ys", ys)
    for name, command in get_command(app).commands.items():
        spellings = [word for given in command.params for word in given.opts + given.secondary_opts]
        yield " ".join(["yacht-sim", name, *(word for word in spellings if word.startswith("-"))])


def test_the_public_surface_is_the_one_promised():
    assert list(public_surface()) == SURFACE_FILE.read_text().splitlines()


if __name__ == "__main__":
    SURFACE_FILE.write_text("".join(f"{line}\n" for line in public_surface()))
