# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis
# from tvm.script import relax as R

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def fused_matmul_add_relu(x: T.Buffer((T.int64(4), T.int64(8)), "float32"), lv: T.Buffer((T.int64(8), T.int64(8)), "float32"), p_first_bias: T.Buffer((T.int64(8),), "float32"), compute_intermediate: T.Buffer((T.int64(4), T.int64(8)), "float32")):
        T.func_attr({"tirx.noalias": True})
        # with T.sblock("root"):
        matmul_intermediate = T.sblock_alloc_buffer((T.int64(4), T.int64(8)))
        T_add_intermediate = T.sblock_alloc_buffer((T.int64(4), T.int64(8)))
        for i0, i1, k in T.grid(T.int64(4), T.int64(8), T.int64(8)):
            with T.sblock("matmul"):
                v_i0, v_i1, v_k = T.axis.remap("SSR", [i0, i1, k])
                T.reads(x[v_i0, v_k], lv[v_k, v_i1])
                T.writes(matmul_intermediate[v_i0, v_i1])
                with T.init():
                    matmul_intermediate[v_i0, v_i1] = T.float32(0.0)
                matmul_intermediate[v_i0, v_i1] = matmul_intermediate[v_i0, v_i1] + x[v_i0, v_k] * lv[v_k, v_i1]
        for ax0, ax1 in T.grid(T.int64(4), T.int64(8)):
            with T.sblock("T_add"):
                v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
                T.reads(p_first_bias[v_ax1], matmul_intermediate[v_ax0, v_ax1])
                T.writes(T_add_intermediate[v_ax0, v_ax1])
                T_add_intermediate[v_ax0, v_ax1] = p_first_bias[v_ax1] + matmul_intermediate[v_ax0, v_ax1]
        for i0, i1 in T.grid(T.int64(4), T.int64(8)):
            with T.sblock("compute"):
                v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
                T.reads(T_add_intermediate[v_i0, v_i1])
                T.writes(compute_intermediate[v_i0, v_i1])
                compute_intermediate[v_i0, v_i1] = T.max(T_add_intermediate[v_i0, v_i1], T.float32(0.0))

    @T.prim_func(s_tir=True)
    def transpose(p_first_weight: T.Buffer((T.int64(8), T.int64(8)), "float32"), T_transpose: T.Buffer((T.int64(8), T.int64(8)), "float32")):
        T.func_attr({"op_pattern": 2, "tirx.noalias": True})
        # with T.sblock("root"):
        for ax0, ax1 in T.grid(T.int64(8), T.int64(8)):
            with T.sblock("T_transpose"):
                v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
                T.reads(p_first_weight[v_ax1, v_ax0])
                T.writes(T_transpose[v_ax0, v_ax1])
                T_transpose[v_ax0, v_ax1] = p_first_weight[v_ax1, v_ax0]

    @R.function
    def main(x: R.Tensor((4, 8), dtype="float32"), p_first_weight: R.Tensor((8, 8), dtype="float32"), p_first_bias: R.Tensor((8,), dtype="float32"), p_second_weight: R.Tensor((8, 8), dtype="float32"), p_second_bias: R.Tensor((8,), dtype="float32")) -> R.Tuple(R.Tensor((4, 8), dtype="float32")):
        R.func_attr({"num_input": 1, "params": [metadata["ffi.Tensor"][0], metadata["ffi.Tensor"][1], metadata["ffi.Tensor"][2], metadata["ffi.Tensor"][3]], "relax.force_pure": True})
        cls = Module
        shape_heap: R.Any = R.null_value()
        R.call_packed("vm.builtin.check_tensor_info", x, 2, R.dtype("float32"), R.str("ErrorContext(fn=main, loc=param[0], param=x, annotation=R.Tensor((4, 8), dtype=\"float32\")) "), ty_args=(R.Tuple,))
        R.call_packed("vm.builtin.match_shape", x, shape_heap, 2, 0, 4, 0, 8, R.str("ErrorContext(fn=main, loc=param[0], param=x, annotation=R.Tensor((4, 8), dtype=\"float32\")) "), ty_args=(R.Tuple,))
        storage: R.Any = R.vm.alloc_storage(R.shape([256]), 0, R.dtype("uint8"), R.str("global"))
        alloc: R.Tensor((8, 8), dtype="float32") = R.vm.alloc_tensor(storage, 0, R.shape([8, 8]), R.dtype("float32"), 0)
        cls.transpose(p_first_weight, alloc)
        storage1: R.Any = R.vm.alloc_storage(R.shape([128]), 0, R.dtype("uint8"), R.str("global"))
        alloc1: R.Tensor((4, 8), dtype="float32") = R.vm.alloc_tensor(storage1, 0, R.shape([4, 8]), R.dtype("float32"), 0)
        R.vm.kill_object(storage1)
        cls.fused_matmul_add_relu(x, alloc, p_first_bias, alloc1)
        R.vm.kill_object(alloc)
        alloc2: R.Tensor((8, 8), dtype="float32") = R.vm.alloc_tensor(storage, 0, R.shape([8, 8]), R.dtype("float32"), 0)
        R.vm.kill_object(storage)
        cls.transpose(p_second_weight, alloc2)
        storage_1: R.Any = R.vm.alloc_storage(R.shape([128]), 0, R.dtype("uint8"), R.str("global"))
        alloc3: R.Tensor((4, 8), dtype="float32") = R.vm.alloc_tensor(storage_1, 0, R.shape([4, 8]), R.dtype("float32"), 0)
        R.vm.kill_object(storage_1)
        cls.fused_matmul_add_relu(alloc1, alloc2, p_second_bias, alloc3)
        R.vm.kill_object(alloc1)
        R.vm.kill_object(alloc2)
        gv: R.Tuple(R.Tensor((4, 8), dtype="float32")) = (alloc3,)
        R.vm.kill_object(alloc3)
        return gv

# Metadata omitted. Use show_meta=True in script() method to show it.