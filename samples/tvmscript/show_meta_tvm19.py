metadata = tvm.ir.load_json("""{
  \"root\": 1, 
  \"nodes\": [
    {
      \"type_key\": \"\"
    }, 
    {
      \"type_key\": \"Map\", 
      \"keys\": [
        \"relax.expr.Constant\"
      ], 
      \"data\": [2]
    }, 
    {
      \"type_key\": \"Array\", 
      \"data\": [3, 14]
    }, 
    {
      \"type_key\": \"relax.expr.Constant\", 
      \"attrs\": {
        \"_checked_type_\": \"13\", 
        \"data\": \"0\", 
        \"span\": \"0\", 
        \"struct_info_\": \"4\"
      }
    }, 
    {
      \"type_key\": \"relax.TensorStructInfo\", 
      \"attrs\": {
        \"dtype\": \"float32\", 
        \"ndim\": \"4\", 
        \"shape\": \"5\", 
        \"span\": \"0\", 
        \"vdevice\": \"0\"
      }
    }, 
    {
      \"type_key\": \"relax.expr.ShapeExpr\", 
      \"attrs\": {
        \"_checked_type_\": \"12\", 
        \"span\": \"0\", 
        \"struct_info_\": \"11\", 
        \"values\": \"6\"
      }
    }, 
    {
      \"type_key\": \"Array\", 
      \"data\": [7, 8, 9, 10]
    }, 
    {
      \"type_key\": \"IntImm\", 
      \"attrs\": {
        \"dtype\": \"int64\", 
        \"span\": \"0\", 
        \"value\": \"6\"
      }
    }, 
    {
      \"type_key\": \"IntImm\", 
      \"attrs\": {
        \"dtype\": \"int64\", 
        \"span\": \"0\", 
        \"value\": \"3\"
      }
    }, 
    {
      \"type_key\": \"IntImm\", 
      \"attrs\": {
        \"dtype\": \"int64\", 
        \"span\": \"0\", 
        \"value\": \"3\"
      }
    }, 
    {
      \"type_key\": \"IntImm\", 
      \"attrs\": {
        \"dtype\": \"int64\", 
        \"span\": \"0\", 
        \"value\": \"4\"
      }
    }, 
    {
      \"type_key\": \"relax.ShapeStructInfo\", 
      \"attrs\": {
        \"ndim\": \"4\", 
        \"span\": \"0\", 
        \"values\": \"6\"
      }
    }, 
    {
      \"type_key\": \"relax.ShapeType\", 
      \"attrs\": {
        \"ndim\": \"4\", 
        \"span\": \"0\"
      }
    }, 
    {
      \"type_key\": \"relax.DynTensorType\", 
      \"attrs\": {
        \"dtype\": \"float32\", 
        \"ndim\": \"4\", 
        \"span\": \"0\"
      }
    }, 
    {
      \"type_key\": \"relax.expr.Constant\", 
      \"attrs\": {
        \"_checked_type_\": \"24\", 
        \"data\": \"1\", 
        \"span\": \"0\", 
        \"struct_info_\": \"15\"
      }
    }, 
    {
      \"type_key\": \"relax.TensorStructInfo\", 
      \"attrs\": {
        \"dtype\": \"float32\", 
        \"ndim\": \"4\", 
        \"shape\": \"16\", 
        \"span\": \"0\", 
        \"vdevice\": \"0\"
      }
    }, 
    {
      \"type_key\": \"relax.expr.ShapeExpr\", 
      \"attrs\": {
        \"_checked_type_\": \"23\", 
        \"span\": \"0\", 
        \"struct_info_\": \"22\", 
        \"values\": \"17\"
      }
    }, 
    {
      \"type_key\": \"Array\", 
      \"data\": [18, 19, 20, 21]
    }, 
    {
      \"type_key\": \"IntImm\", 
      \"attrs\": {
        \"dtype\": \"int64\", 
        \"span\": \"0\", 
        \"value\": \"1\"
      }
    }, 
    {
      \"type_key\": \"IntImm\", 
      \"attrs\": {
        \"dtype\": \"int64\", 
        \"span\": \"0\", 
        \"value\": \"1\"
      }
    }, 
    {
      \"type_key\": \"IntImm\", 
      \"attrs\": {
        \"dtype\": \"int64\", 
        \"span\": \"0\", 
        \"value\": \"1\"
      }
    }, 
    {
      \"type_key\": \"IntImm\", 
      \"attrs\": {
        \"dtype\": \"int64\", 
        \"span\": \"0\", 
        \"value\": \"6\"
      }
    }, 
    {
      \"type_key\": \"relax.ShapeStructInfo\", 
      \"attrs\": {
        \"ndim\": \"4\", 
        \"span\": \"0\", 
        \"values\": \"17\"
      }
    }, 
    {
      \"type_key\": \"relax.ShapeType\", 
      \"attrs\": {
        \"ndim\": \"4\", 
        \"span\": \"0\"
      }
    }, 
    {
      \"type_key\": \"relax.DynTensorType\", 
      \"attrs\": {
        \"dtype\": \"float32\", 
        \"ndim\": \"4\", 
        \"span\": \"0\"
      }
    }
  ], 
  \"b64ndarrays\": [
    \"P6G0lvBAXt0AAAAAAAAAAAEAAAAAAAAABAAAAAIgAQAGAAAAAAAAAAMAAAAAAAAAAwAAAAAAAAAEAAAAAAAAAGADAAAAAAAA8AsYPy9hPj8IeiQ/HiQXP45r9j78aS4/Ftf8PoMQZz++oHc/zePjPnEDUD8XdRM/O3ocP4Pbbj/p3Sc+yLI2PgkR8j2Eb1k/J+NMPwENYj/cEns/5LlRP8PsAz8Wb00/12ZTPq0JLT+vg2o+cUBzP3fVET+2RvI+cxutPsP7Sz9xsgI/M5EcP/Fu7z055yc/eqAmP9m9Jz8gCnM//7A2P3rc2D6Wlfw+kFU6P1/nHT4aOTM/bh00P/AklD7uN10+pIzEPkXM2j4t+Rw/vU79PkNSfT/LcUQ+TnOTPhcQez5/EzA/seqnPrsJBT/R1KM+COh4PiofTD5/0TA/2b9lPgDJjT7KG90+wMFWP3fjPz6aqVo/3PY+PoaTej/GkwU/UKV6P9f0JD8k7UM/9oMKPneEtT5ULFU+Uqm7PsnRUz4GusU+pxfyPrGEIT5EJTk/HSUcP9F9rT4HKBI/v/k8Pk5MHj+4tW8/H//FPhFfMz9r3V8+TKQ+P++OuD5VnYc+irsgP7vc8T15llg/Z3TVPdnENT+jnq8+HP1CP8pJdz9R06U+vlgeP6cBIj9kch0/+/6ZPgYddT8hngA/0ZxcP5HCOj9KQrw+WRlVP+zo6T4um2Q/eIYfP3jAZD/GKDk/17JAP+oaDT+14XU/sPktPy2D9j4hUCU/Si3wPWoqvj44tDE/Jt64PqL9Jz/Qxvg+vkBjPgSmvD6A6xw/srwhP67sHT/0GDA/N9gvP2T/+T4SKmg/kJLcPusL/D5hGWc/21hTP6PGOz/kxEI+5HJtP0QpPj/+u38/riFwPsKdYT9LJ3w+yGwnPzODWD4p+1w/NptTP4e4HD9/1O4+8SQmPp9JOj+jGAI/LPY/P+k2YT8zXHo/78ZePzNk4j3xE9k+MspBP3ZJgj6XpRE/V3oYPsBbjz578O49zHdQP25imj6LVtI+EG5vP6flOz8lvgM+oC5+PuPJKD/tlx4/LtKgPsnXcD/JDic/ggIVP+iDIT/z0UE/u/HCPkWz6j5g5ZM+bP+IPvMucz8V/kM/CpoKPx/+mz5QaKg+MuEbPhJh+z4k4MI+nAk6P59E4T4d9oU+r0n6PZRgJD7RITY/uyECP1Q6FT9tMWg/K8Z9P2kllz6LXzI/+YmsPird8j2YVEg/\", 
    \"P6G0lvBAXt0AAAAAAAAAAAEAAAAAAAAABAAAAAIgAQABAAAAAAAAAAEAAAAAAAAAAQAAAAAAAAAGAAAAAAAAABgAAAAAAAAA9qnGPnHm4z71JSE/1RJZP3WEKj+hqGI/\"
  ], 
  \"attrs\": {\"tvm_version\": \"0.19.0\"}
}""")
# from tvm.script import ir as I
# from tvm.script import tir as T
# from tvm.script import relax as R

