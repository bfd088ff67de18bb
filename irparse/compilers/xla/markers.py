"""The lines between which `--xla_dump_to=-` prints each file."""

from irparse.dumps.markers import Marker, MarkerStyle

MARKERS = (
    MarkerStyle(
        b"*** Begin ", r"\*\*\* Begin (?=\S*module_\d)", r"\*\*\* Begin (.+) \*\*\*", Marker(),
        # XLA replaces spaces only in the names of real files.
        lambda marker, match: marker._replace(file_name=match[1].replace(" ", "_")),
    ),
    MarkerStyle(b"*** End ", r"\*\*\* End (?=\S*module_\d)", r"\*\*\* End .+ \*\*\*", Marker(opens=False)),
)  # fmt: skip
