"""The files of `--out` and `--plot`. They are checked before the work, and written after it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import yacht_sim as ys
from yacht_sim.base.errors import YachtError
from yacht_sim.base.files import check_writable, read_bytes, real_path, replace_atomically, to_path
from yacht_sim.base.names import match_name
from yacht_sim.base.progress import note

_PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
# This goes in a picture's metadata. A file without it is backed up before it is drawn over.
_MARK = "yacht-sim chart"
_MAX_TITLE = 300  # characters; more would leave no room for the chart


@dataclass(frozen=True)
class OutputFiles:
    out: str | None = None
    plot: str | None = None
    title: str | None = None
    has_report: bool = False  # whether the command can write a report to an `out` that is HTML

    def __post_init__(self) -> None:
        if self.report is not None:
            check_writable(self.report)
        elif self.out is not None:
            from yacht_sim.formats.exporting import check_export

            check_export(self.out)
        if self.plot is not None:
            match_name(to_path(self.plot).suffix, _PICTURES, "picture extension")
            check_writable(self.plot)
        if self.title is not None:
            if self.plot is None and self.report is None:
                or_report = ", or --out report.html" if self.has_report else ""
                raise YachtError(f"--title has no chart to go on. Add --plot chart.png{or_report}.")
            if len(self.title) > _MAX_TITLE:
                raise YachtError(f"--title takes up to {_MAX_TITLE} characters. Shorten it.")

    @property
    def report(self) -> str | None:
        """The path of `--out`, if that asks for a report. The command must write that itself."""
        if self.out is None or not self.has_report:
            return None
        from yacht_sim.formats.exporting import REPORT_EXTENSIONS

        return self.out if to_path(self.out).suffix.lower() in REPORT_EXTENSIONS else None

    def save(self, result: Any, chart: str = "", **settings: Any) -> None:
        """Export `result`, and draw it with the function of `yacht_sim.plots` named `chart`."""
        if self.out is not None and self.report is None:
            ys.export(result, self.out)
            note(f"Wrote {self.out}")
        if self.plot is not None:
            _draw(self.plot, chart, result, settings | {"title": self.title})
            note(f"Wrote {self.plot}")


def check_distinct_files(path_by_option: Mapping[str, str | None]) -> None:
    """Refuse two options that name one file, since the second would overwrite the first."""
    option_by_file: dict[object, str] = {}
    for option, path in path_by_option.items():
        if path is not None:
            other = option_by_file.setdefault(real_path(path), option)
            if other != option:
                raise YachtError(f"{other} and {option} both name {path}. Give each its own file.")


def _draw(path: str, chart: str, result: Any, settings: dict[str, Any]) -> None:
    import matplotlib.pyplot as plt

    figure = getattr(ys.plots, chart)(result, **settings).figure
    kind = to_path(path).suffix[1:].lower()
    mark: dict[str, Any] = {"metadata": {"Creator": _MARK}}
    if kind in ("jpg", "jpeg"):
        mark = {"pil_kwargs": {"comment": _MARK}}
    try:
        # The lambda says whether the old file is one of our charts, and so needs no backup.
        with replace_atomically(path, lambda old: _MARK.encode() in read_bytes(old)) as draft:
            figure.savefig(draft, format=kind, dpi=120, **mark)
    finally:
        plt.close(figure)
