# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis
# from tvm.script import relax as R

@I.ir_module
class Module:
    @T.prim_func(private=True, s_tir=True)
    def add(p_first_bias: T.Buffer((T.int64(8),), "float32"), lv1: T.Buffer((T.int64(4), T.int64(8)), "float32"), T_add: T.Buffer((T.int64(4), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 0, "tirx.noalias": True})
        # with T.sblock("root"):
        for ax0, ax1 in T.grid(T.int64(4), T.int64(8)):
            with T.sblock("T_add"):
                v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
                T.reads(p_first_bias[v_ax1], lv1[v_ax0, v_ax1])
                T.writes(T_add[v_ax0, v_ax1])
                T_add[v_ax0, v_ax1] = p_first_bias[v_ax1] + lv1[v_ax0, v_ax1]

    @T.prim_func(private=True, s_tir=True)
    def matmul(x: T.Buffer((T.int64(4), T.int64(8)), "float32"), lv: T.Buffer((T.int64(8), T.int64(8)), "float32"), matmul: T.Buffer((T.int64(4), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 4, "tirx.noalias": True})
        # with T.sblock("root"):
        for i0, i1, k in T.grid(T.int64(4), T.int64(8), T.int64(8)):
            with T.sblock("matmul"):
                v_i0, v_i1, v_k = T.axis.remap("SSR", [i0, i1, k])
                T.reads(x[v_i0, v_k], lv[v_k, v_i1])
                T.writes(matmul[v_i0, v_i1])
                with T.init():
                    matmul[v_i0, v_i1] = T.float32(0.0)
                matmul[v_i0, v_i1] = matmul[v_i0, v_i1] + x[v_i0, v_k] * lv[v_k, v_i1]

    @T.prim_func(private=True, s_tir=True)
    def relu(lv2: T.Buffer((T.int64(4), T.int64(8)), "float32"), compute: T.Buffer((T.int64(4), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 0, "tirx.noalias": True})
        # with T.sblock("root"):
        for i0, i1 in T.grid(T.int64(4), T.int64(8)):
            with T.sblock("compute"):
                v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
                T.reads(lv2[v_i0, v_i1])
                T.writes(compute[v_i0, v_i1])
                compute[v_i0, v_i1] = T.max(lv2[v_i0, v_i1], T.float32(0.0))

    @T.prim_func(private=True, s_tir=True)
    def transpose(p_first_weight: T.Buffer((T.int64(8), T.int64(8)), "float32"), T_transpose: T.Buffer((T.int64(8), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 2, "tirx.noalias": True})
        # with T.sblock("root"):
        for ax0, ax1 in T.grid(T.int64(8), T.int64(8)):
            with T.sblock("T_transpose"):
                v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
                T.reads(p_first_weight[v_ax1, v_ax0])
                T.writes(T_transpose[v_ax0, v_ax1])
                T_transpose[v_ax0, v_ax1] = p_first_weight[v_ax1, v_ax0]

    @R.function(private=True)
    def fused_matmul_add_relu(x: R.Tensor((4, 8), dtype="float32"), lv: R.Tensor((8, 8), dtype="float32"), p_first_bias: R.Tensor((8,), dtype="float32")) -> R.Tensor((4, 8), dtype="float32"):
        R.func_attr({"Primitive": True})
        cls = Module
        with R.dataflow():
            lv1 = R.call_tir(cls.matmul, (x, lv), out_ty=R.Tensor((4, 8), dtype="float32"))
            lv2 = R.call_tir(cls.add, (p_first_bias, lv1), out_ty=R.Tensor((4, 8), dtype="float32"))
            gv = R.call_tir(cls.relu, (lv2,), out_ty=R.Tensor((4, 8), dtype="float32"))
            R.output(gv)
        return gv

    @R.function
    def main(x: R.Tensor((4, 8), dtype="float32"), p_first_weight: R.Tensor((8, 8), dtype="float32"), p_first_bias: R.Tensor((8,), dtype="float32"), p_second_weight: R.Tensor((8, 8), dtype="float32"), p_second_bias: R.Tensor((8,), dtype="float32")) -> R.Tuple(R.Tensor((4, 8), dtype="float32")):
        R.func_attr({"num_input": 1, "params": [metadata["ffi.Tensor"][0], metadata["ffi.Tensor"][1], metadata["ffi.Tensor"][2], metadata["ffi.Tensor"][3]]})
        cls = Module
        with R.dataflow():
            lv = R.call_tir(cls.transpose, (p_first_weight,), out_ty=R.Tensor((8, 8), dtype="float32"))
            lv_1: R.Tensor((4, 8), dtype="float32") = cls.fused_matmul_add_relu(x, lv, p_first_bias)
            lv4 = R.call_tir(cls.transpose, (p_second_weight,), out_ty=R.Tensor((8, 8), dtype="float32"))
            lv1: R.Tensor((4, 8), dtype="float32") = cls.fused_matmul_add_relu(lv_1, lv4, p_second_bias)
            gv: R.Tuple(R.Tensor((4, 8), dtype="float32")) = (lv1,)
            R.output(gv)
        return gv

# Metadata omitted. Use show_meta=True in script() method to show it.