"""Python imports this at start-up when a capture has put its folder on PYTHONPATH."""

import importlib
import json
import os
import sys


def _start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    hooks = importlib.import_module("irparse_hooks")
    if os.environ.get(hooks.SETTINGS_VARIABLE):
        settings = json.loads(os.environ[hooks.SETTINGS_VARIABLE])
        hooks.Capture(settings["directory"], settings["before"], settings["after"]).install(settings["hooks"])
    # This file hides the environment's own sitecustomize, which still has to run.
    sys.path[:] = [path for path in sys.path if os.path.abspath(path) != folder]
    own = sys.modules.pop("sitecustomize")
    try:
        importlib.import_module("sitecustomize")
    except ImportError as error:
        sys.modules["sitecustomize"] = own
        if error.name != "sitecustomize":
            raise


if __name__ == "sitecustomize":
    _start()
