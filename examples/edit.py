"""Take a scope out of the functions that run on their own host, and leave it in those that run on a device."""

import irparse

module = irparse.parse("""
@I.ir_module
class Module:
    @T.prim_func
    def on_host(A: T.Buffer((4,), "float32")):
        T.func_attr({"target": T.target({"host": {"kind": "llvm"}, "kind": "llvm"})})
        with T.attr(0, "pipeline_exec_scope", 1):
            A[0] = T.float32(1.0)

    @T.prim_func
    def on_device(A: T.Buffer((4,), "float32")):
        T.func_attr({"target": T.target({"host": {"kind": "llvm"}, "kind": "cuda"})})
        with T.attr(0, "pipeline_exec_scope", 1):
            A[0] = T.float32(1.0)
""")
for name, function in module.functions.items():
    if function.target and function.target == function.host_target:
        module = irparse.unwrap(module, f"tir.attr[key=pipeline_exec_scope][function={name}]")
print(module.text)
print("still scoped:", [op.function.symbol for op in module.find("tir.attr")])
