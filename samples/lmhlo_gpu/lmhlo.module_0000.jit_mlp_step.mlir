module attributes {hlo.unique_id = 0 : i32, mhlo.unique_id = 0 : i64} {
  func.func @main.158(%arg0: memref<2560xi8> {lmhlo.params = 0 : index} "Arg_0.1", %arg1: memref<128xi8> {lmhlo.params = 1 : index} "Arg_1.2", %arg2: memref<1280xi8> {lmhlo.params = 2 : index} "Arg_2.3", %arg3: memref<40xi8> {lmhlo.params = 3 : index} "Arg_3.4", %arg4: memref<640xi8> {lmhlo.params = 4 : index} "Arg_4.5", %arg5: memref<32xi8> {lmhlo.params = 5 : index} "Arg_5.6", %arg6: memref<2560xi8> {lmhlo.output_index = dense<0> : tensor<1xi64>} ["fusion.15", "custom-call.3", "broadcast.31", "cublas-gemm.1"], %arg7: memref<1280xi8> {lmhlo.output_index = dense<2> : tensor<1xi64>} ["custom-call.4", "broadcast.42", "fusion.15", "cublas-gemm.3"], %arg8: memref<128xi8> {lmhlo.output_index = dense<1> : tensor<1xi64>} ["fusion.16", "fusion.12"], %arg9: memref<40xi8> {lmhlo.output_index = dense<3> : tensor<1xi64>} ["fusion.12", "fusion.16"], %arg10: memref<4xi8> {lmhlo.output_index = dense<4> : tensor<1xi64>} ["fusion", "fusion.5"], %arg11: memref<1808xi8> ["fusion.12", "custom-call.2", "fusion.5", "fusion.16", "fusion.4", "fusion.15", "fusion.7"]) attributes {result_xla_shape = "(f32[20,32]{1,0}, f32[32]{0}, f32[32,10]{1,0}, f32[10]{0}, f32[])"} {
    %c0 = arith.constant 0 : index "Arg_3.4"
    %view = memref.view %arg3[%c0][] : memref<40xi8> to memref<10xf32> [unknown]
    %c0_0 = arith.constant 0 : index ["custom-call.4", "broadcast.42", "fusion.15", "cublas-gemm.3"]
    %view_1 = memref.view %arg7[%c0_0][] : memref<1280xi8> to memref<8x10xf32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view : memref<10xf32> "broadcast.42"
      %1 = "mhlo.broadcast_in_dim"(%0) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<10xf32>) -> tensor<8x10xf32> ["jit(mlp_step)/jit(main)/add", /home/user/myapp/generators/jax_models.py:107:0]
      memref.tensor_store %1, %view_1 : memref<8x10xf32> "broadcast.42"
      "lmhlo.terminator"() : () -> () "broadcast.42"
    }) : () -> () "broadcast.42"
    %c0_2 = arith.constant 0 : index "Arg_1.2"
    %view_3 = memref.view %arg1[%c0_2][] : memref<128xi8> to memref<32xf32> [unknown]
    %c0_4 = arith.constant 0 : index ["fusion.15", "custom-call.3", "broadcast.31", "cublas-gemm.1"]
    %view_5 = memref.view %arg6[%c0_4][] : memref<2560xi8> to memref<8x32xf32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_3 : memref<32xf32> "broadcast.31"
      %1 = "mhlo.broadcast_in_dim"(%0) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<32xf32>) -> tensor<8x32xf32> ["jit(mlp_step)/jit(main)/add", /home/user/myapp/generators/jax_models.py:106:0]
      memref.tensor_store %1, %view_5 : memref<8x32xf32> "broadcast.31"
      "lmhlo.terminator"() : () -> () "broadcast.31"
    }) : () -> () "broadcast.31"
    %c0_6 = arith.constant 0 : index "Arg_4.5"
    %view_7 = memref.view %arg4[%c0_6][] : memref<640xi8> to memref<8x20xf32> [unknown]
    %c0_8 = arith.constant 0 : index "Arg_0.1"
    %view_9 = memref.view %arg0[%c0_8][] : memref<2560xi8> to memref<20x32xf32> [unknown]
    %c0_10 = arith.constant 0 : index ["fusion.15", "custom-call.3", "broadcast.31", "cublas-gemm.1"]
    %view_11 = memref.view %arg6[%c0_10][] : memref<2560xi8> to memref<8x32xf32> [unknown]
    "lmhlo_gpu.gemm"(%view_7, %view_9, %view_11) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 1.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x20xf32>, memref<20x32xf32>, memref<8x32xf32>) -> () "cublas-gemm.1"
    %c0_12 = arith.constant 0 : index ["fusion.12", "custom-call.2", "fusion.5", "fusion.16", "fusion.4", "fusion.15", "fusion.7"]
    %view_13 = memref.view %arg11[%c0_12][] : memref<1808xi8> to memref<8x32xf32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_11 : memref<8x32xf32> "fusion.7"
      %1 = mhlo.constant dense<0.000000e+00> : tensor<f32> "constant_35"
      %2 = "mhlo.broadcast_in_dim"(%1) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x32xf32> ["jit(mlp_step)/jit(main)/gt", /home/user/myapp/generators/jax_models.py:106:0]
      %3 = mhlo.maximum %0, %2 : tensor<8x32xf32> ["jit(mlp_step)/jit(main)/jvp(jit(relu))/max", /home/user/myapp/generators/jax_models.py:106:0]
      memref.tensor_store %3, %view_13 : memref<8x32xf32> "fusion.7"
      "lmhlo.terminator"() : () -> () "fusion.7"
    }) : () -> () "fusion.7"
    %c0_14 = arith.constant 0 : index "Arg_2.3"
    %view_15 = memref.view %arg2[%c0_14][] : memref<1280xi8> to memref<32x10xf32> [unknown]
    %c0_16 = arith.constant 0 : index ["custom-call.4", "broadcast.42", "fusion.15", "cublas-gemm.3"]
    %view_17 = memref.view %arg7[%c0_16][] : memref<1280xi8> to memref<8x10xf32> [unknown]
    "lmhlo_gpu.gemm"(%view_13, %view_15, %view_17) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 1.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x32xf32>, memref<32x10xf32>, memref<8x10xf32>) -> () "cublas-gemm.3"
    %c0_18 = arith.constant 0 : index ["fusion.12", "fusion.16"]
    %view_19 = memref.view %arg9[%c0_18][] : memref<40xi8> to memref<8xf32> [unknown]
    %c0_20 = arith.constant 0 : index ["fusion.16", "fusion.12"]
    %view_21 = memref.view %arg8[%c0_20][] : memref<128xi8> to memref<8xf32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_17 : memref<8x10xf32> "fusion.12"
      %1 = mhlo.constant dense<0xFF800000> : tensor<f32> "constant_67"
      %2 = mhlo.reduce(%0 init: %1) across dimensions = [1] : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
       reducer(%arg12: tensor<f32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_max[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0], %arg13: tensor<f32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_max[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0])  {
        %9 = mhlo.maximum %arg12, %arg13 : tensor<f32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_max[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0]
        mhlo.return %9 : tensor<f32> [unknown]
      } ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_max[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0]
      %3 = "mhlo.broadcast_in_dim"(%2) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/sub", /home/user/myapp/generators/jax_models.py:30:0]
      %4 = mhlo.subtract %0, %3 : tensor<8x10xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/sub", /home/user/myapp/generators/jax_models.py:30:0]
      %5 = mhlo.exponential %4 : tensor<8x10xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/exp", /home/user/myapp/generators/jax_models.py:30:0]
      %6 = mhlo.constant dense<0.000000e+00> : tensor<f32> "constant_66"
      %7 = mhlo.reduce(%5 init: %6) across dimensions = [1] : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
       reducer(%arg12: tensor<f32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0], %arg13: tensor<f32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0])  {
        %9 = mhlo.add %arg12, %arg13 : tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0]
        mhlo.return %9 : tensor<f32> [unknown]
      } ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0]
      %8 = mhlo.log %7 : tensor<8xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/log", /home/user/myapp/generators/jax_models.py:30:0]
      memref.tensor_store %8, %view_19 : memref<8xf32> "fusion.12"
      memref.tensor_store %2, %view_21 : memref<8xf32> "fusion.12"
      "lmhlo.terminator"() : () -> () "fusion.12"
    }) : () -> () "fusion.12"
    %c0_22 = arith.constant 0 : index "Arg_5.6"
    %view_23 = memref.view %arg5[%c0_22][] : memref<32xi8> to memref<8xi32> [unknown]
    %c0_24 = arith.constant 0 : index ["fusion.16", "fusion.12"]
    %view_25 = memref.view %arg8[%c0_24][] : memref<128xi8> to memref<8xf32> [unknown]
    %c0_26 = arith.constant 0 : index ["fusion.12", "fusion.16"]
    %view_27 = memref.view %arg9[%c0_26][] : memref<40xi8> to memref<8xf32> [unknown]
    %c1024 = arith.constant 1024 : index ["fusion.12", "custom-call.2", "fusion.5", "fusion.16", "fusion.4", "fusion.15", "fusion.7"]
    %view_28 = memref.view %arg11[%c1024][] : memref<1808xi8> to memref<8x10xf32> [unknown]
    %c0_29 = arith.constant 0 : index ["fusion", "fusion.5"]
    %view_30 = memref.view %arg10[%c0_29][] : memref<4xi8> to memref<f32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_23 : memref<8xi32> "fusion.5"
      %1 = bufferization.to_tensor %view_17 : memref<8x10xf32> "fusion.5"
      %2 = bufferization.to_tensor %view_25 : memref<8xf32> "fusion.5"
      %3 = bufferization.to_tensor %view_27 : memref<8xf32> "fusion.5"
      %4 = "mhlo.broadcast_in_dim"(%0) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xi32>) -> tensor<8x10xi32> ["jit(mlp_step)/jit(main)/jvp(jit(_one_hot))/eq", /home/user/myapp/generators/jax_models.py:30:0]
      %5 = "mhlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<8x10xi32> ["jit(mlp_step)/jit(main)/jvp(jit(_one_hot))/eq", /home/user/myapp/generators/jax_models.py:30:0]
      %6 = mhlo.compare  EQ, %4, %5 : (tensor<8x10xi32>, tensor<8x10xi32>) -> tensor<8x10xi1> ["jit(mlp_step)/jit(main)/jvp(jit(_one_hot))/eq", /home/user/myapp/generators/jax_models.py:30:0]
      %7 = mhlo.constant dense<-1.250000e-01> : tensor<f32> "constant_43"
      %8 = "mhlo.broadcast_in_dim"(%7) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x10xf32> ["jit(mlp_step)/jit(main)/broadcast_in_dim[shape=(8, 10) broadcast_dimensions=(0,)]", /home/user/myapp/generators/jax_models.py:30:0]
      %9 = mhlo.constant dense<0.000000e+00> : tensor<f32> "constant_42"
      %10 = "mhlo.broadcast_in_dim"(%9) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x10xf32> "broadcast.77"
      %11 = mhlo.select %6, %8, %10 : tensor<8x10xi1>, tensor<8x10xf32> ["jit(mlp_step)/jit(main)/mul", /home/user/myapp/generators/jax_models.py:30:0]
      %12 = mhlo.negate %11 : tensor<8x10xf32> ["jit(mlp_step)/jit(main)/transpose(jvp(jit(log_softmax)))/neg", /home/user/myapp/generators/jax_models.py:30:0]
      %13 = mhlo.reduce(%12 init: %9) across dimensions = [1] : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
       reducer(%arg12: tensor<f32> ["jit(mlp_step)/jit(main)/transpose(jvp(jit(log_softmax)))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0], %arg13: tensor<f32> ["jit(mlp_step)/jit(main)/transpose(jvp(jit(log_softmax)))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0])  {
        %27 = mhlo.add %arg12, %arg13 : tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0]
        mhlo.return %27 : tensor<f32> [unknown]
      } ["jit(mlp_step)/jit(main)/transpose(jvp(jit(log_softmax)))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0]
      %14 = "mhlo.broadcast_in_dim"(%2) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/sub", /home/user/myapp/generators/jax_models.py:30:0]
      %15 = mhlo.subtract %1, %14 : tensor<8x10xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/sub", /home/user/myapp/generators/jax_models.py:30:0]
      %16 = mhlo.exponential %15 : tensor<8x10xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/exp", /home/user/myapp/generators/jax_models.py:30:0]
      %17 = mhlo.reduce(%16 init: %9) across dimensions = [1] : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
       reducer(%arg12: tensor<f32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0], %arg13: tensor<f32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0])  {
        %27 = mhlo.add %arg12, %arg13 : tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0]
        mhlo.return %27 : tensor<f32> [unknown]
      } ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/reduce_sum[axes=(1,)]", /home/user/myapp/generators/jax_models.py:30:0]
      %18 = mhlo.divide %13, %17 : tensor<8xf32> ["jit(mlp_step)/jit(main)/transpose(jvp(jit(log_softmax)))/div", /home/user/myapp/generators/jax_models.py:30:0]
      %19 = "mhlo.broadcast_in_dim"(%18) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32> ["jit(mlp_step)/jit(main)/transpose(jvp(jit(log_softmax)))/broadcast_in_dim[shape=(8, 10) broadcast_dimensions=(0,)]", /home/user/myapp/generators/jax_models.py:30:0]
      %20 = mhlo.multiply %19, %16 : tensor<8x10xf32> ["jit(mlp_step)/jit(main)/transpose(jvp(jit(log_softmax)))/mul", /home/user/myapp/generators/jax_models.py:30:0]
      %21 = mhlo.add %11, %20 : tensor<8x10xf32> ["jit(mlp_step)/jit(main)/transpose(jvp(jit(log_softmax)))/add_any", /home/user/myapp/generators/jax_models.py:30:0]
      %22 = "mhlo.broadcast_in_dim"(%3) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/sub", /home/user/myapp/generators/jax_models.py:30:0]
      %23 = mhlo.subtract %15, %22 : tensor<8x10xf32> ["jit(mlp_step)/jit(main)/jvp(jit(log_softmax))/sub", /home/user/myapp/generators/jax_models.py:30:0]
      %24 = mhlo.select %6, %23, %10 : tensor<8x10xi1>, tensor<8x10xf32> ["jit(mlp_step)/jit(main)/mul", /home/user/myapp/generators/jax_models.py:30:0]
      %25 = mhlo.bitcast %24 {result_layout = dense<0> : tensor<1xindex>, source_layout = dense<[1, 0]> : tensor<2xindex>} : (tensor<8x10xf32>) -> tensor<80xf32> ["jit(mlp_step)/jit(main)/mul", /home/user/myapp/generators/jax_models.py:30:0]
      %26 = mhlo.reduce(%25 init: %9) across dimensions = [0] : (tensor<80xf32>, tensor<f32>) -> tensor<f32>
       reducer(%arg12: tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:30:0], %arg13: tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:30:0])  {
        %27 = mhlo.add %arg12, %arg13 : tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0]
        mhlo.return %27 : tensor<f32> [unknown]
      } ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:30:0]
      memref.tensor_store %21, %view_28 : memref<8x10xf32> "fusion.5"
      memref.tensor_store %26, %view_30 : memref<f32> "fusion.5"
      "lmhlo.terminator"() : () -> () "fusion.5"
    }) : () -> () "fusion.5"
    %c0_31 = arith.constant 0 : index ["fusion", "fusion.5"]
    %view_32 = memref.view %arg10[%c0_31][] : memref<4xi8> to memref<f32> [unknown]
    %c0_33 = arith.constant 0 : index ["fusion", "fusion.5"]
    %view_34 = memref.view %arg10[%c0_33][] : memref<4xi8> to memref<f32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_32 : memref<f32> "fusion"
      %1 = mhlo.constant dense<1.250000e-01> : tensor<f32> "constant_24"
      %2 = mhlo.multiply %0, %1 : tensor<f32> ["jit(mlp_step)/jit(main)/div", /home/user/myapp/generators/jax_models.py:30:0]
      %3 = mhlo.negate %2 : tensor<f32> ["jit(mlp_step)/jit(main)/neg", /home/user/myapp/generators/jax_models.py:30:0]
      memref.tensor_store %3, %view_34 : memref<f32> "fusion"
      "lmhlo.terminator"() : () -> () "fusion"
    }) : () -> () "fusion"
    %c1024_35 = arith.constant 1024 : index ["fusion.12", "custom-call.2", "fusion.5", "fusion.16", "fusion.4", "fusion.15", "fusion.7"]
    %view_36 = memref.view %arg11[%c1024_35][] : memref<1808xi8> to memref<8x10xf32> [unknown]
    %c0_37 = arith.constant 0 : index ["custom-call.4", "broadcast.42", "fusion.15", "cublas-gemm.3"]
    %view_38 = memref.view %arg7[%c0_37][] : memref<1280xi8> to memref<32x10xf32> [unknown]
    "lmhlo_gpu.gemm"(%view_13, %view_36, %view_38) {alpha_imag = 0.000000e+00 : f64, alpha_real = 0.0099999997764825821 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x32xf32>, memref<8x10xf32>, memref<32x10xf32>) -> () "custom-call.4"
    %c0_39 = arith.constant 0 : index ["fusion.12", "custom-call.2", "fusion.5", "fusion.16", "fusion.4", "fusion.15", "fusion.7"]
    %view_40 = memref.view %arg11[%c0_39][] : memref<1808xi8> to memref<8x32xf32> [unknown]
    "lmhlo_gpu.gemm"(%view_36, %view_15, %view_40) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x10xf32>, memref<32x10xf32>, memref<8x32xf32>) -> () "custom-call.2"
    %c0_41 = arith.constant 0 : index ["fusion.12", "custom-call.2", "fusion.5", "fusion.16", "fusion.4", "fusion.15", "fusion.7"]
    %view_42 = memref.view %arg11[%c0_41][] : memref<1808xi8> to memref<8x32xf32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_40 : memref<8x32xf32> "fusion.4"
      %1 = bufferization.to_tensor %view_11 : memref<8x32xf32> "fusion.4"
      %2 = mhlo.constant dense<0.000000e+00> : tensor<f32> "constant_32"
      %3 = "mhlo.broadcast_in_dim"(%2) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x32xf32> ["jit(mlp_step)/jit(main)/gt", /home/user/myapp/generators/jax_models.py:106:0]
      %4 = mhlo.compare  GT, %1, %3 : (tensor<8x32xf32>, tensor<8x32xf32>) -> tensor<8x32xi1> ["jit(mlp_step)/jit(main)/gt", /home/user/myapp/generators/jax_models.py:106:0]
      %5 = mhlo.select %4, %0, %3 : tensor<8x32xi1>, tensor<8x32xf32> ["jit(mlp_step)/jit(main)/select_n", /home/user/myapp/generators/jax_models.py:106:0]
      memref.tensor_store %5, %view_42 : memref<8x32xf32> "fusion.4"
      "lmhlo.terminator"() : () -> () "fusion.4"
    }) : () -> () "fusion.4"
    %c0_43 = arith.constant 0 : index ["fusion.12", "fusion.16"]
    %view_44 = memref.view %arg9[%c0_43][] : memref<40xi8> to memref<10xf32> [unknown]
    %c0_45 = arith.constant 0 : index ["fusion.16", "fusion.12"]
    %view_46 = memref.view %arg8[%c0_45][] : memref<128xi8> to memref<32xf32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view : memref<10xf32> "fusion.16"
      %1 = bufferization.to_tensor %view_36 : memref<8x10xf32> "fusion.16"
      %2 = bufferization.to_tensor %view_3 : memref<32xf32> "fusion.16"
      %3 = bufferization.to_tensor %view_42 : memref<8x32xf32> "fusion.16"
      %4 = mhlo.constant dense<0.000000e+00> : tensor<f32> "constant_68"
      %5 = mhlo.reduce(%1 init: %4) across dimensions = [0] : (tensor<8x10xf32>, tensor<f32>) -> tensor<10xf32>
       reducer(%arg12: tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0], %arg13: tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0])  {
        %17 = mhlo.add %arg12, %arg13 : tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0]
        mhlo.return %17 : tensor<f32> [unknown]
      } ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0]
      %6 = mhlo.constant dense<0.00999999977> : tensor<f32> "constant_69"
      %7 = "mhlo.broadcast_in_dim"(%6) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<10xf32> "broadcast.105"
      %8 = mhlo.multiply %5, %7 : tensor<10xf32> ["jit(mlp_step)/jit(main)/mul", /home/user/myapp/generators/jax_models.py:26:0]
      %9 = mhlo.subtract %0, %8 : tensor<10xf32> ["jit(mlp_step)/jit(main)/sub", /home/user/myapp/generators/jax_models.py:26:0]
      %10 = mhlo.reduce(%3 init: %4) across dimensions = [0] : (tensor<8x32xf32>, tensor<f32>) -> tensor<32xf32>
       reducer(%arg12: tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:106:0], %arg13: tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:106:0])  {
        %17 = mhlo.add %arg12, %arg13 : tensor<f32> ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:107:0]
        mhlo.return %17 : tensor<f32> [unknown]
      } ["jit(mlp_step)/jit(main)/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:106:0]
      %11 = "mhlo.broadcast_in_dim"(%6) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<32xf32> ["jit(mlp_step)/jit(main)/mul", /home/user/myapp/generators/jax_models.py:26:0]
      %12 = mhlo.multiply %10, %11 : tensor<32xf32> ["jit(mlp_step)/jit(main)/mul", /home/user/myapp/generators/jax_models.py:26:0]
      %13 = mhlo.subtract %2, %12 : tensor<32xf32> ["jit(mlp_step)/jit(main)/sub", /home/user/myapp/generators/jax_models.py:26:0]
      %14 = "mhlo.concatenate"(%9, %13) {dimension = 0 : i64} : (tensor<10xf32>, tensor<32xf32>) -> tensor<42xf32> "concatenate.1"
      %15 = "mhlo.slice"(%14) {limit_indices = dense<10> : tensor<1xi64>, start_indices = dense<0> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<42xf32>) -> tensor<10xf32> "slice.2"
      %16 = "mhlo.slice"(%14) {limit_indices = dense<42> : tensor<1xi64>, start_indices = dense<10> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<42xf32>) -> tensor<32xf32> "slice.3"
      memref.tensor_store %15, %view_44 : memref<10xf32> "fusion.16"
      memref.tensor_store %16, %view_46 : memref<32xf32> "fusion.16"
      "lmhlo.terminator"() : () -> () "fusion.16"
    }) : () -> () "fusion.16"
    %c0_47 = arith.constant 0 : index ["fusion.15", "custom-call.3", "broadcast.31", "cublas-gemm.1"]
    %view_48 = memref.view %arg6[%c0_47][] : memref<2560xi8> to memref<20x32xf32> [unknown]
    "lmhlo_gpu.gemm"(%view_7, %view_42, %view_48) {alpha_imag = 0.000000e+00 : f64, alpha_real = 0.0099999997764825821 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x20xf32>, memref<8x32xf32>, memref<20x32xf32>) -> () "custom-call.3"
    %c0_49 = arith.constant 0 : index ["custom-call.4", "broadcast.42", "fusion.15", "cublas-gemm.3"]
    %view_50 = memref.view %arg7[%c0_49][] : memref<1280xi8> to memref<320xf32> [unknown]
    %c0_51 = arith.constant 0 : index ["fusion.15", "custom-call.3", "broadcast.31", "cublas-gemm.1"]
    %view_52 = memref.view %arg6[%c0_51][] : memref<2560xi8> to memref<640xf32> [unknown]
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_15 : memref<32x10xf32> "fusion.15"
      %1 = bufferization.to_tensor %view_38 : memref<32x10xf32> "fusion.15"
      %2 = bufferization.to_tensor %view_9 : memref<20x32xf32> "fusion.15"
      %3 = bufferization.to_tensor %view_48 : memref<20x32xf32> "fusion.15"
      %4 = mhlo.subtract %0, %1 : tensor<32x10xf32> ["jit(mlp_step)/jit(main)/sub", /home/user/myapp/generators/jax_models.py:26:0]
      %5 = mhlo.reshape %4 : (tensor<32x10xf32>) -> tensor<320xf32> ["jit(mlp_step)/jit(main)/sub", /home/user/myapp/generators/jax_models.py:26:0]
      %6 = mhlo.subtract %2, %3 : tensor<20x32xf32> ["jit(mlp_step)/jit(main)/sub", /home/user/myapp/generators/jax_models.py:26:0]
      %7 = mhlo.reshape %6 : (tensor<20x32xf32>) -> tensor<640xf32> ["jit(mlp_step)/jit(main)/sub", /home/user/myapp/generators/jax_models.py:26:0]
      %8 = "mhlo.concatenate"(%5, %7) {dimension = 0 : i64} : (tensor<320xf32>, tensor<640xf32>) -> tensor<960xf32> "concatenate"
      %9 = "mhlo.slice"(%8) {limit_indices = dense<320> : tensor<1xi64>, start_indices = dense<0> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<960xf32>) -> tensor<320xf32> "slice"
      %10 = "mhlo.slice"(%8) {limit_indices = dense<960> : tensor<1xi64>, start_indices = dense<320> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<960xf32>) -> tensor<640xf32> "slice.1"
      memref.tensor_store %9, %view_50 : memref<320xf32> "fusion.15"
      memref.tensor_store %10, %view_52 : memref<640xf32> "fusion.15"
      "lmhlo.terminator"() : () -> () "fusion.15"
    }) : () -> () "fusion.15"
    "lmhlo.terminator"() : () -> () [unknown]
  } [unknown]
} "jit_mlp_step"