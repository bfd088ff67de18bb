"""The frame of a module's operations. Importing this imports pandas."""

from typing import Any

import pandas


class OpFrame(pandas.DataFrame):
    @property
    def _constructor(self) -> type["OpFrame"]:
        return OpFrame

    def to_parquet(self, *args: Any, **options: Any) -> Any:
        """Parquet has no list of mixed types, so if any size is symbolic, all are written as text."""
        frame = pandas.DataFrame(self)
        shapes = list(frame["shape"]) if "shape" in frame else []
        if any(isinstance(size, str) for shape in shapes if isinstance(shape, tuple) for size in shape):
            texts = [list(map(str, shape)) if isinstance(shape, tuple) else None for shape in shapes]
            frame = frame.assign(shape=pandas.Series(texts, frame.index, object))
        return frame.to_parquet(*args, **options)
