# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def fused_matmul_add_relu(x: T.Buffer((T.int64(4), T.int64(8)), "float32"), lv: T.Buffer((T.int64(8), T.int64(8)), "float32"), p_first_bias: T.Buffer((T.int64(8),), "float32"), compute_intermediate: T.Buffer((T.int64(4), T.int64(8)), "float32")):
        T.func_attr({"target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        x_1 = x.view(T.int64(32))
        lv_1 = lv.view(T.int64(64))
        p_first_bias_1 = T.decl_buffer((T.int64(8),), data=p_first_bias.data)
        compute_intermediate_1 = compute_intermediate.view(T.int64(32))
        matmul_intermediate = T.alloc_buffer((T.int64(32),), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        T_add_intermediate = T.alloc_buffer((T.int64(32),), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        for i0, i1, k in T.grid(T.int64(4), T.int64(8), T.int64(8)):
            if k == T.int64(0):
                matmul_intermediate[i0 * T.int64(8) + i1] = T.float32(0.0)
            matmul_intermediate[i0 * T.int64(8) + i1] = matmul_intermediate[i0 * T.int64(8) + i1] + x_1[i0 * T.int64(8) + k] * lv_1[k * T.int64(8) + i1]
        for ax0, ax1 in T.grid(T.int64(4), T.int64(8)):
            T_add_intermediate[ax0 * T.int64(8) + ax1] = p_first_bias_1[ax1] + matmul_intermediate[ax0 * T.int64(8) + ax1]
        for i0, i1 in T.grid(T.int64(4), T.int64(8)):
            compute_intermediate_1[i0 * T.int64(8) + i1] = T.max(T_add_intermediate[i0 * T.int64(8) + i1], T.float32(0.0))

    @T.prim_func(s_tir=True)
    def transpose(p_first_weight: T.Buffer((T.int64(8), T.int64(8)), "float32"), T_transpose: T.Buffer((T.int64(8), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 2, "target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        p_first_weight_1 = p_first_weight.view(T.int64(64))
        T_transpose_1 = T_transpose.view(T.int64(64))
        for ax0, ax1 in T.grid(T.int64(8), T.int64(8)):
            T_transpose_1[ax0 * T.int64(8) + ax1] = p_first_weight_1[ax1 * T.int64(8) + ax0]