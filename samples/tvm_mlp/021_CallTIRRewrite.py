# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis
# from tvm.script import relax as R

@I.ir_module
class Module:
    @T.prim_func(private=True, s_tir=True)
    def fused_matmul_relu(x: T.Buffer((T.int64(4), T.int64(16)), "float32"), w0: T.Buffer((T.int64(16), T.int64(16)), "float32"), compute_intermediate: T.Buffer((T.int64(4), T.int64(16)), "float32")):
        T.func_attr({"tirx.noalias": True})
        # with T.sblock("root"):
        matmul_intermediate = T.sblock_alloc_buffer((T.int64(4), T.int64(16)))
        for i0, i1, k in T.grid(T.int64(4), T.int64(16), T.int64(16)):
            with T.sblock("matmul"):
                v_i0, v_i1, v_k = T.axis.remap("SSR", [i0, i1, k])
                T.reads(x[v_i0, v_k], w0[v_k, v_i1])
                T.writes(matmul_intermediate[v_i0, v_i1])
                with T.init():
                    matmul_intermediate[v_i0, v_i1] = T.float32(0.0)
                matmul_intermediate[v_i0, v_i1] = matmul_intermediate[v_i0, v_i1] + x[v_i0, v_k] * w0[v_k, v_i1]
        for i0, i1 in T.grid(T.int64(4), T.int64(16)):
            with T.sblock("compute"):
                v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
                T.reads(matmul_intermediate[v_i0, v_i1])
                T.writes(compute_intermediate[v_i0, v_i1])
                compute_intermediate[v_i0, v_i1] = T.max(matmul_intermediate[v_i0, v_i1], T.float32(0.0))

    @T.prim_func(private=True, s_tir=True)
    def fused_matmul_relu_add(lv1: T.Buffer((T.int64(4), T.int64(16)), "float32"), lv2: T.Buffer((T.int64(16), T.int64(16)), "float32"), T_add_intermediate: T.Buffer((T.int64(4), T.int64(16)), "float32")):
        T.func_attr({"tirx.noalias": True})
        # with T.sblock("root"):
        matmul_intermediate = T.sblock_alloc_buffer((T.int64(4), T.int64(16)))
        compute_intermediate = T.sblock_alloc_buffer((T.int64(4), T.int64(16)))
        for i0, i1, k in T.grid(T.int64(4), T.int64(16), T.int64(16)):
            with T.sblock("matmul"):
                v_i0, v_i1, v_k = T.axis.remap("SSR", [i0, i1, k])
                T.reads(lv1[v_i0, v_k], lv2[v_k, v_i1])
                T.writes(matmul_intermediate[v_i0, v_i1])
                with T.init():
                    matmul_intermediate[v_i0, v_i1] = T.float32(0.0)
                matmul_intermediate[v_i0, v_i1] = matmul_intermediate[v_i0, v_i1] + lv1[v_i0, v_k] * lv2[v_k, v_i1]
        for i0, i1 in T.grid(T.int64(4), T.int64(16)):
            with T.sblock("compute"):
                v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
                T.reads(matmul_intermediate[v_i0, v_i1])
                T.writes(compute_intermediate[v_i0, v_i1])
                compute_intermediate[v_i0, v_i1] = T.max(matmul_intermediate[v_i0, v_i1], T.float32(0.0))
        for ax0, ax1 in T.grid(T.int64(4), T.int64(16)):
            with T.sblock("T_add"):
                v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
                T.reads(compute_intermediate[v_ax0, v_ax1], lv1[v_ax0, v_ax1])
                T.writes(T_add_intermediate[v_ax0, v_ax1])
                T_add_intermediate[v_ax0, v_ax1] = compute_intermediate[v_ax0, v_ax1] + lv1[v_ax0, v_ax1]

    @T.prim_func(private=True, s_tir=True)
    def transpose(w1: T.Buffer((T.int64(16), T.int64(16)), "float32"), T_transpose: T.Buffer((T.int64(16), T.int64(16)), "float32")):
        T.func_attr({"op_pattern": 2, "tirx.noalias": True})
        # with T.sblock("root"):
        for ax0, ax1 in T.grid(T.int64(16), T.int64(16)):
            with T.sblock("T_transpose"):
                v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
                T.reads(w1[v_ax1, v_ax0])
                T.writes(T_transpose[v_ax0, v_ax1])
                T_transpose[v_ax0, v_ax1] = w1[v_ax1, v_ax0]

    @R.function
    def main(x: R.Tensor((4, 16), dtype="float32"), w0: R.Tensor((16, 16), dtype="float32"), w1: R.Tensor((16, 16), dtype="float32"), w2: R.Tensor((16, 16), dtype="float32")) -> R.Tensor((4, 16), dtype="float32"):
        R.func_attr({"relax.force_pure": True})
        cls = Module
        alloc: R.Tensor((4, 16), dtype="float32") = R.builtin.alloc_tensor(R.shape([4, 16]), R.dtype("float32"), 0, R.str("global"), ty_args=(R.Tensor((4, 16), dtype="float32"),))
        cls.fused_matmul_relu(x, w0, alloc)
        lv: R.Tensor((4, 16), dtype="float32") = alloc
        alloc1: R.Tensor((16, 16), dtype="float32") = R.builtin.alloc_tensor(R.shape([16, 16]), R.dtype("float32"), 0, R.str("global"), ty_args=(R.Tensor((16, 16), dtype="float32"),))
        cls.transpose(w1, alloc1)
        lv2: R.Tensor((16, 16), dtype="float32") = alloc1
        alloc2: R.Tensor((4, 16), dtype="float32") = R.builtin.alloc_tensor(R.shape([4, 16]), R.dtype("float32"), 0, R.str("global"), ty_args=(R.Tensor((4, 16), dtype="float32"),))
        cls.fused_matmul_relu_add(lv, lv2, alloc2)
        lv1: R.Tensor((4, 16), dtype="float32") = alloc2
        alloc3: R.Tensor((4, 16), dtype="float32") = R.builtin.alloc_tensor(R.shape([4, 16]), R.dtype("float32"), 0, R.str("global"), ty_args=(R.Tensor((4, 16), dtype="float32"),))
        cls.fused_matmul_relu_add(lv1, w2, alloc3)
        gv: R.Tensor((4, 16), dtype="float32") = alloc3
        return gv