module attributes {hlo.unique_id = 37 : i32, mhlo.unique_id = 37 : i64} {
  memref.global "private" constant @buffer_for_constant_10 : memref<i32> = dense<1> {lmhlo.alloc = 7 : index} "constant_10"
  memref.global "private" constant @buffer_for_constant_13 : memref<f32> = dense<0xFF800000> {lmhlo.alloc = 6 : index} "constant_13"
  memref.global "private" constant @buffer_for_constant : memref<i32> = dense<1> {lmhlo.alloc = 9 : index} "constant"
  memref.global "private" constant @buffer_for_constant_9 : memref<i32> = dense<5> {lmhlo.alloc = 8 : index} "constant_9"
  memref.global "private" constant @buffer_for_constant_16 : memref<i32> = dense<0> {lmhlo.alloc = 4 : index} "constant_16"
  memref.global "private" constant @buffer_for_constant_17 : memref<f32> = dense<0.000000e+00> {lmhlo.alloc = 5 : index} "constant_17"
  func.func @main.89(%arg0: memref<80xi8> {lmhlo.params = 0 : index} "Arg_0.1", %arg1: memref<16xi8> {lmhlo.params = 1 : index} "Arg_1.2", %arg2: memref<20xi8> {lmhlo.output_index = dense<1> : tensor<1xi64>} ["fusion", "while.45", "arg_tuple.38", "broadcast.1", "arg_tuple.13"], %arg3: memref<16xi8> {lmhlo.output_index = dense<0> : tensor<1xi64>} ["compare.2", "sine", "conditional.87.clone", "negate", "fusion.1", "reduce.73"], %arg4: memref<4xi8> {lmhlo.constant_name = "buffer_for_constant_16"} "constant_16", %arg5: memref<4xi8> {lmhlo.constant_name = "buffer_for_constant_17"} "constant_17", %arg6: memref<4xi8> {lmhlo.constant_name = "buffer_for_constant_13"} "constant_13", %arg7: memref<4xi8> {lmhlo.constant_name = "buffer_for_constant_10"} "constant_10", %arg8: memref<4xi8> {lmhlo.constant_name = "buffer_for_constant_9"} "constant_9", %arg9: memref<4xi8> {lmhlo.constant_name = "buffer_for_constant"} "constant", %arg10: memref<928xi8> ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]) attributes {result_xla_shape = "(f32[4]{0}, f32[5]{0})"} {
    %0 = memref.get_global @buffer_for_constant_17 : memref<f32> "constant_17"
    %1 = memref.get_global @buffer_for_constant_16 : memref<i32> "constant_16"
    %c128 = arith.constant 128 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
    %view = memref.view %arg10[%c128][] : memref<928xi8> to memref<i32> [unknown]
    "lmhlo.fusion"() ({
      %2 = bufferization.to_tensor %1 : memref<i32> "copy.19"
      %3 = mhlo.copy %2 : tensor<i32> "copy.19"
      memref.tensor_store %3, %view : memref<i32> "copy.19"
      "lmhlo.terminator"() : () -> () "copy.19"
    }) : () -> () "copy.19"
    %c256 = arith.constant 256 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
    %view_0 = memref.view %arg10[%c256][] : memref<928xi8> to memref<i32> [unknown]
    "lmhlo.fusion"() ({
      %2 = bufferization.to_tensor %view : memref<i32> "copy.1"
      %3 = mhlo.copy %2 : tensor<i32> "copy.1"
      memref.tensor_store %3, %view_0 : memref<i32> "copy.1"
      "lmhlo.terminator"() : () -> () "copy.1"
    }) : () -> () "copy.1"
    %c0 = arith.constant 0 : index "Arg_1.2"
    %view_1 = memref.view %arg1[%c0][] : memref<16xi8> to memref<4xf32> [unknown]
    %c0_2 = arith.constant 0 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
    %view_3 = memref.view %arg10[%c0_2][] : memref<928xi8> to memref<4xf32> [unknown]
    "lmhlo.fusion"() ({
      %2 = bufferization.to_tensor %view_1 : memref<4xf32> "copy.18"
      %3 = mhlo.copy %2 : tensor<4xf32> "copy.18"
      memref.tensor_store %3, %view_3 : memref<4xf32> "copy.18"
      "lmhlo.terminator"() : () -> () "copy.18"
    }) : () -> () "copy.18"
    %c0_4 = arith.constant 0 : index ["fusion", "while.45", "arg_tuple.38", "broadcast.1", "arg_tuple.13"]
    %view_5 = memref.view %arg2[%c0_4][] : memref<20xi8> to memref<5xf32> [unknown]
    "lmhlo.fusion"() ({
      %2 = bufferization.to_tensor %0 : memref<f32> "broadcast.1"
      %3 = "mhlo.broadcast_in_dim"(%2) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<5xf32> "broadcast.1"
      memref.tensor_store %3, %view_5 : memref<5xf32> "broadcast.1"
      "lmhlo.terminator"() : () -> () "broadcast.1"
    }) : () -> () "broadcast.1"
    %c0_6 = arith.constant 0 : index ["compare.2", "sine", "conditional.87.clone", "negate", "fusion.1", "reduce.73"]
    %view_7 = memref.view %arg3[%c0_6][] : memref<16xi8> to memref<i1> [unknown]
    "lmhlo.while"(%view_7) ({
      %2 = memref.get_global @buffer_for_constant_9 : memref<i32> "constant_9"
      %c256_16 = arith.constant 256 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_17 = memref.view %arg10[%c256_16][] : memref<928xi8> to memref<i32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_17 : memref<i32> "compare.2"
        %4 = bufferization.to_tensor %2 : memref<i32> "compare.2"
        %5 = mhlo.compare  LT, %3, %4 : (tensor<i32>, tensor<i32>) -> tensor<i1> ["jit(control_flow)/jit(main)/while/cond/lt", /home/user/myapp/generators/jax_models.py:135:0]
        memref.tensor_store %5, %view_7 : memref<i1> "compare.2"
        "lmhlo.terminator"() : () -> () "compare.2"
      }) : () -> () "compare.2"
      "lmhlo.terminator"() : () -> () [unknown]
    }, {
      %2 = memref.get_global @buffer_for_constant : memref<i32> "constant"
      %c0_16 = arith.constant 0 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_17 = memref.view %arg10[%c0_16][] : memref<928xi8> to memref<4xf32> [unknown]
      %c0_18 = arith.constant 0 : index "Arg_0.1"
      %view_19 = memref.view %arg0[%c0_18][] : memref<80xi8> to memref<5x4xf32> [unknown]
      %c256_20 = arith.constant 256 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_21 = memref.view %arg10[%c256_20][] : memref<928xi8> to memref<i32> [unknown]
      %c0_22 = arith.constant 0 : index ["compare.2", "sine", "conditional.87.clone", "negate", "fusion.1", "reduce.73"]
      %view_23 = memref.view %arg3[%c0_22][] : memref<16xi8> to memref<4xf32> [unknown]
      %c384 = arith.constant 384 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_24 = memref.view %arg10[%c384][] : memref<928xi8> to memref<f32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_17 : memref<4xf32> "fusion.1"
        %4 = bufferization.to_tensor %view_19 : memref<5x4xf32> "fusion.1"
        %5 = bufferization.to_tensor %view_21 : memref<i32> "fusion.1"
        %6 = mhlo.constant dense<0> : tensor<i32> "constant_28"
        %7 = mhlo.compare  LT, %5, %6 : (tensor<i32>, tensor<i32>) -> tensor<i1> ["jit(control_flow)/jit(main)/while/body/lt", /home/user/myapp/generators/jax_models.py:135:0]
        %8 = mhlo.constant dense<5> : tensor<i32> "constant_38"
        %9 = mhlo.add %5, %8 : tensor<i32> ["jit(control_flow)/jit(main)/while/body/add", /home/user/myapp/generators/jax_models.py:135:0]
        %10 = mhlo.select %7, %9, %5 : tensor<i1>, tensor<i32> ["jit(control_flow)/jit(main)/while/body/select_n", /home/user/myapp/generators/jax_models.py:135:0]
        %11 = "mhlo.dynamic_slice"(%4, %10, %6) {slice_sizes = dense<[1, 4]> : tensor<2xi64>} : (tensor<5x4xf32>, tensor<i32>, tensor<i32>) -> tensor<1x4xf32> ["jit(control_flow)/jit(main)/while/body/dynamic_slice[slice_sizes=(1, 4)]", /home/user/myapp/generators/jax_models.py:135:0]
        %12 = mhlo.bitcast %11 {result_layout = dense<0> : tensor<1xindex>, source_layout = dense<[1, 0]> : tensor<2xindex>} : (tensor<1x4xf32>) -> tensor<4xf32> "bitcast.124"
        %13 = mhlo.add %3, %12 : tensor<4xf32> ["jit(control_flow)/jit(main)/while/body/add", /home/user/myapp/generators/jax_models.py:135:0]
        %14 = mhlo.tanh %13 : tensor<4xf32> ["jit(control_flow)/jit(main)/while/body/tanh", /home/user/myapp/generators/jax_models.py:135:0]
        %15 = mhlo.constant dense<0.000000e+00> : tensor<f32> "constant_40"
        %16 = mhlo.reduce(%3 init: %15) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
         reducer(%arg11: tensor<f32> ["jit(control_flow)/jit(main)/while/body/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:135:0], %arg12: tensor<f32> ["jit(control_flow)/jit(main)/while/body/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:135:0])  {
          %17 = mhlo.add %arg11, %arg12 : tensor<f32> ["jit(control_flow)/jit(main)/while/body/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:135:0]
          mhlo.return %17 : tensor<f32> [unknown]
        } ["jit(control_flow)/jit(main)/while/body/reduce_sum[axes=(0,)]", /home/user/myapp/generators/jax_models.py:135:0]
        memref.tensor_store %14, %view_23 : memref<4xf32> "fusion.1"
        memref.tensor_store %16, %view_24 : memref<f32> "fusion.1"
        "lmhlo.terminator"() : () -> () "fusion.1"
      }) : () -> () "fusion.1"
      %c0_25 = arith.constant 0 : index ["compare.2", "sine", "conditional.87.clone", "negate", "fusion.1", "reduce.73"]
      %view_26 = memref.view %arg3[%c0_25][] : memref<16xi8> to memref<4xf32> [unknown]
      %c0_27 = arith.constant 0 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_28 = memref.view %arg10[%c0_27][] : memref<928xi8> to memref<4xf32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_26 : memref<4xf32> "copy.8"
        %4 = mhlo.copy %3 : tensor<4xf32> "copy.8"
        memref.tensor_store %4, %view_28 : memref<4xf32> "copy.8"
        "lmhlo.terminator"() : () -> () "copy.8"
      }) : () -> () "copy.8"
      %c0_29 = arith.constant 0 : index ["fusion", "while.45", "arg_tuple.38", "broadcast.1", "arg_tuple.13"]
      %view_30 = memref.view %arg2[%c0_29][] : memref<20xi8> to memref<5xf32> [unknown]
      %c384_31 = arith.constant 384 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_32 = memref.view %arg10[%c384_31][] : memref<928xi8> to memref<f32> [unknown]
      %c0_33 = arith.constant 0 : index ["fusion", "while.45", "arg_tuple.38", "broadcast.1", "arg_tuple.13"]
      %view_34 = memref.view %arg2[%c0_33][] : memref<20xi8> to memref<5xf32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_30 : memref<5xf32> "fusion"
        %4 = bufferization.to_tensor %view_32 : memref<f32> "fusion"
        %5 = bufferization.to_tensor %view_21 : memref<i32> "fusion"
        %6 = mhlo.bitcast %4 {result_layout = dense<0> : tensor<1xindex>, source_layout = dense<> : tensor<0xindex>} : (tensor<f32>) -> tensor<1xf32> "bitcast.123"
        %7 = mhlo.constant dense<0> : tensor<i32> "constant_34"
        %8 = mhlo.compare  LT, %5, %7 : (tensor<i32>, tensor<i32>) -> tensor<i1> ["jit(control_flow)/jit(main)/while/body/lt", /home/user/myapp/generators/jax_models.py:135:0]
        %9 = mhlo.constant dense<5> : tensor<i32> "constant_33"
        %10 = mhlo.add %5, %9 : tensor<i32> ["jit(control_flow)/jit(main)/while/body/add", /home/user/myapp/generators/jax_models.py:135:0]
        %11 = mhlo.select %8, %10, %5 : tensor<i1>, tensor<i32> ["jit(control_flow)/jit(main)/while/body/select_n", /home/user/myapp/generators/jax_models.py:135:0]
        %12 = mhlo.dynamic_update_slice %3, %6, %11 : (tensor<5xf32>, tensor<1xf32>, tensor<i32>) -> tensor<5xf32> ["jit(control_flow)/jit(main)/while/body/dynamic_update_slice", /home/user/myapp/generators/jax_models.py:135:0]
        memref.tensor_store %12, %view_34 : memref<5xf32> "fusion"
        "lmhlo.terminator"() : () -> () "fusion"
      }) : () -> () "fusion"
      %c256_35 = arith.constant 256 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_36 = memref.view %arg10[%c256_35][] : memref<928xi8> to memref<i32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_21 : memref<i32> "add.1"
        %4 = bufferization.to_tensor %2 : memref<i32> "add.1"
        %5 = mhlo.add %3, %4 : tensor<i32> ["jit(control_flow)/jit(main)/while/body/add", /home/user/myapp/generators/jax_models.py:135:0]
        memref.tensor_store %5, %view_36 : memref<i32> "add.1"
        "lmhlo.terminator"() : () -> () "add.1"
      }) : () -> () "add.1"
      "lmhlo.terminator"() : () -> () [unknown]
    }) {trip_count = 5 : i64} : (memref<i1>) -> () "while.45"
    %c256_8 = arith.constant 256 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
    %view_9 = memref.view %arg10[%c256_8][] : memref<928xi8> to memref<i1> [unknown]
    "lmhlo.while"(%view_9) ({
      %2 = memref.get_global @buffer_for_constant_13 : memref<f32> "constant_13"
      %c0_16 = arith.constant 0 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_17 = memref.view %arg10[%c0_16][] : memref<928xi8> to memref<4xf32> [unknown]
      %c0_18 = arith.constant 0 : index ["compare.2", "sine", "conditional.87.clone", "negate", "fusion.1", "reduce.73"]
      %view_19 = memref.view %arg3[%c0_18][] : memref<16xi8> to memref<f32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_17 : memref<4xf32> "reduce.73"
        %4 = bufferization.to_tensor %2 : memref<f32> "reduce.73"
        %5 = mhlo.reduce(%3 init: %4) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
         reducer(%arg11: tensor<f32> "reduce.73", %arg12: tensor<f32> "reduce.73")  {
          %6 = mhlo.maximum %arg11, %arg12 : tensor<f32> ["jit(control_flow)/jit(main)/while/cond/reduce_max[axes=(0,)]", /home/user/myapp/generators/jax_models.py:136:0]
          mhlo.return %6 : tensor<f32> [unknown]
        } "reduce.73"
        memref.tensor_store %5, %view_19 : memref<f32> "reduce.73"
        "lmhlo.terminator"() : () -> () "reduce.73"
      }) : () -> () "reduce.73"
      %c128_20 = arith.constant 128 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_21 = memref.view %arg10[%c128_20][] : memref<928xi8> to memref<i32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_19 : memref<f32> "fusion.4"
        %4 = bufferization.to_tensor %view_21 : memref<i32> "fusion.4"
        %5 = mhlo.constant dense<9> : tensor<i32> "constant_26"
        %6 = mhlo.compare  LT, %4, %5 : (tensor<i32>, tensor<i32>) -> tensor<i1> ["jit(control_flow)/jit(main)/while/cond/lt", /home/user/myapp/generators/jax_models.py:136:0]
        %7 = mhlo.constant dense<5.000000e+01> : tensor<f32> "constant_25"
        %8 = mhlo.compare  LT, %3, %7 : (tensor<f32>, tensor<f32>) -> tensor<i1> ["jit(control_flow)/jit(main)/while/cond/lt", /home/user/myapp/generators/jax_models.py:136:0]
        %9 = mhlo.and %6, %8 : tensor<i1> ["jit(control_flow)/jit(main)/while/cond/and", /home/user/myapp/generators/jax_models.py:136:0]
        memref.tensor_store %9, %view_9 : memref<i1> "fusion.4"
        "lmhlo.terminator"() : () -> () "fusion.4"
      }) : () -> () "fusion.4"
      "lmhlo.terminator"() : () -> () [unknown]
    }, {
      %2 = memref.get_global @buffer_for_constant_10 : memref<i32> "constant_10"
      %c128_16 = arith.constant 128 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_17 = memref.view %arg10[%c128_16][] : memref<928xi8> to memref<i32> [unknown]
      %c128_18 = arith.constant 128 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_19 = memref.view %arg10[%c128_18][] : memref<928xi8> to memref<i32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_17 : memref<i32> "add.5"
        %4 = bufferization.to_tensor %2 : memref<i32> "add.5"
        %5 = mhlo.add %3, %4 : tensor<i32> ["jit(control_flow)/jit(main)/while/body/add", /home/user/myapp/generators/jax_models.py:136:0]
        memref.tensor_store %5, %view_19 : memref<i32> "add.5"
        "lmhlo.terminator"() : () -> () "add.5"
      }) : () -> () "add.5"
      %c0_20 = arith.constant 0 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_21 = memref.view %arg10[%c0_20][] : memref<928xi8> to memref<4xf32> [unknown]
      %c0_22 = arith.constant 0 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_23 = memref.view %arg10[%c0_22][] : memref<928xi8> to memref<4xf32> [unknown]
      "lmhlo.fusion"() ({
        %3 = bufferization.to_tensor %view_21 : memref<4xf32> "fusion.3"
        %4 = mhlo.constant dense<1.500000e+00> : tensor<f32> "constant_24"
        %5 = "mhlo.broadcast_in_dim"(%4) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<4xf32> "broadcast.2"
        %6 = mhlo.multiply %3, %5 : tensor<4xf32> ["jit(control_flow)/jit(main)/while/body/mul", /home/user/myapp/generators/jax_models.py:136:0]
        memref.tensor_store %6, %view_23 : memref<4xf32> "fusion.3"
        "lmhlo.terminator"() : () -> () "fusion.3"
      }) : () -> () "fusion.3"
      "lmhlo.terminator"() : () -> () [unknown]
    }) : (memref<i1>) -> () "while.76"
    %c128_10 = arith.constant 128 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
    %view_11 = memref.view %arg10[%c128_10][] : memref<928xi8> to memref<i32> [unknown]
    %c256_12 = arith.constant 256 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
    %view_13 = memref.view %arg10[%c256_12][] : memref<928xi8> to memref<i32> [unknown]
    "lmhlo.fusion"() ({
      %2 = bufferization.to_tensor %view_11 : memref<i32> "fusion.5"
      %3 = mhlo.constant dense<3> : tensor<i32> "constant_27"
      %4 = mhlo.compare  GT, %2, %3 : (tensor<i32>, tensor<i32>) -> tensor<i1> ["jit(control_flow)/jit(main)/gt", /home/user/myapp/generators/jax_models.py:137:0]
      %5 = mhlo.convert %4 : (tensor<i1>) -> tensor<i32> ["jit(control_flow)/jit(main)/convert_element_type[new_dtype=int32 weak_type=False]", /home/user/myapp/generators/jax_models.py:137:0]
      memref.tensor_store %5, %view_13 : memref<i32> "fusion.5"
      "lmhlo.terminator"() : () -> () "fusion.5"
    }) : () -> () "fusion.5"
    %c0_14 = arith.constant 0 : index ["compare.2", "sine", "conditional.87.clone", "negate", "fusion.1", "reduce.73"]
    %view_15 = memref.view %arg3[%c0_14][] : memref<16xi8> to memref<4xf32> [unknown]
    "lmhlo.case"(%view_13) ({
      %c0_16 = arith.constant 0 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_17 = memref.view %arg10[%c0_16][] : memref<928xi8> to memref<4xf32> [unknown]
      %c0_18 = arith.constant 0 : index ["compare.2", "sine", "conditional.87.clone", "negate", "fusion.1", "reduce.73"]
      %view_19 = memref.view %arg3[%c0_18][] : memref<16xi8> to memref<4xf32> [unknown]
      "lmhlo.fusion"() ({
        %2 = bufferization.to_tensor %view_17 : memref<4xf32> "negate"
        %3 = mhlo.negate %2 : tensor<4xf32> ["jit(control_flow)/jit(main)/cond/branch_0_fun/neg", /home/user/myapp/generators/jax_models.py:137:0]
        memref.tensor_store %3, %view_19 : memref<4xf32> "negate"
        "lmhlo.terminator"() : () -> () "negate"
      }) : () -> () "negate"
      "lmhlo.terminator"() : () -> () [unknown]
    }, {
      %c0_16 = arith.constant 0 : index ["fusion.4", "fusion.1", "arg_tuple.38", "while.76", "arg_tuple.66", "conditional.87.clone", "while.45", "arg_tuple.52", "copy.1", "tuple.3", "tuple.9", "arg_tuple.13", "fusion.5", "tuple.6", "copy.18", "tuple.10", "add.1", "tuple.5", "add.5", "tuple.11", "fusion.3", "copy.19", "copy.8"]
      %view_17 = memref.view %arg10[%c0_16][] : memref<928xi8> to memref<4xf32> [unknown]
      %c0_18 = arith.constant 0 : index ["compare.2", "sine", "conditional.87.clone", "negate", "fusion.1", "reduce.73"]
      %view_19 = memref.view %arg3[%c0_18][] : memref<16xi8> to memref<4xf32> [unknown]
      "lmhlo.fusion"() ({
        %2 = bufferization.to_tensor %view_17 : memref<4xf32> "sine"
        %3 = mhlo.sine %2 : tensor<4xf32> ["jit(control_flow)/jit(main)/cond/branch_1_fun/sin", /home/user/myapp/generators/jax_models.py:137:0]
        memref.tensor_store %3, %view_19 : memref<4xf32> "sine"
        "lmhlo.terminator"() : () -> () "sine"
      }) : () -> () "sine"
      "lmhlo.terminator"() : () -> () [unknown]
    }) : (memref<i32>) -> () "conditional.87.clone"
    "lmhlo.terminator"() : () -> () [unknown]
  } [unknown]
} "jit_control_flow"