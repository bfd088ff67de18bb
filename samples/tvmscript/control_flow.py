# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis
# from tvm.script import relax as R

@I.ir_module
class Module:
    @T.prim_func(private=True, s_tir=True)
    def halve_until_small(a: T.Buffer((8,), "float32"), b: T.Buffer((8,), "float32")):
        for i in range(8):
            b[i] = a[i]
            while b[i] > T.float32(1.0):
                b[i] = b[i] * T.float32(0.5)
            if b[i] < T.float32(-1.0):
                b[i] = T.float32(-1.0)
            else:
                if b[i] < T.float32(0.0):
                    b[i] = T.float32(0.0)
                else:
                    b[i] = b[i] + a[i]

    @R.function(private=True)
    def both(x: R.Tensor((8,), dtype="float32")) -> R.Tuple(R.Tensor((8,), dtype="float32"), R.Tensor((8,), dtype="float32")):
        gv: R.Tensor((8,), dtype="float32") = R.exp(x)
        gv1: R.Tensor((8,), dtype="float32") = R.negative(x)
        return (gv, gv1)

    @R.function
    def main(flag: R.Tensor((), dtype="bool"), x: R.Tensor((8,), dtype="float32"), y: R.Tensor(dtype="float32", ndim=1)) -> R.Tuple(R.Tensor((4,), dtype="float32"), R.Shape([8])):
        cls = Module
        # from tvm.script import tirx as T
        # from tvm.tirx.layout import Axis
        # from tvm.script import relax as R
        
        @R.function
        def squared(v: R.Tensor((8,), dtype="float32")) -> R.Tensor((8,), dtype="float32"):
            gv: R.Tensor((8,), dtype="float32") = R.square(v)
            return gv

        cast: R.Tensor((8,), dtype="float32") = R.match_cast(y, R.Tensor((8,), dtype="float32"))
        z: R.Tensor((8,), dtype="float32") = squared(cast)
        pair: R.Tuple(R.Tensor((8,), dtype="float32"), R.Tensor((8,), dtype="float32")) = cls.both(x)
        if flag:
            gv4: R.Tensor((8,), dtype="float32") = pair[0]
            t: R.Tensor((8,), dtype="float32") = R.add(gv4, z)
            r_then: R.Tensor((8,), dtype="float32") = R.multiply(t, t)
            r: R.Tensor((8,), dtype="float32") = r_then
        else:
            gv7: R.Tensor((8,), dtype="float32") = pair[1]
            r_else = R.call_tir(cls.halve_until_small, (gv7,), out_ty=R.Tensor((8,), dtype="float32"))
            r: R.Tensor((8,), dtype="float32") = r_else
        with R.dataflow():
            parts: R.Tuple(R.Tensor((4,), dtype="float32"), R.Tensor((4,), dtype="float32")) = R.split(r, indices_or_sections=2, axis=0)
            lv1: R.Tensor((4,), dtype="float32") = parts[0]
            lv2: R.Tensor((4,), dtype="float32") = parts[1]
            out: R.Tensor((4,), dtype="float32") = R.subtract(lv1, lv2)
            R.output(out)
        gv10: R.Shape([8]) = R.shape_of(r)
        return (out, gv10)