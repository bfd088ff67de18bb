#include <cstdio>
__device__ __forceinline__ float warp_sum(float v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(0xffffffff, v, step);
  return v;
}
__device__ __forceinline__ float mean(float v) { return warp_sum(v) / 32; }
__device__ __noinline__ float squash(float v, int n) { return v > 0 ? v * n : -v; }
__device__ __noinline__ float other(float v, int n) { return v + n; }
__constant__ float scale[4] = {1, 2, 3, 4};
__device__ float (*table[2])(float, int) = {squash, other};
extern "C" __global__ void __launch_bounds__(128) center(const float* x, float* y, int n) {
  __shared__ float tile[128];
  float total = 0;
#pragma unroll 1
  for (int i = threadIdx.x; i < n; i += 128) total += x[i];
  tile[threadIdx.x] = total;
  __syncthreads();
  y[threadIdx.x] = squash(tile[127 - threadIdx.x] - mean(total), n) * scale[n & 3];
  if (n == 7) printf("%f", table[n>>4](total, n));
}
