"""The names under which TVM's kernels run."""

import re

from irparse.knowledge.profiles import Profiler

# Splitting host from device gives a function's launches the names `f_kernel`, `f_kernel_1`, ...
_DEVICE_SUFFIX = re.compile(r"_kernel_?\d*+$")

PROFILES = (Profiler(other_names=lambda name: [_DEVICE_SUFFIX.sub("", name.removeprefix("__tvm_ffi_"))]),)
