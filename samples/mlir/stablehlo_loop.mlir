module @jit_mlp attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<4x16xf32>, %arg1: tensor<16x16xf32>, %arg2: tensor<16x16xf32>, %arg3: tensor<16x16xf32>) -> (tensor<4x16xf32> {jax.result_info = "result"}) {
    %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<4x16xf32>, tensor<16x16xf32>) -> tensor<4x16xf32>
    %1 = stablehlo.tanh %0 : tensor<4x16xf32>
    %2 = stablehlo.dot_general %1, %arg2, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<4x16xf32>, tensor<16x16xf32>) -> tensor<4x16xf32>
    %3 = stablehlo.tanh %2 : tensor<4x16xf32>
    %4 = stablehlo.subtract %1, %3 : tensor<4x16xf32>
    %5 = stablehlo.dot_general %4, %arg3, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<4x16xf32>, tensor<16x16xf32>) -> tensor<4x16xf32>
    %6 = stablehlo.tanh %5 : tensor<4x16xf32>
    %7 = stablehlo.subtract %4, %6 : tensor<4x16xf32>
    %cst = stablehlo.constant dense<2.000000e+00> : tensor<f32>
    %8 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<4x16xf32>
    %9 = stablehlo.multiply %7, %8 : tensor<4x16xf32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %10:2 = stablehlo.while(%iterArg = %c, %iterArg_1 = %7) : tensor<i32>, tensor<4x16xf32>
    cond {
      %c_2 = stablehlo.constant dense<1000> : tensor<i32>
      %14 = stablehlo.compare LT, %iterArg, %c_2, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %14 : tensor<i1>
    } do {
      %14 = func.call @closed_call(%iterArg_1) : (tensor<4x16xf32>) -> tensor<4x16xf32>
      %c_2 = stablehlo.constant dense<1> : tensor<i32>
      %15 = stablehlo.add %iterArg, %c_2 : tensor<i32>
      stablehlo.return %15, %14 : tensor<i32>, tensor<4x16xf32>
    }
    %cst_0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %11 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<4x16xf32>
    %12 = stablehlo.add %11, %10#1 : tensor<4x16xf32>
    %13 = stablehlo.add %12, %9 : tensor<4x16xf32>
    return %13 : tensor<4x16xf32>
  }
  func.func private @closed_call(%arg0: tensor<4x16xf32>) -> tensor<4x16xf32> {
    %0 = stablehlo.sine %arg0 : tensor<4x16xf32>
    return %0 : tensor<4x16xf32>
  }
}
