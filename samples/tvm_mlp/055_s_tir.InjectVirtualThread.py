# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def fused_matmul_relu(x: T.Buffer((T.int64(4), T.int64(16)), "float32"), w0: T.Buffer((T.int64(16), T.int64(16)), "float32"), compute_intermediate: T.Buffer((T.int64(4), T.int64(16)), "float32")):
        T.func_attr({"target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        x_1 = T.decl_buffer((64,), data=x.data)
        w0_1 = T.decl_buffer((256,), data=w0.data)
        compute_intermediate_1 = T.decl_buffer((64,), data=compute_intermediate.data)
        matmul_intermediate = T.alloc_buffer((64,), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        for i0, i1, k in T.grid(4, 16, 16):
            if k == 0:
                matmul_intermediate[i0 * 16 + i1] = T.float32(0.0)
            matmul_intermediate[i0 * 16 + i1] = matmul_intermediate[i0 * 16 + i1] + x_1[i0 * 16 + k] * w0_1[k * 16 + i1]
        for i0, i1 in T.grid(4, 16):
            compute_intermediate_1[i0 * 16 + i1] = T.max(matmul_intermediate[i0 * 16 + i1], T.float32(0.0))

    @T.prim_func(s_tir=True)
    def fused_matmul_relu_add(lv1: T.Buffer((T.int64(4), T.int64(16)), "float32"), lv2: T.Buffer((T.int64(16), T.int64(16)), "float32"), T_add_intermediate: T.Buffer((T.int64(4), T.int64(16)), "float32")):
        T.func_attr({"target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        lv1_1 = T.decl_buffer((64,), data=lv1.data)
        lv2_1 = T.decl_buffer((256,), data=lv2.data)
        T_add_intermediate_1 = T.decl_buffer((64,), data=T_add_intermediate.data)
        matmul_intermediate = T.alloc_buffer((64,), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        compute_intermediate = T.alloc_buffer((64,), annotations={"buffer_allocated_addr": [], "buffer_data_alignment": 64})
        for i0, i1, k in T.grid(4, 16, 16):
            if k == 0:
                matmul_intermediate[i0 * 16 + i1] = T.float32(0.0)
            matmul_intermediate[i0 * 16 + i1] = matmul_intermediate[i0 * 16 + i1] + lv1_1[i0 * 16 + k] * lv2_1[k * 16 + i1]
        for i0, i1 in T.grid(4, 16):
            compute_intermediate[i0 * 16 + i1] = T.max(matmul_intermediate[i0 * 16 + i1], T.float32(0.0))
        for ax0, ax1 in T.grid(4, 16):
            T_add_intermediate_1[ax0 * 16 + ax1] = compute_intermediate[ax0 * 16 + ax1] + lv1_1[ax0 * 16 + ax1]

    @T.prim_func(s_tir=True)
    def transpose(w1: T.Buffer((T.int64(16), T.int64(16)), "float32"), T_transpose: T.Buffer((T.int64(16), T.int64(16)), "float32")):
        T.func_attr({"op_pattern": 2, "target": T.target({"host": {"keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}, "keys": ["cpu"], "kind": "llvm", "mtriple": "x86_64-conda-linux-gnu", "tag": ""}), "tirx.noalias": True})
        w1_1 = T.decl_buffer((256,), data=w1.data)
        T_transpose_1 = T.decl_buffer((256,), data=T_transpose.data)
        for ax0, ax1 in T.grid(16, 16):
            T_transpose_1[ax0 * 16 + ax1] = w1_1[ax1 * 16 + ax0]