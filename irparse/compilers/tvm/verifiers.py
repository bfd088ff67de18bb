"""TVM's own parsers of TVMScript and Relay."""

import re
from functools import partial

from irparse.bindings.providers import Provider
from irparse.bindings.tasks import load
from irparse.bindings.verify import ask
from irparse.errors import Error
from irparse.knowledge.verifiers import Check, Verifier
from irparse.views.module import Module

# The variable keeps Relay's autotuner from downloading its logs.
_TVM = Provider("TVM", "tvm.script", (("TOPHUB_LOCATION", "NONE"),))
_RELAY = _TVM._replace(module="tvm.relay")
_TABLE_ENTRY = re.compile(r'(?<![\w.%@])(?:metadata\["|meta\[[\w.]++\]\[)')
_RELAY_VERSION = '#[version = "0.0.5"]'


def _check_tvmscript(text: str) -> str:
    load("tvm.script").from_source(text, check_well_formed=True)
    return ""


def _check_relay(text: str, is_module: bool) -> str:
    relay = load("tvm.relay")
    module = relay.parse(text) if is_module else load("tvm").IRModule.from_expr(relay.parse_expr(text))
    relay.transform.InferType()(module)
    return ""


def _tvmscript_checks(module: Module) -> list[Check]:
    if not _TVM.installed:
        raise Error("checking TVMScript needs apache-tvm (`pip install apache-tvm`, or irparse's `tvm` extra)")
    _require_metadata(module)
    return [partial(ask, _TVM, _check_tvmscript, module.text)]


def _relay_checks(module: Module) -> list[Check]:
    if not _RELAY.installed:
        raise Error("checking Relay needs TVM 0.19 or older; apache-tvm on PyPI has no Relay")
    _require_metadata(module)
    if re.search(r"^@\S++ = primfn\(", module.text, re.M):
        raise Error("cannot check this module: Relay's parser does not read a primfn")
    text = module.text if "#[version" in module.text else f"{_RELAY_VERSION} {module.text}"
    is_module = re.search(r"^(?:def @|type )", module.text, re.M) is not None
    return [partial(ask, _RELAY, _check_relay, text, is_module)]


def _require_metadata(module: Module) -> None:
    if "core.metadata" not in module.op_counts() and _TABLE_ENTRY.search(module.text):
        raise Error("cannot check this module: its metadata table was omitted, and TVM cannot parse it without")


VERIFIERS = (
    Verifier(
        "tvmscript",
        _tvmscript_checks,
        executes="TVM checks TVMScript by running the Python in it: pass execute_tvmscript=True if you trust it",
    ),
    Verifier("relay", _relay_checks),
)
