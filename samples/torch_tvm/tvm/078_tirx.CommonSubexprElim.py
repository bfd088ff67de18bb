# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def fused_matmul_add_relu(x: T.Buffer((T.int64(4), T.int64(8)), "float32"), lv: T.Buffer((T.int64(8), T.int64(8)), "float32"), p_first_bias: T.Buffer((T.int64(8),), "float32"), compute_intermediate: T.Buffer((T.int64(4), T.int64(8)), "float32")):
        T.func_attr({"target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        matmul_intermediate = T.alloc_buffer((32,))
        x_1 = T.decl_buffer((32,), data=x.data)
        lv_1 = T.decl_buffer((64,), data=lv.data)
        p_first_bias_1 = T.decl_buffer((8,), data=p_first_bias.data)
        compute_intermediate_1 = T.decl_buffer((32,), data=compute_intermediate.data)
        matmul_intermediate_1 = T.decl_buffer((32,), data=matmul_intermediate.data)
        for i0, i1, k in T.grid(4, 8, 8):
            cse_v1: T.let[T.int32] = i0 * 8
            cse_v2: T.let[T.int32] = cse_v1 + i1
            if k == 0:
                matmul_intermediate[cse_v2] = T.float32(0.0)
            matmul_intermediate[cse_v2] = matmul_intermediate[cse_v2] + x_1[cse_v1 + k] * lv_1[k * 8 + i1]
        for ax0, ax1 in T.grid(4, 8):
            cse_v3: T.let[T.int32] = ax0 * 8 + ax1
            matmul_intermediate_1[cse_v3] = p_first_bias_1[ax1] + matmul_intermediate[cse_v3]
        for i0, i1 in T.grid(4, 8):
            cse_v4: T.let[T.int32] = i0 * 8 + i1
            compute_intermediate_1[cse_v4] = T.max(matmul_intermediate_1[cse_v4], T.float32(0.0))

    @T.prim_func(s_tir=True)
    def transpose(p_first_weight: T.Buffer((T.int64(8), T.int64(8)), "float32"), T_transpose: T.Buffer((T.int64(8), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 2, "target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        p_first_weight_1 = T.decl_buffer((64,), data=p_first_weight.data)
        T_transpose_1 = T.decl_buffer((64,), data=T_transpose.data)
        for ax0, ax1 in T.grid(8, 8):
            T_transpose_1[ax0 * 8 + ax1] = p_first_weight_1[ax1 * 8 + ax0]