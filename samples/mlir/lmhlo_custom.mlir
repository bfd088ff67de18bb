module attributes {hlo.unique_id = 0 : i32, mhlo.unique_id = 0 : i64} {
  func.func @main.158(%arg0: memref<2560xi8> {lmhlo.params = 0 : index}, %arg1: memref<128xi8> {lmhlo.params = 1 : index}, %arg2: memref<1280xi8> {lmhlo.params = 2 : index}, %arg3: memref<40xi8> {lmhlo.params = 3 : index}, %arg4: memref<640xi8> {lmhlo.params = 4 : index}, %arg5: memref<32xi8> {lmhlo.params = 5 : index}, %arg6: memref<2560xi8> {lmhlo.output_index = dense<0> : tensor<1xi64>}, %arg7: memref<1280xi8> {lmhlo.output_index = dense<2> : tensor<1xi64>}, %arg8: memref<128xi8> {lmhlo.output_index = dense<1> : tensor<1xi64>}, %arg9: memref<40xi8> {lmhlo.output_index = dense<3> : tensor<1xi64>}, %arg10: memref<4xi8> {lmhlo.output_index = dense<4> : tensor<1xi64>}, %arg11: memref<1808xi8>) attributes {result_xla_shape = "(f32[20,32]{1,0}, f32[32]{0}, f32[32,10]{1,0}, f32[10]{0}, f32[])"} {
    %c0 = arith.constant 0 : index
    %view = memref.view %arg3[%c0][] : memref<40xi8> to memref<10xf32>
    %c0_0 = arith.constant 0 : index
    %view_1 = memref.view %arg7[%c0_0][] : memref<1280xi8> to memref<8x10xf32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view : memref<10xf32>
      %1 = "mhlo.broadcast_in_dim"(%0) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<10xf32>) -> tensor<8x10xf32>
      memref.tensor_store %1, %view_1 : memref<8x10xf32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %c0_2 = arith.constant 0 : index
    %view_3 = memref.view %arg1[%c0_2][] : memref<128xi8> to memref<32xf32>
    %c0_4 = arith.constant 0 : index
    %view_5 = memref.view %arg6[%c0_4][] : memref<2560xi8> to memref<8x32xf32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_3 : memref<32xf32>
      %1 = "mhlo.broadcast_in_dim"(%0) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<32xf32>) -> tensor<8x32xf32>
      memref.tensor_store %1, %view_5 : memref<8x32xf32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %c0_6 = arith.constant 0 : index
    %view_7 = memref.view %arg4[%c0_6][] : memref<640xi8> to memref<8x20xf32>
    %c0_8 = arith.constant 0 : index
    %view_9 = memref.view %arg0[%c0_8][] : memref<2560xi8> to memref<20x32xf32>
    %c0_10 = arith.constant 0 : index
    %view_11 = memref.view %arg6[%c0_10][] : memref<2560xi8> to memref<8x32xf32>
    "lmhlo_gpu.gemm"(%view_7, %view_9, %view_11) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 1.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x20xf32>, memref<20x32xf32>, memref<8x32xf32>) -> ()
    %c0_12 = arith.constant 0 : index
    %view_13 = memref.view %arg11[%c0_12][] : memref<1808xi8> to memref<8x32xf32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_11 : memref<8x32xf32>
      %1 = mhlo.constant dense<0.000000e+00> : tensor<f32>
      %2 = "mhlo.broadcast_in_dim"(%1) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x32xf32>
      %3 = mhlo.maximum %0, %2 : tensor<8x32xf32>
      memref.tensor_store %3, %view_13 : memref<8x32xf32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %c0_14 = arith.constant 0 : index
    %view_15 = memref.view %arg2[%c0_14][] : memref<1280xi8> to memref<32x10xf32>
    %c0_16 = arith.constant 0 : index
    %view_17 = memref.view %arg7[%c0_16][] : memref<1280xi8> to memref<8x10xf32>
    "lmhlo_gpu.gemm"(%view_13, %view_15, %view_17) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 1.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x32xf32>, memref<32x10xf32>, memref<8x10xf32>) -> ()
    %c0_18 = arith.constant 0 : index
    %view_19 = memref.view %arg9[%c0_18][] : memref<40xi8> to memref<8xf32>
    %c0_20 = arith.constant 0 : index
    %view_21 = memref.view %arg8[%c0_20][] : memref<128xi8> to memref<8xf32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_17 : memref<8x10xf32>
      %1 = mhlo.constant dense<0xFF800000> : tensor<f32>
      %2 = mhlo.reduce(%0 init: %1) across dimensions = [1] : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
       reducer(%arg12: tensor<f32>, %arg13: tensor<f32>)  {
        %9 = mhlo.maximum %arg12, %arg13 : tensor<f32>
        mhlo.return %9 : tensor<f32>
      }
      %3 = "mhlo.broadcast_in_dim"(%2) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32>
      %4 = mhlo.subtract %0, %3 : tensor<8x10xf32>
      %5 = mhlo.exponential %4 : tensor<8x10xf32>
      %6 = mhlo.constant dense<0.000000e+00> : tensor<f32>
      %7 = mhlo.reduce(%5 init: %6) across dimensions = [1] : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
       reducer(%arg12: tensor<f32>, %arg13: tensor<f32>)  {
        %9 = mhlo.add %arg12, %arg13 : tensor<f32>
        mhlo.return %9 : tensor<f32>
      }
      %8 = mhlo.log %7 : tensor<8xf32>
      memref.tensor_store %8, %view_19 : memref<8xf32>
      memref.tensor_store %2, %view_21 : memref<8xf32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %c0_22 = arith.constant 0 : index
    %view_23 = memref.view %arg5[%c0_22][] : memref<32xi8> to memref<8xi32>
    %c0_24 = arith.constant 0 : index
    %view_25 = memref.view %arg8[%c0_24][] : memref<128xi8> to memref<8xf32>
    %c0_26 = arith.constant 0 : index
    %view_27 = memref.view %arg9[%c0_26][] : memref<40xi8> to memref<8xf32>
    %c1024 = arith.constant 1024 : index
    %view_28 = memref.view %arg11[%c1024][] : memref<1808xi8> to memref<8x10xf32>
    %c0_29 = arith.constant 0 : index
    %view_30 = memref.view %arg10[%c0_29][] : memref<4xi8> to memref<f32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_23 : memref<8xi32>
      %1 = bufferization.to_tensor %view_17 : memref<8x10xf32>
      %2 = bufferization.to_tensor %view_25 : memref<8xf32>
      %3 = bufferization.to_tensor %view_27 : memref<8xf32>
      %4 = "mhlo.broadcast_in_dim"(%0) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xi32>) -> tensor<8x10xi32>
      %5 = "mhlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<8x10xi32>
      %6 = mhlo.compare  EQ, %4, %5 : (tensor<8x10xi32>, tensor<8x10xi32>) -> tensor<8x10xi1>
      %7 = mhlo.constant dense<-1.250000e-01> : tensor<f32>
      %8 = "mhlo.broadcast_in_dim"(%7) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x10xf32>
      %9 = mhlo.constant dense<0.000000e+00> : tensor<f32>
      %10 = "mhlo.broadcast_in_dim"(%9) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x10xf32>
      %11 = mhlo.select %6, %8, %10 : tensor<8x10xi1>, tensor<8x10xf32>
      %12 = mhlo.negate %11 : tensor<8x10xf32>
      %13 = mhlo.reduce(%12 init: %9) across dimensions = [1] : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
       reducer(%arg12: tensor<f32>, %arg13: tensor<f32>)  {
        %27 = mhlo.add %arg12, %arg13 : tensor<f32>
        mhlo.return %27 : tensor<f32>
      }
      %14 = "mhlo.broadcast_in_dim"(%2) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32>
      %15 = mhlo.subtract %1, %14 : tensor<8x10xf32>
      %16 = mhlo.exponential %15 : tensor<8x10xf32>
      %17 = mhlo.reduce(%16 init: %9) across dimensions = [1] : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
       reducer(%arg12: tensor<f32>, %arg13: tensor<f32>)  {
        %27 = mhlo.add %arg12, %arg13 : tensor<f32>
        mhlo.return %27 : tensor<f32>
      }
      %18 = mhlo.divide %13, %17 : tensor<8xf32>
      %19 = "mhlo.broadcast_in_dim"(%18) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32>
      %20 = mhlo.multiply %19, %16 : tensor<8x10xf32>
      %21 = mhlo.add %11, %20 : tensor<8x10xf32>
      %22 = "mhlo.broadcast_in_dim"(%3) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32>
      %23 = mhlo.subtract %15, %22 : tensor<8x10xf32>
      %24 = mhlo.select %6, %23, %10 : tensor<8x10xi1>, tensor<8x10xf32>
      %25 = mhlo.bitcast %24 {result_layout = dense<0> : tensor<1xindex>, source_layout = dense<[1, 0]> : tensor<2xindex>} : (tensor<8x10xf32>) -> tensor<80xf32>
      %26 = mhlo.reduce(%25 init: %9) across dimensions = [0] : (tensor<80xf32>, tensor<f32>) -> tensor<f32>
       reducer(%arg12: tensor<f32>, %arg13: tensor<f32>)  {
        %27 = mhlo.add %arg12, %arg13 : tensor<f32>
        mhlo.return %27 : tensor<f32>
      }
      memref.tensor_store %21, %view_28 : memref<8x10xf32>
      memref.tensor_store %26, %view_30 : memref<f32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %c0_31 = arith.constant 0 : index
    %view_32 = memref.view %arg10[%c0_31][] : memref<4xi8> to memref<f32>
    %c0_33 = arith.constant 0 : index
    %view_34 = memref.view %arg10[%c0_33][] : memref<4xi8> to memref<f32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_32 : memref<f32>
      %1 = mhlo.constant dense<1.250000e-01> : tensor<f32>
      %2 = mhlo.multiply %0, %1 : tensor<f32>
      %3 = mhlo.negate %2 : tensor<f32>
      memref.tensor_store %3, %view_34 : memref<f32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %c1024_35 = arith.constant 1024 : index
    %view_36 = memref.view %arg11[%c1024_35][] : memref<1808xi8> to memref<8x10xf32>
    %c0_37 = arith.constant 0 : index
    %view_38 = memref.view %arg7[%c0_37][] : memref<1280xi8> to memref<32x10xf32>
    "lmhlo_gpu.gemm"(%view_13, %view_36, %view_38) {alpha_imag = 0.000000e+00 : f64, alpha_real = 0.0099999997764825821 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x32xf32>, memref<8x10xf32>, memref<32x10xf32>) -> ()
    %c0_39 = arith.constant 0 : index
    %view_40 = memref.view %arg11[%c0_39][] : memref<1808xi8> to memref<8x32xf32>
    "lmhlo_gpu.gemm"(%view_36, %view_15, %view_40) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x10xf32>, memref<32x10xf32>, memref<8x32xf32>) -> ()
    %c0_41 = arith.constant 0 : index
    %view_42 = memref.view %arg11[%c0_41][] : memref<1808xi8> to memref<8x32xf32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_40 : memref<8x32xf32>
      %1 = bufferization.to_tensor %view_11 : memref<8x32xf32>
      %2 = mhlo.constant dense<0.000000e+00> : tensor<f32>
      %3 = "mhlo.broadcast_in_dim"(%2) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x32xf32>
      %4 = mhlo.compare  GT, %1, %3 : (tensor<8x32xf32>, tensor<8x32xf32>) -> tensor<8x32xi1>
      %5 = mhlo.select %4, %0, %3 : tensor<8x32xi1>, tensor<8x32xf32>
      memref.tensor_store %5, %view_42 : memref<8x32xf32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %c0_43 = arith.constant 0 : index
    %view_44 = memref.view %arg9[%c0_43][] : memref<40xi8> to memref<10xf32>
    %c0_45 = arith.constant 0 : index
    %view_46 = memref.view %arg8[%c0_45][] : memref<128xi8> to memref<32xf32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view : memref<10xf32>
      %1 = bufferization.to_tensor %view_36 : memref<8x10xf32>
      %2 = bufferization.to_tensor %view_3 : memref<32xf32>
      %3 = bufferization.to_tensor %view_42 : memref<8x32xf32>
      %4 = mhlo.constant dense<0.000000e+00> : tensor<f32>
      %5 = mhlo.reduce(%1 init: %4) across dimensions = [0] : (tensor<8x10xf32>, tensor<f32>) -> tensor<10xf32>
       reducer(%arg12: tensor<f32>, %arg13: tensor<f32>)  {
        %17 = mhlo.add %arg12, %arg13 : tensor<f32>
        mhlo.return %17 : tensor<f32>
      }
      %6 = mhlo.constant dense<0.00999999977> : tensor<f32>
      %7 = "mhlo.broadcast_in_dim"(%6) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<10xf32>
      %8 = mhlo.multiply %5, %7 : tensor<10xf32>
      %9 = mhlo.subtract %0, %8 : tensor<10xf32>
      %10 = mhlo.reduce(%3 init: %4) across dimensions = [0] : (tensor<8x32xf32>, tensor<f32>) -> tensor<32xf32>
       reducer(%arg12: tensor<f32>, %arg13: tensor<f32>)  {
        %17 = mhlo.add %arg12, %arg13 : tensor<f32>
        mhlo.return %17 : tensor<f32>
      }
      %11 = "mhlo.broadcast_in_dim"(%6) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<32xf32>
      %12 = mhlo.multiply %10, %11 : tensor<32xf32>
      %13 = mhlo.subtract %2, %12 : tensor<32xf32>
      %14 = "mhlo.concatenate"(%9, %13) {dimension = 0 : i64} : (tensor<10xf32>, tensor<32xf32>) -> tensor<42xf32>
      %15 = "mhlo.slice"(%14) {limit_indices = dense<10> : tensor<1xi64>, start_indices = dense<0> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<42xf32>) -> tensor<10xf32>
      %16 = "mhlo.slice"(%14) {limit_indices = dense<42> : tensor<1xi64>, start_indices = dense<10> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<42xf32>) -> tensor<32xf32>
      memref.tensor_store %15, %view_44 : memref<10xf32>
      memref.tensor_store %16, %view_46 : memref<32xf32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %c0_47 = arith.constant 0 : index
    %view_48 = memref.view %arg6[%c0_47][] : memref<2560xi8> to memref<20x32xf32>
    "lmhlo_gpu.gemm"(%view_7, %view_42, %view_48) {alpha_imag = 0.000000e+00 : f64, alpha_real = 0.0099999997764825821 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x20xf32>, memref<8x32xf32>, memref<20x32xf32>) -> ()
    %c0_49 = arith.constant 0 : index
    %view_50 = memref.view %arg7[%c0_49][] : memref<1280xi8> to memref<320xf32>
    %c0_51 = arith.constant 0 : index
    %view_52 = memref.view %arg6[%c0_51][] : memref<2560xi8> to memref<640xf32>
    "lmhlo.fusion"() ({
      %0 = bufferization.to_tensor %view_15 : memref<32x10xf32>
      %1 = bufferization.to_tensor %view_38 : memref<32x10xf32>
      %2 = bufferization.to_tensor %view_9 : memref<20x32xf32>
      %3 = bufferization.to_tensor %view_48 : memref<20x32xf32>
      %4 = mhlo.subtract %0, %1 : tensor<32x10xf32>
      %5 = mhlo.reshape %4 : (tensor<32x10xf32>) -> tensor<320xf32>
      %6 = mhlo.subtract %2, %3 : tensor<20x32xf32>
      %7 = mhlo.reshape %6 : (tensor<20x32xf32>) -> tensor<640xf32>
      %8 = "mhlo.concatenate"(%5, %7) {dimension = 0 : i64} : (tensor<320xf32>, tensor<640xf32>) -> tensor<960xf32>
      %9 = "mhlo.slice"(%8) {limit_indices = dense<320> : tensor<1xi64>, start_indices = dense<0> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<960xf32>) -> tensor<320xf32>
      %10 = "mhlo.slice"(%8) {limit_indices = dense<960> : tensor<1xi64>, start_indices = dense<320> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<960xf32>) -> tensor<640xf32>
      memref.tensor_store %9, %view_50 : memref<320xf32>
      memref.tensor_store %10, %view_52 : memref<640xf32>
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    "lmhlo.terminator"() : () -> ()
  }
}