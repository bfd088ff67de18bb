# from tvm.script import ir as I
# from tvm.script import relax as R

@I.ir_module
class Module:
    @R.function
    def main(x: R.Tensor((4, 8), dtype="float32"), p_first_weight: R.Tensor((8, 8), dtype="float32"), p_first_bias: R.Tensor((8,), dtype="float32"), p_second_weight: R.Tensor((8, 8), dtype="float32"), p_second_bias: R.Tensor((8,), dtype="float32")) -> R.Tuple(R.Tensor((4, 8), dtype="float32")):
        R.func_attr({"num_input": 1})
        with R.dataflow():
            lv: R.Tensor((8, 8), dtype="float32") = R.permute_dims(p_first_weight, axes=[1, 0])
            lv1: R.Tensor((4, 8), dtype="float32") = R.matmul(x, lv, out_dtype="float32")
            lv2: R.Tensor((4, 8), dtype="float32") = R.add(p_first_bias, lv1)
            lv3: R.Tensor((4, 8), dtype="float32") = R.nn.relu(lv2)
            lv4: R.Tensor((8, 8), dtype="float32") = R.permute_dims(p_second_weight, axes=[1, 0])
            lv5: R.Tensor((4, 8), dtype="float32") = R.matmul(lv3, lv4, out_dtype="float32")
            lv6: R.Tensor((4, 8), dtype="float32") = R.add(p_second_bias, lv5)
            lv7: R.Tensor((4, 8), dtype="float32") = R.nn.relu(lv6)
            gv: R.Tuple(R.Tensor((4, 8), dtype="float32")) = (lv7,)
            R.output(gv)
        return gv