"""Named figures that show as a table in a notebook."""

import html
from collections.abc import Iterable


class Figures(dict[str, int | None]):
    """Metrics by name. One that is unknown is None."""

    def _repr_html_(self) -> str:
        return html_table(self.items())


def html_table(figures: Iterable[tuple[str, int | None]], caption: str = "") -> str:
    """A row for each figure, with `?` for one that is unknown."""
    rows = "".join(
        f"<tr><td>{html.escape(name)}</td><td>{'?' if value is None else f'{value:,}'}</td></tr>"
        for name, value in figures
    )
    return f"<table><caption>{html.escape(caption)}</caption>{rows}</table>"
