"""The intrinsics of TIR that do no matrix work, by whether they do arithmetic on data."""

import re

WITHOUT_ARITHMETIC = """
    TVMBackendAnyListMoveFromPackedReturn TVMBackendAnyListSetPackedArg TVMBackendFreeWorkspace
    access_ptr ptr_to address_of anylist_getitem anylist_resetitem assume break_loop continue_loop buffer_data
    buffer_offset cooperative_tensor_fill cooperative_tensor_load cooperative_tensor_store create_barriers dma_copy
    dma_end_group dma_start_group dma_wait start_profile_intrinsic end_profile_intrinsic filter free
    get_active_lane_mask handle_add_byte_offset ignore_loop_partition infinity min_value max_value isnullptr
    large_uint_imm likely lookup_param make_filled_simdgroup_matrix masked_load masked_store mma_fill mma_fill_legacy
    mma_store mma_store_legacy nd_mem_alloc_with_scope prefetch print_buffer ptr_byte_offset reinterpret ret selector
    shuffle simdgroup_load simdgroup_store tensormap_encode_tiled texture2d_load texture2d_store thread_return
    timer_end_cuda timer_finalize_cuda timer_init_cuda timer_start_cuda tvm_access_ptr tvm_check_return tvm_context_id
    tvm_fill_fragment tvm_global_barrier_kinit tvm_kernel_replace_point tvm_load_matrix_sync tvm_stack_alloca
    tvm_stack_make_array tvm_stack_make_shape tvm_static_handle tvm_storage_sync tvm_store_matrix_sync tvm_struct_get
    tvm_struct_set tvm_thread_context tvm_thread_invariant tvm_throw_last_error tvm_tuple tvm_warp_activemask
    tvm_warp_shuffle tvm_warp_shuffle_down tvm_warp_shuffle_up tvm_warp_shuffle_xor type_annotation undef
    vectorcombine vectorhigh vectorlow vscale
    metal.simd_shuffle metal.simd_shuffle_down metal.simd_shuffle_up webgpu.subgroup_shuffle
    webgpu.subgroup_shuffle_down webgpu.subgroup_shuffle_up s_tir.cp_async_raw s_tir.ldg32
    nki.affine_select nki.identity nki.load nki.memset nki.store nki.tensor_copy
    tile.fill tile.memset tile.permute_layout tile.zero
    region fill clear c2d_im2col im2col transpose launch_thread_idx alloc_var use_swizzle annotate_layout sync_threads
    sync_warp sync_grid create_tma_descriptor create_tma_im2col_descriptor tma_load tma_load_im2col tma_store
    tma_store_arrive tma_store_wait create_list_of_mbarrier get_mbarrier mbarrier_wait_parity mbarrier_expect_tx
    fence_proxy_async set_max_nreg no_set_max_nreg warpgroup_arrive warpgroup_commit_batch warpgroup_wait
    warpgroup_fence_operand wait_wgmma initialize_wgmma_descriptor initialize_tcgen05_descriptor
    increase_descriptor_offset tl_shuffle_elect pack_b16 loop_break device_assert device_assert_with_msg
    activemask all_of any_of all_sync any_sync ballot ballot_sync match_all_sync match_any_sync shfl_sync shfl_up_sync
    shfl_down_sync shfl_xor_sync syncthreads_and syncthreads_or syncthreads_count block_rank_in_cluster cluster_arrive
    cluster_arrive_relaxed cluster_sync cluster_wait named_barrier_arrive pdl_sync pdl_trigger get_lane_idx get_warp_idx
    get_warp_idx_sync get_warp_group_idx annotate_consumer_reg_alloc annotate_producer_reg_dealloc deallocate_tmem
    tcgen05_mma_arrive tcgen05_before_thread_sync tcgen05_after_thread_sync reducer_init atomic_load_elem_op
    atomic_store_elem_op __ldg ldg32 ldg64 ldg128 ldg256 lds32 lds64 lds128 stg32 stg64 stg128 stg256 sts32 sts64 sts128
    ds_read_tr8_b64 ds_read_tr16_b64 prefetch_tma_descriptor prefetch_l1
    prefetch_l2 __exp __exp10 __log __log2 __log10 __sin __cos __tan
"""
WITH_ARITHMETIC = """
    atomic_add atomicadd atomicmax atomicmin atomic_add_elem_op atomic_max_elem_op atomic_min_elem_op finalize_reducer
    nki.activation nki.activation_reduce nki.reciprocal nki.scalar_tensor_scalar nki.scalar_tensor_tensor
    nki.tensorreduce nki.tensorscalar nki.tensorscalar_reduce nki.tensortensor
    tile.add tile.binary_chain tile.binary_reduce tile.cast tile.exp tile.exp2 tile.fdiv tile.fma tile.log2 tile.max
    tile.maximum tile.min tile.minimum tile.mul tile.reciprocal tile.reduce_negate tile.select tile.silu tile.sqrt
    tile.sub tile.sum tile.unary_reduce
    atomic_add_ret_elem_op atomic_addx2_elem_op atomic_addx2_ret_elem_op atomic_addx4_elem_op atomic_addx4_ret_elem_op
    atomic_max_ret_elem_op atomic_min_ret_elem_op atomic_or_elem_op finalize_reducer_v2 reducer_update warp_reduce_sum
    warp_reduce_max warp_reduce_min warp_reduce_bitand warp_reduce_bitor abs2 add2 sub2 mul2 fma2 max2 min2 fmul
    fast_rcp ieee_add ieee_sub ieee_mul ieee_fmaf ieee_fdiv ieee_frcp ieee_fsqrt ieee_frsqrt pow_of_int rng_init
    rng_rand rng_rand_float
"""
"""How much they do is not worked out."""

