# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def fused_matmul_add_relu(x: T.Buffer((T.int64(4), T.int64(8)), "float32"), lv: T.Buffer((T.int64(8), T.int64(8)), "float32"), p_first_bias: T.Buffer((T.int64(8),), "float32"), compute_intermediate: T.Buffer((T.int64(4), T.int64(8)), "float32")):
        T.func_attr({"target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        matmul_intermediate = T.alloc_buffer((T.int64(4), T.int64(8)), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        T_add_intermediate = T.alloc_buffer((T.int64(4), T.int64(8)), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        for i0, i1, k in T.grid(T.int64(4), T.int64(8), T.int64(8)):
            if k == T.int64(0):
                matmul_intermediate[i0, i1] = T.float32(0.0)
            matmul_intermediate[i0, i1] = matmul_intermediate[i0, i1] + x[i0, k] * lv[k, i1]
        for ax0, ax1 in T.grid(T.int64(4), T.int64(8)):
            T_add_intermediate[ax0, ax1] = p_first_bias[ax1] + matmul_intermediate[ax0, ax1]
        for i0, i1 in T.grid(T.int64(4), T.int64(8)):
            compute_intermediate[i0, i1] = T.max(T_add_intermediate[i0, i1], T.float32(0.0))

    @T.prim_func(s_tir=True)
    def transpose(p_first_weight: T.Buffer((T.int64(8), T.int64(8)), "float32"), T_transpose: T.Buffer((T.int64(8), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 2, "target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        for ax0, ax1 in T.grid(T.int64(8), T.int64(8)):
            T_transpose[ax0, ax1] = p_first_weight[ax1, ax0]