# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def fused_matmul_relu(x: T.Buffer((T.int64(4), T.int64(16)), "float32"), w0: T.Buffer((T.int64(16), T.int64(16)), "float32"), compute_intermediate: T.Buffer((T.int64(4), T.int64(16)), "float32")):
        T.func_attr({"target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        matmul_intermediate = T.alloc_buffer((64,))
        x_1 = T.decl_buffer((64,), data=x.data)
        w0_1 = T.decl_buffer((256,), data=w0.data)
        compute_intermediate_1 = T.decl_buffer((64,), data=compute_intermediate.data)
        for i0, i1, k in T.grid(4, 16, 16):
            cse_v1: T.let[T.int32] = i0 * 16
            cse_v2: T.let[T.int32] = cse_v1 + i1
            if k == 0:
                matmul_intermediate[cse_v2] = T.float32(0.0)
            matmul_intermediate[cse_v2] = matmul_intermediate[cse_v2] + x_1[cse_v1 + k] * w0_1[k * 16 + i1]
        for i0, i1 in T.grid(4, 16):
            cse_v3: T.let[T.int32] = i0 * 16 + i1
            compute_intermediate_1[cse_v3] = T.max(matmul_intermediate[cse_v3], T.float32(0.0))

    @T.prim_func(s_tir=True)
    def fused_matmul_relu_add(lv1: T.Buffer((T.int64(4), T.int64(16)), "float32"), lv2: T.Buffer((T.int64(16), T.int64(16)), "float32"), T_add_intermediate: T.Buffer((T.int64(4), T.int64(16)), "float32")):
        T.func_attr({"target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        matmul_intermediate = T.alloc_buffer((64,))
        lv1_1 = T.decl_buffer((64,), data=lv1.data)
        lv2_1 = T.decl_buffer((256,), data=lv2.data)
        T_add_intermediate_1 = T.decl_buffer((64,), data=T_add_intermediate.data)
        matmul_intermediate_1 = T.decl_buffer((64,), data=matmul_intermediate.data)
        for i0, i1, k in T.grid(4, 16, 16):
            cse_v1: T.let[T.int32] = i0 * 16
            cse_v2: T.let[T.int32] = cse_v1 + i1
            if k == 0:
                matmul_intermediate[cse_v2] = T.float32(0.0)
            matmul_intermediate[cse_v2] = matmul_intermediate[cse_v2] + lv1_1[cse_v1 + k] * lv2_1[k * 16 + i1]
        for i0, i1 in T.grid(4, 16):
            cse_v3: T.let[T.int32] = i0 * 16 + i1
            matmul_intermediate_1[cse_v3] = T.max(matmul_intermediate[cse_v3], T.float32(0.0))
        for ax0, ax1 in T.grid(4, 16):
            cse_v4: T.let[T.int32] = ax0 * 16 + ax1
            T_add_intermediate_1[cse_v4] = matmul_intermediate_1[cse_v4] + lv1_1[cse_v4]

    @T.prim_func(s_tir=True)
    def transpose(w1: T.Buffer((T.int64(16), T.int64(16)), "float32"), T_transpose: T.Buffer((T.int64(16), T.int64(16)), "float32")):
        T.func_attr({"op_pattern": 2, "target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        w1_1 = T.decl_buffer((256,), data=w1.data)
        T_transpose_1 = T.decl_buffer((256,), data=T_transpose.data)
        for ax0, ax1 in T.grid(16, 16):
            T_transpose_1[ax0 * 16 + ax1] = w1_1[ax1 * 16 + ax0]