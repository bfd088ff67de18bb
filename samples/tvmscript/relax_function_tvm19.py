# from tvm.script import relax as R

@R.function
def main(x1: R.Tensor((1, 4, 20, 20), dtype="float32")) -> R.Tensor((1, 6, 10, 10), dtype="float32"):
    with R.dataflow():
        lv: R.Tensor((1, 20, 20, 4), dtype="float32") = R.permute_dims(x1, axes=[0, 2, 3, 1])
        lv1: R.Tensor((1, 10, 10, 6), dtype="float32") = R.nn.conv2d(lv, metadata["relax.expr.Constant"][0], strides=[2, 2], padding=[1, 1, 1, 1], dilation=[1, 1], groups=1, data_layout="NHWC", kernel_layout="OHWI", out_layout="NHWC", out_dtype="void")
        lv2: R.Tensor((1, 10, 10, 6), dtype="float32") = R.add(lv1, metadata["relax.expr.Constant"][1])
        lv3: R.Tensor((1, 10, 10, 6), dtype="float32") = R.nn.leakyrelu(lv2, alpha=0.10000000000000001)
        gv: R.Tensor((1, 6, 10, 10), dtype="float32") = R.permute_dims(lv3, axes=[0, 3, 1, 2])
        R.output(gv)
    return gv

# Metadata omitted. Use show_meta=True in script() method to show it.