# Instructions go by the first word of their name.
_MOVES = {
    "ptx": """
        activemask addr applypriority arrive bar barrier clusterlaunchcontrol commit cp createpolicy cvta discard elect
        fabric fence getctarank griddepcontrol init isspacep ld ldg32 ldmatrix ldu mapa match mbarrier mov movmatrix
        prefetch prefetchu prmt setmaxnreg shfl spcompress spdecompress st stmatrix tcgen05 tensormap vote wait wgmma
        cos sin ex2 lg2 rsqrt sqrt tanh
    """,
    "cuda": """
        activemask shfl any ballot clock64 cluster cvta elect float2 get grid iket ldg make mbarrier mov nano printf
        runtime sm100 smem syncthreads tcgen05 thread trap uint float wait warpgroup wgmma
    """,
    "nvshmem": "barrier fence getmem my n putmem quiet signal wait",
}
_COMPUTES = {
    "ptx": """
        abs add and atom bfe bfi bfind bmsk brev clmad clz cnot copysign cvt div dp2a dp4a fma fns lop3 mad mad24 max
        max3 min min3 mul mul24 multimem neg not or popc rcp red redux rem sad selp set setp shf shl shr slct sub szext
        testp xor
    """,
    "cuda": """
        atomic bfloat1622float2 bfloat162float cta fadd2 fdividef ffs float22bfloat162 float22half2 float8tohalf8 fmul2
        fp8x4 half2float half8tofloat8 hmax2 hmin2 reduce warp
    """,
}
_INSTRUCTIONS = {
    (space, word): does
    for does, listed in ((False, _MOVES), (True, _COMPUTES))
    for space, words in listed.items()
    for word in words.split()
}
_INSTRUCTION = re.compile(r"(ptx|cuda|nvshmem)(?:_legacy)?[._]++([^._]++)").match
_BOOKKEEPING = re.compile(
    r"TVMBackend|TVMFFIError|TVMAPISet|__(?:shfl|activemask|sync)|llvm\.(?:prefetch|assume)"
).match


def computes(word: str) -> bool | None:
    """Whether an instruction such as `ptx.cp_async_ca` does arithmetic. None if it is not known."""
    if word in ("cuda.cta_sync", "cuda.warp_sync"):
        return False
    match = _INSTRUCTION(word)
    return _INSTRUCTIONS.get((match[1], match[2])) if match else None


def is_bookkeeping(callee: str) -> bool:
    """Whether an external function only serves the runtime, or passes values between threads."""
    return _BOOKKEEPING(callee) is not None
