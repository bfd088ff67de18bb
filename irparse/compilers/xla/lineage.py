"""What ties an HLO instruction to the one it came from, and to the code generated for it."""

import re

from irparse.graph.site import Site
from irparse.knowledge.lineage import Clues, Names

_HELPER = re.compile(r"_(?:impl|kernel|wrapped)$|__\d++$")


def _parameter(site: Site) -> int | None:
    if site.name != "hlo.parameter":
        return None
    number = re.search(r"\d{1,9}", site.attrs.get("number") or site.form.text)
    return int(number[0]) if number else None


LINEAGE = (Clues(("hlo",), Names.LASTING, _parameter, kernel_of=lambda symbol: _HELPER.sub("", symbol)),)
