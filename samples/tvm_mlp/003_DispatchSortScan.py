# from tvm.script import ir as I
# from tvm.script import relax as R

@I.ir_module
class Module:
    @R.function
    def main(x: R.Tensor((4, 16), dtype="float32"), w0: R.Tensor((16, 16), dtype="float32"), w1: R.Tensor((16, 16), dtype="float32"), w2: R.Tensor((16, 16), dtype="float32")) -> R.Tensor((4, 16), dtype="float32"):
        with R.dataflow():
            lv: R.Tensor((4, 16), dtype="float32") = R.matmul(x, w0, out_dtype=None)
            lv1: R.Tensor((4, 16), dtype="float32") = R.nn.relu(lv)
            lv2: R.Tensor((16, 16), dtype="float32") = R.permute_dims(w1, axes=None)
            lv3: R.Tensor((4, 16), dtype="float32") = R.matmul(lv1, lv2, out_dtype=None)
            lv4: R.Tensor((4, 16), dtype="float32") = R.nn.relu(lv3)
            lv5: R.Tensor((4, 16), dtype="float32") = R.add(lv4, lv1)
            lv6: R.Tensor((4, 16), dtype="float32") = R.matmul(lv5, w2, out_dtype=None)
            lv7: R.Tensor((4, 16), dtype="float32") = R.nn.relu(lv6)
            lv8: R.Tensor((4, 16), dtype="float32") = R.add(lv7, lv5)
            gv: R.Tensor((4, 16), dtype="float32") = lv8
            R.output(gv)
        return gv