@I.ir_module
class Module:
    @T.prim_func(private=True)
    def add(lv1: T.Buffer((T.int64(1), T.int64(10), T.int64(10), T.int64(6)), "float32"), B: T.Buffer((T.int64(1), T.int64(1), T.int64(1), T.int64(6)), "float32"), T_add: T.Buffer((T.int64(1), T.int64(10), T.int64(10), T.int64(6)), "float32")):
        T.func_attr({"tir.noalias": T.bool(True)})
        # with T.block("root"):
        for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(10), T.int64(10), T.int64(6)):
            with T.block("T_add"):
                v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
                T.reads(lv1[v_ax0, v_ax1, v_ax2, v_ax3], B[v_ax0, T.int64(0), T.int64(0), v_ax3])
                T.writes(T_add[v_ax0, v_ax1, v_ax2, v_ax3])
                T_add[v_ax0, v_ax1, v_ax2, v_ax3] = lv1[v_ax0, v_ax1, v_ax2, v_ax3] + B[v_ax0, T.int64(0), T.int64(0), v_ax3]

    @T.prim_func(private=True)
    def conv2d(lv: T.Buffer((T.int64(1), T.int64(20), T.int64(20), T.int64(4)), "float32"), B: T.Buffer((T.int64(6), T.int64(3), T.int64(3), T.int64(4)), "float32"), conv2d_nhwc: T.Buffer((T.int64(1), T.int64(10), T.int64(10), T.int64(6)), "float32")):
        T.func_attr({"tir.noalias": T.bool(True)})
        # with T.block("root"):
        pad_temp = T.alloc_buffer((T.int64(1), T.int64(22), T.int64(22), T.int64(4)))
        for i0, i1, i2, i3 in T.grid(T.int64(1), T.int64(22), T.int64(22), T.int64(4)):
            with T.block("pad_temp"):
                v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
                T.reads(lv[v_i0, v_i1 - T.int64(1), v_i2 - T.int64(1), v_i3])
                T.writes(pad_temp[v_i0, v_i1, v_i2, v_i3])
                pad_temp[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(T.int64(1) <= v_i1 and v_i1 < T.int64(21) and T.int64(1) <= v_i2 and v_i2 < T.int64(21), lv[v_i0, v_i1 - T.int64(1), v_i2 - T.int64(1), v_i3], T.float32(0.0))
        for nn, yy, xx, ff, ry, rx, rc in T.grid(T.int64(1), T.int64(10), T.int64(10), T.int64(6), T.int64(3), T.int64(3), T.int64(4)):
            with T.block("conv2d_nhwc"):
                v_nn, v_yy, v_xx, v_ff, v_ry, v_rx, v_rc = T.axis.remap("SSSSRRR", [nn, yy, xx, ff, ry, rx, rc])
                T.reads(pad_temp[v_nn, v_yy * T.int64(2) + v_ry, v_xx * T.int64(2) + v_rx, v_rc], B[v_ff, v_ry, v_rx, v_rc])
                T.writes(conv2d_nhwc[v_nn, v_yy, v_xx, v_ff])
                with T.init():
                    conv2d_nhwc[v_nn, v_yy, v_xx, v_ff] = T.float32(0.0)
                conv2d_nhwc[v_nn, v_yy, v_xx, v_ff] = conv2d_nhwc[v_nn, v_yy, v_xx, v_ff] + pad_temp[v_nn, v_yy * T.int64(2) + v_ry, v_xx * T.int64(2) + v_rx, v_rc] * B[v_ff, v_ry, v_rx, v_rc]

    @T.prim_func(private=True)
    def leaky_relu(lv2: T.Buffer((T.int64(1), T.int64(10), T.int64(10), T.int64(6)), "float32"), compute: T.Buffer((T.int64(1), T.int64(10), T.int64(10), T.int64(6)), "float32")):
        T.func_attr({"tir.noalias": T.bool(True)})
        # with T.block("root"):
        for i0, i1, i2, i3 in T.grid(T.int64(1), T.int64(10), T.int64(10), T.int64(6)):
            with T.block("compute"):
                v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
                T.reads(lv2[v_i0, v_i1, v_i2, v_i3])
                T.writes(compute[v_i0, v_i1, v_i2, v_i3])
                compute[v_i0, v_i1, v_i2, v_i3] = T.Select(T.float32(0.0) < lv2[v_i0, v_i1, v_i2, v_i3], lv2[v_i0, v_i1, v_i2, v_i3], lv2[v_i0, v_i1, v_i2, v_i3] * T.float32(0.10000000000000001))

    @T.prim_func(private=True)
    def transpose(x1: T.Buffer((T.int64(1), T.int64(4), T.int64(20), T.int64(20)), "float32"), T_transpose: T.Buffer((T.int64(1), T.int64(20), T.int64(20), T.int64(4)), "float32")):
        T.func_attr({"tir.noalias": T.bool(True)})
        # with T.block("root"):
        for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(20), T.int64(20), T.int64(4)):
            with T.block("T_transpose"):
                v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
                T.reads(x1[v_ax0, v_ax3, v_ax1, v_ax2])
                T.writes(T_transpose[v_ax0, v_ax1, v_ax2, v_ax3])
                T_transpose[v_ax0, v_ax1, v_ax2, v_ax3] = x1[v_ax0, v_ax3, v_ax1, v_ax2]

    @T.prim_func(private=True)
    def transpose1(lv3: T.Buffer((T.int64(1), T.int64(10), T.int64(10), T.int64(6)), "float32"), T_transpose: T.Buffer((T.int64(1), T.int64(6), T.int64(10), T.int64(10)), "float32")):
        T.func_attr({"tir.noalias": T.bool(True)})
        # with T.block("root"):
        for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(6), T.int64(10), T.int64(10)):
            with T.block("T_transpose"):
                v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
                T.reads(lv3[v_ax0, v_ax2, v_ax3, v_ax1])
                T.writes(T_transpose[v_ax0, v_ax1, v_ax2, v_ax3])
                T_transpose[v_ax0, v_ax1, v_ax2, v_ax3] = lv3[v_ax0, v_ax2, v_ax3, v_ax1]

    @R.function
    def main(x1: R.Tensor((1, 4, 20, 20), dtype="float32")) -> R.Tensor((1, 6, 10, 10), dtype="float32"):
        cls = Module
        with R.dataflow():
            lv = R.call_tir(cls.transpose, (x1,), out_sinfo=R.Tensor((1, 20, 20, 4), dtype="float32"))
            lv1 = R.call_tir(cls.conv2d, (lv, metadata["relax.expr.Constant"][0]), out_sinfo=R.Tensor((1, 10, 10, 6), dtype="float32"))
            lv2 = R.call_tir(cls.add, (lv1, metadata["relax.expr.Constant"][1]), out_sinfo=R.Tensor((1, 10, 10, 6), dtype="float32"))
            lv3 = R.call_tir(cls.leaky_relu, (lv2,), out_sinfo=R.Tensor((1, 10, 10, 6), dtype="float32"))
            gv = R.call_tir(cls.transpose1, (lv3,), out_sinfo=R.Tensor((1, 6, 10, 10), dtype="float32"))
            R.output(gv)
        return gv