# from tvm.script import ir as I
# from tvm.script import tirx as T
# from tvm.tirx.layout import Axis

@I.ir_module
class Module:
    @T.prim_func(s_tir=True)
    def main_kernel(A_ptr: T.handle("float32", "global"), B_ptr: T.handle("float32", "global"), C_ptr: T.handle("float32", "global")):
        T.func_attr({"calling_conv": 2, "target": T.target({"arch": "sm_80", "keys": ["cuda", "gpu"], "kind": "cuda", "max_num_threads": 1024, "max_shared_memory_per_block": 49152, "max_threads_per_block": 1024, "tag": "", "thread_warp_size": 32}), "tirx.is_global_func": True, "tirx.kernel_launch_params": ["blockIdx.y", "blockIdx.x", "threadIdx.x"], "tirx.noalias": True})
        C = T.decl_buffer((16384,), data=C_ptr)
        B = T.decl_buffer((16384,), data=B_ptr)
        A = T.decl_buffer((16384,), data=A_ptr)
        with T.launch_thread("blockIdx.y", 4) as blockIdx_y:
            C_local = T.alloc_local((16,))
            A_shared = T.alloc_shared((256,))
            B_shared = T.alloc_shared((256,))
            with T.launch_thread("blockIdx.x", 4) as blockIdx_x:
                threadIdx_x = T.launch_thread("threadIdx.x", 64)
                for j_2_init in range(4):
                    C_local[j_2_init] = T.float32(0.0)
                for j_2_init in range(4):
                    C_local[j_2_init + 4] = T.float32(0.0)
                for j_2_init in range(4):
                    C_local[j_2_init + 8] = T.float32(0.0)
                for j_2_init in range(4):
                    C_local[j_2_init + 12] = T.float32(0.0)
                cse_v1: T.let[T.int32] = blockIdx_y * 4096
                cse_v3: T.let[T.int32] = threadIdx_x >> 3
                cse_v4: T.let[T.int32] = blockIdx_x * 32
                cse_v8: T.let[T.int32] = (threadIdx_x & 7) * 4
                for k_0 in range(16):
                    cse_v2: T.let[T.int32] = threadIdx_x * 4
                    T.tvm_storage_sync("shared")
                    A_shared[threadIdx_x * 4:threadIdx_x * 4 + 4] = A[T.Ramp(blockIdx_y * 4096 + (threadIdx_x >> 1) * 128 + k_0 * 8 + (threadIdx_x & 1) * 4, 1, 4)]
                    B_shared[threadIdx_x * 4:threadIdx_x * 4 + 4] = B[T.Ramp(k_0 * 1024 + (threadIdx_x >> 3) * 128 + blockIdx_x * 32 + (threadIdx_x & 7) * 4, 1, 4)]
                    T.tvm_storage_sync("shared")
                    for k_1 in range(8):
                        cse_v9: T.let[T.int32] = (threadIdx_x >> 3) * 32 + k_1
                        cse_v10: T.let[T.int32] = k_1 * 32 + (threadIdx_x & 7) * 4
                        for j_2 in range(4):
                            C_local[j_2] = C_local[j_2] + A_shared[(threadIdx_x >> 3) * 32 + k_1] * B_shared[k_1 * 32 + (threadIdx_x & 7) * 4 + j_2]
                        for j_2 in range(4):
                            cse_v5: T.let[T.int32] = j_2 + 4
                            C_local[j_2 + 4] = C_local[j_2 + 4] + A_shared[(threadIdx_x >> 3) * 32 + k_1 + 8] * B_shared[k_1 * 32 + (threadIdx_x & 7) * 4 + j_2]
                        for j_2 in range(4):
                            cse_v6: T.let[T.int32] = j_2 + 8
                            C_local[j_2 + 8] = C_local[j_2 + 8] + A_shared[(threadIdx_x >> 3) * 32 + k_1 + 16] * B_shared[k_1 * 32 + (threadIdx_x & 7) * 4 + j_2]
                        for j_2 in range(4):
                            cse_v7: T.let[T.int32] = j_2 + 12
                            C_local[j_2 + 12] = C_local[j_2 + 12] + A_shared[(threadIdx_x >> 3) * 32 + k_1 + 24] * B_shared[k_1 * 32 + (threadIdx_x & 7) * 4 + j_2]
                for ax0, ax1 in T.grid(4, 4):
                    C[blockIdx_y * 4096 + (threadIdx_x >> 3) * 512 + ax0 * 128 + blockIdx_x * 32 + (threadIdx_x & 7) * 4 + ax1] = C_local[ax0 * 4 + ax1]