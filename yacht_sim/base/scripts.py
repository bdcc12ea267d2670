"""Our JavaScript modules, joined into one plain script."""

import re
from importlib.resources.abc import Traversable

_IMPORT = re.compile(r'^import [^;]*? from "\./(.+?)";\n', re.MULTILINE)


def bundled(folder: Traversable, name: str = "main.js", done: set[str] | None = None) -> str:
    """A module after all that it imports. So their top-level names must not clash."""
    done = set() if done is None else done
    if name in done:
        return ""
    done.add(name)
    text = (folder / name).read_text(encoding="utf-8")
    before = "".join(bundled(folder, imported, done) for imported in _IMPORT.findall(text))
    return before + re.sub(r"^export ", "", _IMPORT.sub("", text), flags=re.MULTILINE)
