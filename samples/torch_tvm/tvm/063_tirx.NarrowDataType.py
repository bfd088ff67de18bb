# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def fused_matmul_add_relu(x: T.Buffer((T.int64(4), T.int64(8)), "float32"), lv: T.Buffer((T.int64(8), T.int64(8)), "float32"), p_first_bias: T.Buffer((T.int64(8),), "float32"), compute_intermediate: T.Buffer((T.int64(4), T.int64(8)), "float32")):
        T.func_attr({"target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        x_1 = T.decl_buffer((32,), data=x.data)
        lv_1 = T.decl_buffer((64,), data=lv.data)
        p_first_bias_1 = T.decl_buffer((8,), data=p_first_bias.data)
        compute_intermediate_1 = T.decl_buffer((32,), data=compute_intermediate.data)
        matmul_intermediate = T.alloc_buffer((32,), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        T_add_intermediate = T.alloc_buffer((32,), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        for i0, i1, k in T.grid(4, 8, 8):
            if k == 0:
                matmul_intermediate[i0 * 8 + i1] = T.float32(0.0)
            matmul_intermediate[i0 * 8 + i1] = matmul_intermediate[i0 * 8 + i1] + x_1[i0 * 8 + k] * lv_1[k * 8 + i1]
        for ax0, ax1 in T.grid(4, 8):
            T_add_intermediate[ax0 * 8 + ax1] = p_first_bias_1[ax1] + matmul_intermediate[ax0 * 8 + ax1]
        for i0, i1 in T.grid(4, 8):
            compute_intermediate_1[i0 * 8 + i1] = T.max(T_add_intermediate[i0 * 8 + i1], T.float32(0.0))

    @T.prim_func(s_tir=True)
    def transpose(p_first_weight: T.Buffer((T.int64(8), T.int64(8)), "float32"), T_transpose: T.Buffer((T.int64(8), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 2, "target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        p_first_weight_1 = T.decl_buffer((64,), data=p_first_weight.data)
        T_transpose_1 = T.decl_buffer((64,), data=T_transpose.data)
        for ax0, ax1 in T.grid(8, 8):
            T_transpose_1[ax0 * 8 + ax1] = p_first_weight_1[ax1 * 8 + ax0]