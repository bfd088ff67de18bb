"""Python imports this at start-up when `irparse capture` has put its folder on PYTHONPATH."""

import importlib
import json
import os
import sys


def _start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    hooks = importlib.import_module("irparse_hooks")
    hooks.watch_tvm(**json.loads(os.environ[hooks.SETTINGS_VARIABLE]))
    # This file hides the environment's own sitecustomize, which still has to run.
    sys.path[:] = [path for path in sys.path if os.path.abspath(path) != folder]
    own = sys.modules.pop("sitecustomize")
    try:
        importlib.import_module("sitecustomize")
    except ImportError as error:
        sys.modules["sitecustomize"] = own
        if error.name != "sitecustomize":
            raise


if __name__ == "sitecustomize" and "IRPARSE_CAPTURE" in os.environ:
    _start()
