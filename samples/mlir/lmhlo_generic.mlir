"builtin.module"() ({
  "func.func"() ({
  ^bb0(%arg0: memref<2560xi8>, %arg1: memref<128xi8>, %arg2: memref<1280xi8>, %arg3: memref<40xi8>, %arg4: memref<640xi8>, %arg5: memref<32xi8>, %arg6: memref<2560xi8>, %arg7: memref<1280xi8>, %arg8: memref<128xi8>, %arg9: memref<40xi8>, %arg10: memref<4xi8>, %arg11: memref<1808xi8>):
    %0 = "arith.constant"() {value = 0 : index} : () -> index
    %1 = "memref.view"(%arg3, %0) : (memref<40xi8>, index) -> memref<10xf32>
    %2 = "arith.constant"() {value = 0 : index} : () -> index
    %3 = "memref.view"(%arg7, %2) : (memref<1280xi8>, index) -> memref<8x10xf32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%1) : (memref<10xf32>) -> tensor<10xf32>
      %57 = "mhlo.broadcast_in_dim"(%56) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<10xf32>) -> tensor<8x10xf32>
      "memref.tensor_store"(%57, %3) : (tensor<8x10xf32>, memref<8x10xf32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %4 = "arith.constant"() {value = 0 : index} : () -> index
    %5 = "memref.view"(%arg1, %4) : (memref<128xi8>, index) -> memref<32xf32>
    %6 = "arith.constant"() {value = 0 : index} : () -> index
    %7 = "memref.view"(%arg6, %6) : (memref<2560xi8>, index) -> memref<8x32xf32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%5) : (memref<32xf32>) -> tensor<32xf32>
      %57 = "mhlo.broadcast_in_dim"(%56) {broadcast_dimensions = dense<1> : tensor<1xi64>} : (tensor<32xf32>) -> tensor<8x32xf32>
      "memref.tensor_store"(%57, %7) : (tensor<8x32xf32>, memref<8x32xf32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %8 = "arith.constant"() {value = 0 : index} : () -> index
    %9 = "memref.view"(%arg4, %8) : (memref<640xi8>, index) -> memref<8x20xf32>
    %10 = "arith.constant"() {value = 0 : index} : () -> index
    %11 = "memref.view"(%arg0, %10) : (memref<2560xi8>, index) -> memref<20x32xf32>
    %12 = "arith.constant"() {value = 0 : index} : () -> index
    %13 = "memref.view"(%arg6, %12) : (memref<2560xi8>, index) -> memref<8x32xf32>
    "lmhlo_gpu.gemm"(%9, %11, %13) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 1.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x20xf32>, memref<20x32xf32>, memref<8x32xf32>) -> ()
    %14 = "arith.constant"() {value = 0 : index} : () -> index
    %15 = "memref.view"(%arg11, %14) : (memref<1808xi8>, index) -> memref<8x32xf32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%13) : (memref<8x32xf32>) -> tensor<8x32xf32>
      %57 = "mhlo.constant"() {value = dense<0.000000e+00> : tensor<f32>} : () -> tensor<f32>
      %58 = "mhlo.broadcast_in_dim"(%57) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x32xf32>
      %59 = "mhlo.maximum"(%56, %58) : (tensor<8x32xf32>, tensor<8x32xf32>) -> tensor<8x32xf32>
      "memref.tensor_store"(%59, %15) : (tensor<8x32xf32>, memref<8x32xf32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %16 = "arith.constant"() {value = 0 : index} : () -> index
    %17 = "memref.view"(%arg2, %16) : (memref<1280xi8>, index) -> memref<32x10xf32>
    %18 = "arith.constant"() {value = 0 : index} : () -> index
    %19 = "memref.view"(%arg7, %18) : (memref<1280xi8>, index) -> memref<8x10xf32>
    "lmhlo_gpu.gemm"(%15, %17, %19) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 1.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x32xf32>, memref<32x10xf32>, memref<8x10xf32>) -> ()
    %20 = "arith.constant"() {value = 0 : index} : () -> index
    %21 = "memref.view"(%arg9, %20) : (memref<40xi8>, index) -> memref<8xf32>
    %22 = "arith.constant"() {value = 0 : index} : () -> index
    %23 = "memref.view"(%arg8, %22) : (memref<128xi8>, index) -> memref<8xf32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%19) : (memref<8x10xf32>) -> tensor<8x10xf32>
      %57 = "mhlo.constant"() {value = dense<0xFF800000> : tensor<f32>} : () -> tensor<f32>
      %58 = "mhlo.reduce"(%56, %57) ({
      ^bb0(%arg12: tensor<f32>, %arg13: tensor<f32>):
        %65 = "mhlo.maximum"(%arg12, %arg13) : (tensor<f32>, tensor<f32>) -> tensor<f32>
        "mhlo.return"(%65) : (tensor<f32>) -> ()
      }) {dimensions = dense<1> : tensor<1xi64>} : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
      %59 = "mhlo.broadcast_in_dim"(%58) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32>
      %60 = "mhlo.subtract"(%56, %59) : (tensor<8x10xf32>, tensor<8x10xf32>) -> tensor<8x10xf32>
      %61 = "mhlo.exponential"(%60) : (tensor<8x10xf32>) -> tensor<8x10xf32>
      %62 = "mhlo.constant"() {value = dense<0.000000e+00> : tensor<f32>} : () -> tensor<f32>
      %63 = "mhlo.reduce"(%61, %62) ({
      ^bb0(%arg12: tensor<f32>, %arg13: tensor<f32>):
        %65 = "mhlo.add"(%arg12, %arg13) : (tensor<f32>, tensor<f32>) -> tensor<f32>
        "mhlo.return"(%65) : (tensor<f32>) -> ()
      }) {dimensions = dense<1> : tensor<1xi64>} : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
      %64 = "mhlo.log"(%63) : (tensor<8xf32>) -> tensor<8xf32>
      "memref.tensor_store"(%64, %21) : (tensor<8xf32>, memref<8xf32>) -> ()
      "memref.tensor_store"(%58, %23) : (tensor<8xf32>, memref<8xf32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %24 = "arith.constant"() {value = 0 : index} : () -> index
    %25 = "memref.view"(%arg5, %24) : (memref<32xi8>, index) -> memref<8xi32>
    %26 = "arith.constant"() {value = 0 : index} : () -> index
    %27 = "memref.view"(%arg8, %26) : (memref<128xi8>, index) -> memref<8xf32>
    %28 = "arith.constant"() {value = 0 : index} : () -> index
    %29 = "memref.view"(%arg9, %28) : (memref<40xi8>, index) -> memref<8xf32>
    %30 = "arith.constant"() {value = 1024 : index} : () -> index
    %31 = "memref.view"(%arg11, %30) : (memref<1808xi8>, index) -> memref<8x10xf32>
    %32 = "arith.constant"() {value = 0 : index} : () -> index
    %33 = "memref.view"(%arg10, %32) : (memref<4xi8>, index) -> memref<f32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%25) : (memref<8xi32>) -> tensor<8xi32>
      %57 = "bufferization.to_tensor"(%19) : (memref<8x10xf32>) -> tensor<8x10xf32>
      %58 = "bufferization.to_tensor"(%27) : (memref<8xf32>) -> tensor<8xf32>
      %59 = "bufferization.to_tensor"(%29) : (memref<8xf32>) -> tensor<8xf32>
      %60 = "mhlo.broadcast_in_dim"(%56) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xi32>) -> tensor<8x10xi32>
      %61 = "mhlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<8x10xi32>
      %62 = "mhlo.compare"(%60, %61) {comparison_direction = #mhlo<comparison_direction EQ>} : (tensor<8x10xi32>, tensor<8x10xi32>) -> tensor<8x10xi1>
      %63 = "mhlo.constant"() {value = dense<-1.250000e-01> : tensor<f32>} : () -> tensor<f32>
      %64 = "mhlo.broadcast_in_dim"(%63) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x10xf32>
      %65 = "mhlo.constant"() {value = dense<0.000000e+00> : tensor<f32>} : () -> tensor<f32>
      %66 = "mhlo.broadcast_in_dim"(%65) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x10xf32>
      %67 = "mhlo.select"(%62, %64, %66) : (tensor<8x10xi1>, tensor<8x10xf32>, tensor<8x10xf32>) -> tensor<8x10xf32>
      %68 = "mhlo.negate"(%67) : (tensor<8x10xf32>) -> tensor<8x10xf32>
      %69 = "mhlo.reduce"(%68, %65) ({
      ^bb0(%arg12: tensor<f32>, %arg13: tensor<f32>):
        %83 = "mhlo.add"(%arg12, %arg13) : (tensor<f32>, tensor<f32>) -> tensor<f32>
        "mhlo.return"(%83) : (tensor<f32>) -> ()
      }) {dimensions = dense<1> : tensor<1xi64>} : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
      %70 = "mhlo.broadcast_in_dim"(%58) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32>
      %71 = "mhlo.subtract"(%57, %70) : (tensor<8x10xf32>, tensor<8x10xf32>) -> tensor<8x10xf32>
      %72 = "mhlo.exponential"(%71) : (tensor<8x10xf32>) -> tensor<8x10xf32>
      %73 = "mhlo.reduce"(%72, %65) ({
      ^bb0(%arg12: tensor<f32>, %arg13: tensor<f32>):
        %83 = "mhlo.add"(%arg12, %arg13) : (tensor<f32>, tensor<f32>) -> tensor<f32>
        "mhlo.return"(%83) : (tensor<f32>) -> ()
      }) {dimensions = dense<1> : tensor<1xi64>} : (tensor<8x10xf32>, tensor<f32>) -> tensor<8xf32>
      %74 = "mhlo.divide"(%69, %73) : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
      %75 = "mhlo.broadcast_in_dim"(%74) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32>
      %76 = "mhlo.multiply"(%75, %72) : (tensor<8x10xf32>, tensor<8x10xf32>) -> tensor<8x10xf32>
      %77 = "mhlo.add"(%67, %76) : (tensor<8x10xf32>, tensor<8x10xf32>) -> tensor<8x10xf32>
      %78 = "mhlo.broadcast_in_dim"(%59) {broadcast_dimensions = dense<0> : tensor<1xi64>} : (tensor<8xf32>) -> tensor<8x10xf32>
      %79 = "mhlo.subtract"(%71, %78) : (tensor<8x10xf32>, tensor<8x10xf32>) -> tensor<8x10xf32>
      %80 = "mhlo.select"(%62, %79, %66) : (tensor<8x10xi1>, tensor<8x10xf32>, tensor<8x10xf32>) -> tensor<8x10xf32>
      %81 = "mhlo.bitcast"(%80) {result_layout = dense<0> : tensor<1xindex>, source_layout = dense<[1, 0]> : tensor<2xindex>} : (tensor<8x10xf32>) -> tensor<80xf32>
      %82 = "mhlo.reduce"(%81, %65) ({
      ^bb0(%arg12: tensor<f32>, %arg13: tensor<f32>):
        %83 = "mhlo.add"(%arg12, %arg13) : (tensor<f32>, tensor<f32>) -> tensor<f32>
        "mhlo.return"(%83) : (tensor<f32>) -> ()
      }) {dimensions = dense<0> : tensor<1xi64>} : (tensor<80xf32>, tensor<f32>) -> tensor<f32>
      "memref.tensor_store"(%77, %31) : (tensor<8x10xf32>, memref<8x10xf32>) -> ()
      "memref.tensor_store"(%82, %33) : (tensor<f32>, memref<f32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %34 = "arith.constant"() {value = 0 : index} : () -> index
    %35 = "memref.view"(%arg10, %34) : (memref<4xi8>, index) -> memref<f32>
    %36 = "arith.constant"() {value = 0 : index} : () -> index
    %37 = "memref.view"(%arg10, %36) : (memref<4xi8>, index) -> memref<f32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%35) : (memref<f32>) -> tensor<f32>
      %57 = "mhlo.constant"() {value = dense<1.250000e-01> : tensor<f32>} : () -> tensor<f32>
      %58 = "mhlo.multiply"(%56, %57) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %59 = "mhlo.negate"(%58) : (tensor<f32>) -> tensor<f32>
      "memref.tensor_store"(%59, %37) : (tensor<f32>, memref<f32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %38 = "arith.constant"() {value = 1024 : index} : () -> index
    %39 = "memref.view"(%arg11, %38) : (memref<1808xi8>, index) -> memref<8x10xf32>
    %40 = "arith.constant"() {value = 0 : index} : () -> index
    %41 = "memref.view"(%arg7, %40) : (memref<1280xi8>, index) -> memref<32x10xf32>
    "lmhlo_gpu.gemm"(%15, %39, %41) {alpha_imag = 0.000000e+00 : f64, alpha_real = 0.0099999997764825821 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x32xf32>, memref<8x10xf32>, memref<32x10xf32>) -> ()
    %42 = "arith.constant"() {value = 0 : index} : () -> index
    %43 = "memref.view"(%arg11, %42) : (memref<1808xi8>, index) -> memref<8x32xf32>
    "lmhlo_gpu.gemm"(%39, %17, %43) {alpha_imag = 0.000000e+00 : f64, alpha_real = 1.000000e+00 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x10xf32>, memref<32x10xf32>, memref<8x32xf32>) -> ()
    %44 = "arith.constant"() {value = 0 : index} : () -> index
    %45 = "memref.view"(%arg11, %44) : (memref<1808xi8>, index) -> memref<8x32xf32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%43) : (memref<8x32xf32>) -> tensor<8x32xf32>
      %57 = "bufferization.to_tensor"(%13) : (memref<8x32xf32>) -> tensor<8x32xf32>
      %58 = "mhlo.constant"() {value = dense<0.000000e+00> : tensor<f32>} : () -> tensor<f32>
      %59 = "mhlo.broadcast_in_dim"(%58) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<8x32xf32>
      %60 = "mhlo.compare"(%57, %59) {comparison_direction = #mhlo<comparison_direction GT>} : (tensor<8x32xf32>, tensor<8x32xf32>) -> tensor<8x32xi1>
      %61 = "mhlo.select"(%60, %56, %59) : (tensor<8x32xi1>, tensor<8x32xf32>, tensor<8x32xf32>) -> tensor<8x32xf32>
      "memref.tensor_store"(%61, %45) : (tensor<8x32xf32>, memref<8x32xf32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %46 = "arith.constant"() {value = 0 : index} : () -> index
    %47 = "memref.view"(%arg9, %46) : (memref<40xi8>, index) -> memref<10xf32>
    %48 = "arith.constant"() {value = 0 : index} : () -> index
    %49 = "memref.view"(%arg8, %48) : (memref<128xi8>, index) -> memref<32xf32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%1) : (memref<10xf32>) -> tensor<10xf32>
      %57 = "bufferization.to_tensor"(%39) : (memref<8x10xf32>) -> tensor<8x10xf32>
      %58 = "bufferization.to_tensor"(%5) : (memref<32xf32>) -> tensor<32xf32>
      %59 = "bufferization.to_tensor"(%45) : (memref<8x32xf32>) -> tensor<8x32xf32>
      %60 = "mhlo.constant"() {value = dense<0.000000e+00> : tensor<f32>} : () -> tensor<f32>
      %61 = "mhlo.reduce"(%57, %60) ({
      ^bb0(%arg12: tensor<f32>, %arg13: tensor<f32>):
        %73 = "mhlo.add"(%arg12, %arg13) : (tensor<f32>, tensor<f32>) -> tensor<f32>
        "mhlo.return"(%73) : (tensor<f32>) -> ()
      }) {dimensions = dense<0> : tensor<1xi64>} : (tensor<8x10xf32>, tensor<f32>) -> tensor<10xf32>
      %62 = "mhlo.constant"() {value = dense<0.00999999977> : tensor<f32>} : () -> tensor<f32>
      %63 = "mhlo.broadcast_in_dim"(%62) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<10xf32>
      %64 = "mhlo.multiply"(%61, %63) : (tensor<10xf32>, tensor<10xf32>) -> tensor<10xf32>
      %65 = "mhlo.subtract"(%56, %64) : (tensor<10xf32>, tensor<10xf32>) -> tensor<10xf32>
      %66 = "mhlo.reduce"(%59, %60) ({
      ^bb0(%arg12: tensor<f32>, %arg13: tensor<f32>):
        %73 = "mhlo.add"(%arg12, %arg13) : (tensor<f32>, tensor<f32>) -> tensor<f32>
        "mhlo.return"(%73) : (tensor<f32>) -> ()
      }) {dimensions = dense<0> : tensor<1xi64>} : (tensor<8x32xf32>, tensor<f32>) -> tensor<32xf32>
      %67 = "mhlo.broadcast_in_dim"(%62) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> tensor<32xf32>
      %68 = "mhlo.multiply"(%66, %67) : (tensor<32xf32>, tensor<32xf32>) -> tensor<32xf32>
      %69 = "mhlo.subtract"(%58, %68) : (tensor<32xf32>, tensor<32xf32>) -> tensor<32xf32>
      %70 = "mhlo.concatenate"(%65, %69) {dimension = 0 : i64} : (tensor<10xf32>, tensor<32xf32>) -> tensor<42xf32>
      %71 = "mhlo.slice"(%70) {limit_indices = dense<10> : tensor<1xi64>, start_indices = dense<0> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<42xf32>) -> tensor<10xf32>
      %72 = "mhlo.slice"(%70) {limit_indices = dense<42> : tensor<1xi64>, start_indices = dense<10> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<42xf32>) -> tensor<32xf32>
      "memref.tensor_store"(%71, %47) : (tensor<10xf32>, memref<10xf32>) -> ()
      "memref.tensor_store"(%72, %49) : (tensor<32xf32>, memref<32xf32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    %50 = "arith.constant"() {value = 0 : index} : () -> index
    %51 = "memref.view"(%arg6, %50) : (memref<2560xi8>, index) -> memref<20x32xf32>
    "lmhlo_gpu.gemm"(%9, %45, %51) {alpha_imag = 0.000000e+00 : f64, alpha_real = 0.0099999997764825821 : f64, beta = 0.000000e+00 : f64, dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>, precision_config = [#mhlo<precision DEFAULT>, #mhlo<precision DEFAULT>]} : (memref<8x20xf32>, memref<8x32xf32>, memref<20x32xf32>) -> ()
    %52 = "arith.constant"() {value = 0 : index} : () -> index
    %53 = "memref.view"(%arg7, %52) : (memref<1280xi8>, index) -> memref<320xf32>
    %54 = "arith.constant"() {value = 0 : index} : () -> index
    %55 = "memref.view"(%arg6, %54) : (memref<2560xi8>, index) -> memref<640xf32>
    "lmhlo.fusion"() ({
      %56 = "bufferization.to_tensor"(%17) : (memref<32x10xf32>) -> tensor<32x10xf32>
      %57 = "bufferization.to_tensor"(%41) : (memref<32x10xf32>) -> tensor<32x10xf32>
      %58 = "bufferization.to_tensor"(%11) : (memref<20x32xf32>) -> tensor<20x32xf32>
      %59 = "bufferization.to_tensor"(%51) : (memref<20x32xf32>) -> tensor<20x32xf32>
      %60 = "mhlo.subtract"(%56, %57) : (tensor<32x10xf32>, tensor<32x10xf32>) -> tensor<32x10xf32>
      %61 = "mhlo.reshape"(%60) : (tensor<32x10xf32>) -> tensor<320xf32>
      %62 = "mhlo.subtract"(%58, %59) : (tensor<20x32xf32>, tensor<20x32xf32>) -> tensor<20x32xf32>
      %63 = "mhlo.reshape"(%62) : (tensor<20x32xf32>) -> tensor<640xf32>
      %64 = "mhlo.concatenate"(%61, %63) {dimension = 0 : i64} : (tensor<320xf32>, tensor<640xf32>) -> tensor<960xf32>
      %65 = "mhlo.slice"(%64) {limit_indices = dense<320> : tensor<1xi64>, start_indices = dense<0> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<960xf32>) -> tensor<320xf32>
      %66 = "mhlo.slice"(%64) {limit_indices = dense<960> : tensor<1xi64>, start_indices = dense<320> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>} : (tensor<960xf32>) -> tensor<640xf32>
      "memref.tensor_store"(%65, %53) : (tensor<320xf32>, memref<320xf32>) -> ()
      "memref.tensor_store"(%66, %55) : (tensor<640xf32>, memref<640xf32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) : () -> ()
    "lmhlo.terminator"() : () -> ()
  }) {arg_attrs = [{lmhlo.params = 0 : index}, {lmhlo.params = 1 : index}, {lmhlo.params = 2 : index}, {lmhlo.params = 3 : index}, {lmhlo.params = 4 : index}, {lmhlo.params = 5 : index}, {lmhlo.output_index = dense<0> : tensor<1xi64>}, {lmhlo.output_index = dense<2> : tensor<1xi64>}, {lmhlo.output_index = dense<1> : tensor<1xi64>}, {lmhlo.output_index = dense<3> : tensor<1xi64>}, {lmhlo.output_index = dense<4> : tensor<1xi64>}, {}], function_type = (memref<2560xi8>, memref<128xi8>, memref<1280xi8>, memref<40xi8>, memref<640xi8>, memref<32xi8>, memref<2560xi8>, memref<1280xi8>, memref<128xi8>, memref<40xi8>, memref<4xi8>, memref<1808xi8>) -> (), result_xla_shape = "(f32[20,32]{1,0}, f32[32]{0}, f32[32,10]{1,0}, f32[10]{0}, f32[])", sym_name = "main.158"} : () -> ()
}) {hlo.unique_id = 0 : i32, mhlo.unique_id = 0 : i64} : () -> ()