"""The threads and shared memory in the `.json` file of a cache entry."""

import json

from irparse.compilers.triton.layouts import METADATA
from irparse.knowledge.launches import LaunchFile
from irparse.knowledge.meanings import Launch, product


def _read(data: bytes, function: str) -> Launch:
    try:
        metadata = json.loads(data)
    except (ValueError, RecursionError):
        return Launch()
    if not isinstance(metadata, dict) or metadata.get("name") != function:
        return Launch()
    target = metadata.get("target")
    stated = (target if isinstance(target, dict) else {}) | metadata
    numbers = {key: value for key, value in stated.items() if type(value) is int}
    return Launch(None, product((numbers.get("num_warps"), numbers.get("warp_size"))), numbers.get("shared"))


LAUNCHES = (LaunchFile(METADATA, _read),)
