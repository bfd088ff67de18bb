; ModuleID = 'TVMMod'
source_filename = "TVMMod"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-conda-linux-gnu"

@.str = private constant [10 x i8] c"TypeError\00", align 1
@.str.1 = private constant [10 x i8] c"Expected \00", align 1
@.str.2 = private constant [2 x i8] c"4\00", align 1
@.str.3 = private constant [11 x i8] c" arguments\00", align 1
@.str.4 = private constant [19 x i8] c" when calling:\0A  `\00", align 1
@.str.5 = private constant [225 x i8] c"fused_matmul_add_relu(x: Tensor([T.int64(4), T.int64(8)], float32), lv: Tensor([T.int64(8), T.int64(8)], float32), p_first_bias: Tensor([T.int64(8)], float32), compute_intermediate: Tensor([T.int64(4), T.int64(8)], float32))\00", align 1
@.str.6 = private constant [2 x i8] c"`\00", align 1
@.str.7 = private constant [21 x i8] c"args pointer is NULL\00", align 1
@.str.8 = private constant [30 x i8] c"Mismatched type on argument #\00", align 1
@.str.9 = private constant [2 x i8] c"0\00", align 1
@.str.10 = private constant [15 x i8] c"`,\0A  expected \00", align 1
@.str.11 = private constant [7 x i8] c"Tensor\00", align 1
@.str.12 = private constant [2 x i8] c"1\00", align 1
@.str.13 = private constant [2 x i8] c"2\00", align 1
@.str.14 = private constant [2 x i8] c"3\00", align 1
@.str.15 = private constant [11 x i8] c"ValueError\00", align 1
@.str.16 = private constant [12 x i8] c"Mismatched \00", align 1
@.str.17 = private constant [2 x i8] c"x\00", align 1
@.str.18 = private constant [20 x i8] c".ndim on argument #\00", align 1
@.str.19 = private constant [21 x i8] c".dtype on argument #\00", align 1
@.str.20 = private constant [8 x i8] c"float32\00", align 1
@.str.21 = private constant [27 x i8] c".device_type on argument #\00", align 1
@.str.22 = private constant [4 x i8] c"cpu\00", align 1
@.str.23 = private constant [3 x i8] c"lv\00", align 1
@.str.24 = private constant [13 x i8] c"p_first_bias\00", align 1
@.str.25 = private constant [21 x i8] c"compute_intermediate\00", align 1
@.str.26 = private constant [23 x i8] c".strides on argument #\00", align 1
@.str.27 = private constant [34 x i8] c"`,\0A  expected to be compact array\00", align 1
@.str.28 = private constant [36 x i8] c" data pointer is NULL on argument #\00", align 1
@.str.29 = private constant [36 x i8] c"`,\0A  expected non-NULL data pointer\00", align 1
@.str.30 = private constant [13 x i8] c"lv.device_id\00", align 1
@.str.31 = private constant [15 x i8] c" on argument #\00", align 1
@.str.32 = private constant [24 x i8] c"`,\0A  expected to match \00", align 1
@.str.33 = private constant [12 x i8] c"x.device_id\00", align 1
@.str.34 = private constant [23 x i8] c"p_first_bias.device_id\00", align 1
@.str.35 = private constant [31 x i8] c"compute_intermediate.device_id\00", align 1
@.str.36 = private constant [9 x i8] c"Invalid \00", align 1
@.str.37 = private constant [11 x i8] c"x.shape[0]\00", align 1
@.str.38 = private constant [11 x i8] c"x.shape[1]\00", align 1
@.str.39 = private constant [2 x i8] c"8\00", align 1
@.str.40 = private constant [14 x i8] c"x.byte_offset\00", align 1
@.str.41 = private constant [12 x i8] c"lv.shape[0]\00", align 1
@.str.42 = private constant [12 x i8] c"lv.shape[1]\00", align 1
@.str.43 = private constant [15 x i8] c"lv.byte_offset\00", align 1
@.str.44 = private constant [22 x i8] c"p_first_bias.shape[0]\00", align 1
@.str.45 = private constant [25 x i8] c"p_first_bias.byte_offset\00", align 1
@.str.46 = private constant [30 x i8] c"compute_intermediate.shape[0]\00", align 1
@.str.47 = private constant [30 x i8] c"compute_intermediate.shape[1]\00", align 1
@.str.48 = private constant [33 x i8] c"compute_intermediate.byte_offset\00", align 1
@.str.49 = private constant [125 x i8] c"transpose(p_first_weight: Tensor([T.int64(8), T.int64(8)], float32), T_transpose: Tensor([T.int64(8), T.int64(8)], float32))\00", align 1
@.str.50 = private constant [15 x i8] c"p_first_weight\00", align 1
@.str.51 = private constant [12 x i8] c"T_transpose\00", align 1
@.str.52 = private constant [22 x i8] c"T_transpose.device_id\00", align 1
@.str.53 = private constant [25 x i8] c"p_first_weight.device_id\00", align 1
@.str.54 = private constant [24 x i8] c"p_first_weight.shape[0]\00", align 1
@.str.55 = private constant [24 x i8] c"p_first_weight.shape[1]\00", align 1
@.str.56 = private constant [27 x i8] c"p_first_weight.byte_offset\00", align 1
@.str.57 = private constant [21 x i8] c"T_transpose.shape[0]\00", align 1
@.str.58 = private constant [21 x i8] c"T_transpose.shape[1]\00", align 1
@.str.59 = private constant [24 x i8] c"T_transpose.byte_offset\00", align 1
@llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer

define dllexport range(i32 -1, 1) i32 @__tvm_ffi_fused_matmul_add_relu(ptr noalias readnone captures(none) %self_handle, ptr noalias readonly captures(address_is_null) %args, i32 %num_args, ptr noalias readnone captures(none) %result) local_unnamed_addr #0 !dbg !5 {
entry:
    #dbg_value(ptr %self_handle, !11, !DIExpression(), !15)
    #dbg_value(ptr %args, !12, !DIExpression(), !15)
    #dbg_value(i32 %num_args, !13, !DIExpression(), !15)
    #dbg_value(ptr %result, !14, !DIExpression(), !15)
  %0 = icmp eq i32 %num_args, 4, !dbg !15
  br i1 %0, label %assert_end, label %assert_fail, !dbg !15, !prof !16

common.ret:                                       ; preds = %assert_end103, %assert_fail102, %assert_fail100, %assert_fail98, %assert_fail96, %assert_fail94, %assert_fail92, %assert_fail90, %assert_fail88, %assert_fail86, %assert_fail84, %assert_fail82, %assert_fail80, %assert_fail78, %assert_fail76, %assert_fail72, %assert_fail70, %assert_fail68, %assert_fail64, %assert_fail62, %assert_fail60, %assert_fail56, %assert_fail54, %assert_fail50, %assert_fail48, %assert_fail46, %assert_fail44, %assert_fail42, %assert_fail40, %assert_fail38, %assert_fail36, %assert_fail34, %assert_fail32, %assert_fail30, %assert_fail28, %assert_fail26, %assert_fail24, %assert_fail22, %assert_fail20, %assert_fail15, %assert_fail10, %assert_fail5, %assert_fail3, %assert_fail1, %assert_fail
  %common.ret.op = phi i32 [ -1, %assert_fail ], [ -1, %assert_fail1 ], [ -1, %assert_fail3 ], [ -1, %assert_fail5 ], [ -1, %assert_fail10 ], [ -1, %assert_fail15 ], [ -1, %assert_fail20 ], [ -1, %assert_fail22 ], [ -1, %assert_fail24 ], [ -1, %assert_fail26 ], [ -1, %assert_fail28 ], [ -1, %assert_fail30 ], [ -1, %assert_fail32 ], [ -1, %assert_fail34 ], [ -1, %assert_fail36 ], [ -1, %assert_fail38 ], [ -1, %assert_fail40 ], [ -1, %assert_fail42 ], [ -1, %assert_fail44 ], [ -1, %assert_fail46 ], [ -1, %assert_fail48 ], [ -1, %assert_fail50 ], [ -1, %assert_fail54 ], [ -1, %assert_fail56 ], [ -1, %assert_fail60 ], [ -1, %assert_fail62 ], [ -1, %assert_fail64 ], [ -1, %assert_fail68 ], [ -1, %assert_fail70 ], [ -1, %assert_fail72 ], [ -1, %assert_fail76 ], [ -1, %assert_fail78 ], [ -1, %assert_fail80 ], [ -1, %assert_fail82 ], [ -1, %assert_fail84 ], [ -1, %assert_fail86 ], [ -1, %assert_fail88 ], [ -1, %assert_fail90 ], [ -1, %assert_fail92 ], [ -1, %assert_fail94 ], [ -1, %assert_fail96 ], [ -1, %assert_fail98 ], [ -1, %assert_fail100 ], [ -1, %assert_fail102 ], [ 0, %assert_end103 ]
  ret i32 %common.ret.op, !dbg !15

assert_fail:                                      ; preds = %entry
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.1, ptr nonnull @.str.2, ptr nonnull @.str.3, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.6), !dbg !15
  br label %common.ret, !dbg !15

assert_end:                                       ; preds = %entry
  %.not = icmp eq ptr %args, null, !dbg !15
  br i1 %.not, label %assert_fail1, label %assert_end2, !dbg !15, !prof !17

assert_fail1:                                     ; preds = %assert_end
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 4, ptr nonnull @.str.7, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.6, ptr null, ptr null), !dbg !15
  br label %common.ret, !dbg !15

assert_end2:                                      ; preds = %assert_end
  %x.type_index = load i32, ptr %args, align 4, !dbg !15
    #dbg_value(i32 %x.type_index, !18, !DIExpression(), !15)
    #dbg_value(i32 %x.type_index, !18, !DIExpression(), !15)
  %x.type_index.fr = freeze i32 %x.type_index, !dbg !15
  %1 = icmp sgt i32 %x.type_index.fr, 63, !dbg !15
  br i1 %1, label %assert_end4, label %switch.early.test, !dbg !15

switch.early.test:                                ; preds = %assert_end2
  switch i32 %x.type_index.fr, label %assert_fail3 [
    i32 0, label %if_else
    i32 4, label %if_else
    i32 7, label %if_else
  ], !dbg !15, !prof !19

assert_fail3:                                     ; preds = %switch.early.test
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.9, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !15
  br label %common.ret, !dbg !15

assert_end4:                                      ; preds = %assert_end2
  %2 = icmp eq i32 %x.type_index.fr, 70, !dbg !15
  br i1 %2, label %if_then, label %if_else, !dbg !15

if_then:                                          ; preds = %assert_end4
  %3 = getelementptr inbounds nuw i8, ptr %args, i64 8, !dbg !15
  %4 = load ptr, ptr %3, align 8, !dbg !15
  %5 = getelementptr inbounds nuw i8, ptr %4, i64 24, !dbg !15
  br label %if_end, !dbg !15

if_else:                                          ; preds = %switch.early.test, %switch.early.test, %switch.early.test, %assert_end4
  %6 = getelementptr inbounds nuw i8, ptr %args, i64 8, !dbg !15
  %7 = load ptr, ptr %6, align 8, !dbg !15
  br label %if_end, !dbg !15

if_end:                                           ; preds = %if_else, %if_then
  %x.handle = phi ptr [ %5, %if_then ], [ %7, %if_else ], !dbg !15
    #dbg_declare(ptr %x.handle, !20, !DIExpression(), !15)
    #dbg_declare(ptr %x.handle, !20, !DIExpression(), !15)
  %8 = getelementptr inbounds nuw i8, ptr %args, i64 16, !dbg !15
  %lv.type_index = load i32, ptr %8, align 4, !dbg !15
    #dbg_value(i32 %lv.type_index, !21, !DIExpression(), !15)
    #dbg_value(i32 %lv.type_index, !21, !DIExpression(), !15)
  %lv.type_index.fr = freeze i32 %lv.type_index, !dbg !15
  %9 = icmp sgt i32 %lv.type_index.fr, 63, !dbg !15
  br i1 %9, label %assert_end6, label %switch.early.test104, !dbg !15

switch.early.test104:                             ; preds = %if_end
  switch i32 %lv.type_index.fr, label %assert_fail5 [
    i32 0, label %if_else8
    i32 4, label %if_else8
    i32 7, label %if_else8
  ], !dbg !15, !prof !19

assert_fail5:                                     ; preds = %switch.early.test104
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.12, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !15
  br label %common.ret, !dbg !15

assert_end6:                                      ; preds = %if_end
  %10 = icmp eq i32 %lv.type_index.fr, 70, !dbg !15
  br i1 %10, label %if_then7, label %if_else8, !dbg !15

if_then7:                                         ; preds = %assert_end6
  %11 = getelementptr inbounds nuw i8, ptr %args, i64 24, !dbg !15
  %12 = load ptr, ptr %11, align 8, !dbg !15
  %13 = getelementptr inbounds nuw i8, ptr %12, i64 24, !dbg !15
  br label %if_end9, !dbg !15

if_else8:                                         ; preds = %switch.early.test104, %switch.early.test104, %switch.early.test104, %assert_end6
  %14 = getelementptr inbounds nuw i8, ptr %args, i64 24, !dbg !15
  %15 = load ptr, ptr %14, align 8, !dbg !15
  br label %if_end9, !dbg !15

if_end9:                                          ; preds = %if_else8, %if_then7
  %lv.handle = phi ptr [ %13, %if_then7 ], [ %15, %if_else8 ], !dbg !15
    #dbg_declare(ptr %lv.handle, !22, !DIExpression(), !15)
    #dbg_declare(ptr %lv.handle, !22, !DIExpression(), !15)
  %16 = getelementptr inbounds nuw i8, ptr %args, i64 32, !dbg !15
  %p_first_bias.type_index = load i32, ptr %16, align 4, !dbg !15
    #dbg_value(i32 %p_first_bias.type_index, !23, !DIExpression(), !15)
    #dbg_value(i32 %p_first_bias.type_index, !23, !DIExpression(), !15)
  %p_first_bias.type_index.fr = freeze i32 %p_first_bias.type_index, !dbg !15
  %17 = icmp sgt i32 %p_first_bias.type_index.fr, 63, !dbg !15
  br i1 %17, label %assert_end11, label %switch.early.test105, !dbg !15

switch.early.test105:                             ; preds = %if_end9
  switch i32 %p_first_bias.type_index.fr, label %assert_fail10 [
    i32 0, label %if_else13
    i32 4, label %if_else13
    i32 7, label %if_else13
  ], !dbg !15, !prof !19

assert_fail10:                                    ; preds = %switch.early.test105
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.13, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !15
  br label %common.ret, !dbg !15

assert_end11:                                     ; preds = %if_end9
  %18 = icmp eq i32 %p_first_bias.type_index.fr, 70, !dbg !15
  br i1 %18, label %if_then12, label %if_else13, !dbg !15

if_then12:                                        ; preds = %assert_end11
  %19 = getelementptr inbounds nuw i8, ptr %args, i64 40, !dbg !15
  %20 = load ptr, ptr %19, align 8, !dbg !15
  %21 = getelementptr inbounds nuw i8, ptr %20, i64 24, !dbg !15
  br label %if_end14, !dbg !15

if_else13:                                        ; preds = %switch.early.test105, %switch.early.test105, %switch.early.test105, %assert_end11
  %22 = getelementptr inbounds nuw i8, ptr %args, i64 40, !dbg !15
  %23 = load ptr, ptr %22, align 8, !dbg !15
  br label %if_end14, !dbg !15

if_end14:                                         ; preds = %if_else13, %if_then12
  %p_first_bias.handle = phi ptr [ %21, %if_then12 ], [ %23, %if_else13 ], !dbg !15
    #dbg_declare(ptr %p_first_bias.handle, !24, !DIExpression(), !15)
    #dbg_declare(ptr %p_first_bias.handle, !24, !DIExpression(), !15)
  %24 = getelementptr inbounds nuw i8, ptr %args, i64 48, !dbg !15
  %compute_intermediate.type_index = load i32, ptr %24, align 4, !dbg !15
    #dbg_value(i32 %compute_intermediate.type_index, !25, !DIExpression(), !15)
    #dbg_value(i32 %compute_intermediate.type_index, !25, !DIExpression(), !15)
  %compute_intermediate.type_index.fr = freeze i32 %compute_intermediate.type_index, !dbg !15
  %25 = icmp sgt i32 %compute_intermediate.type_index.fr, 63, !dbg !15
  br i1 %25, label %assert_end16, label %switch.early.test106, !dbg !15

switch.early.test106:                             ; preds = %if_end14
  switch i32 %compute_intermediate.type_index.fr, label %assert_fail15 [
    i32 0, label %if_else18
    i32 4, label %if_else18
    i32 7, label %if_else18
  ], !dbg !15, !prof !19

assert_fail15:                                    ; preds = %switch.early.test106
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.14, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !15
  br label %common.ret, !dbg !15

assert_end16:                                     ; preds = %if_end14
  %26 = icmp eq i32 %compute_intermediate.type_index.fr, 70, !dbg !15
  br i1 %26, label %if_then17, label %if_else18, !dbg !15

if_then17:                                        ; preds = %assert_end16
  %27 = getelementptr inbounds nuw i8, ptr %args, i64 56, !dbg !15
  %28 = load ptr, ptr %27, align 8, !dbg !15
  %29 = getelementptr inbounds nuw i8, ptr %28, i64 24, !dbg !15
  br label %if_end19, !dbg !15

if_else18:                                        ; preds = %switch.early.test106, %switch.early.test106, %switch.early.test106, %assert_end16
  %30 = getelementptr inbounds nuw i8, ptr %args, i64 56, !dbg !15
  %31 = load ptr, ptr %30, align 8, !dbg !15
  br label %if_end19, !dbg !15

if_end19:                                         ; preds = %if_else18, %if_then17
  %compute_intermediate.handle = phi ptr [ %29, %if_then17 ], [ %31, %if_else18 ], !dbg !15
    #dbg_declare(ptr %compute_intermediate.handle, !26, !DIExpression(), !15)
    #dbg_declare(ptr %compute_intermediate.handle, !26, !DIExpression(), !15)
  %.not107 = icmp eq ptr %x.handle, null, !dbg !15
  br i1 %.not107, label %assert_fail20, label %assert_end21, !dbg !15, !prof !17

assert_fail20:                                    ; preds = %if_end19
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.9, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !15
  br label %common.ret, !dbg !15

assert_end21:                                     ; preds = %if_end19
  %32 = getelementptr inbounds nuw i8, ptr %x.handle, i64 16, !dbg !15
  %33 = load i32, ptr %32, align 4, !dbg !15
  %34 = icmp eq i32 %33, 2, !dbg !15
  br i1 %34, label %assert_end23, label %assert_fail22, !dbg !15, !prof !16

assert_fail22:                                    ; preds = %assert_end21
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.17, ptr nonnull @.str.18, ptr nonnull @.str.9, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.13), !dbg !15
  br label %common.ret, !dbg !15

assert_end23:                                     ; preds = %assert_end21
  %35 = getelementptr inbounds nuw i8, ptr %x.handle, i64 22, !dbg !15
  %36 = load i16, ptr %35, align 2, !dbg !15
  %37 = icmp eq i16 %36, 1, !dbg !15
  %38 = getelementptr inbounds nuw i8, ptr %x.handle, i64 21, !dbg !15
  %39 = load i8, ptr %38, align 1, !dbg !15
  %40 = icmp eq i8 %39, 32, !dbg !15
  %41 = getelementptr inbounds nuw i8, ptr %x.handle, i64 20, !dbg !15
  %42 = load i8, ptr %41, align 2, !dbg !15
  %43 = icmp eq i8 %42, 2, !dbg !15
  %44 = and i1 %40, %43, !dbg !15
  %45 = and i1 %37, %44, !dbg !15
  br i1 %45, label %assert_end25, label %assert_fail24, !dbg !15, !prof !16

assert_fail24:                                    ; preds = %assert_end23
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.17, ptr nonnull @.str.19, ptr nonnull @.str.9, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.20), !dbg !15
  br label %common.ret, !dbg !15

assert_end25:                                     ; preds = %assert_end23
  %46 = getelementptr inbounds nuw i8, ptr %x.handle, i64 24, !dbg !15
  %fused_matmul_add_relu.x_shape = load ptr, ptr %46, align 8, !dbg !15
    #dbg_declare(ptr %fused_matmul_add_relu.x_shape, !27, !DIExpression(), !15)
    #dbg_declare(ptr %fused_matmul_add_relu.x_shape, !27, !DIExpression(), !15)
  %47 = getelementptr inbounds nuw i8, ptr %x.handle, i64 32, !dbg !15
  %fused_matmul_add_relu.x_strides = load ptr, ptr %47, align 8, !dbg !15
    #dbg_declare(ptr %fused_matmul_add_relu.x_strides, !30, !DIExpression(), !15)
    #dbg_declare(ptr %fused_matmul_add_relu.x_strides, !30, !DIExpression(), !15)
  %48 = getelementptr inbounds nuw i8, ptr %x.handle, i64 8, !dbg !15
  %49 = load i32, ptr %48, align 8, !dbg !15
  %50 = icmp eq i32 %49, 1, !dbg !15
  br i1 %50, label %assert_end27, label %assert_fail26, !dbg !15, !prof !16

assert_fail26:                                    ; preds = %assert_end25
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.17, ptr nonnull @.str.21, ptr nonnull @.str.9, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.22), !dbg !15
  br label %common.ret, !dbg !15

assert_end27:                                     ; preds = %assert_end25
  %51 = getelementptr inbounds nuw i8, ptr %x.handle, i64 12, !dbg !15
  %dev_id = load i32, ptr %51, align 4, !dbg !15
    #dbg_value(i32 %dev_id, !31, !DIExpression(), !15)
    #dbg_value(i32 %dev_id, !31, !DIExpression(), !15)
  %.not108 = icmp eq ptr %lv.handle, null, !dbg !15
  br i1 %.not108, label %assert_fail28, label %assert_end29, !dbg !15, !prof !17

assert_fail28:                                    ; preds = %assert_end27
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.12, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !15
  br label %common.ret, !dbg !15

assert_end29:                                     ; preds = %assert_end27
  %52 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 16, !dbg !15
  %53 = load i32, ptr %52, align 4, !dbg !15
  %54 = icmp eq i32 %53, 2, !dbg !15
  br i1 %54, label %assert_end31, label %assert_fail30, !dbg !15, !prof !16

assert_fail30:                                    ; preds = %assert_end29
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.23, ptr nonnull @.str.18, ptr nonnull @.str.12, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.13), !dbg !15
  br label %common.ret, !dbg !15

assert_end31:                                     ; preds = %assert_end29
  %55 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 22, !dbg !15
  %56 = load i16, ptr %55, align 2, !dbg !15
  %57 = icmp eq i16 %56, 1, !dbg !15
  %58 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 21, !dbg !15
  %59 = load i8, ptr %58, align 1, !dbg !15
  %60 = icmp eq i8 %59, 32, !dbg !15
  %61 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 20, !dbg !15
  %62 = load i8, ptr %61, align 2, !dbg !15
  %63 = icmp eq i8 %62, 2, !dbg !15
  %64 = and i1 %60, %63, !dbg !15
  %65 = and i1 %57, %64, !dbg !15
  br i1 %65, label %assert_end33, label %assert_fail32, !dbg !15, !prof !16

assert_fail32:                                    ; preds = %assert_end31
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.23, ptr nonnull @.str.19, ptr nonnull @.str.12, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.20), !dbg !15
  br label %common.ret, !dbg !15

assert_end33:                                     ; preds = %assert_end31
  %66 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 24, !dbg !15
  %fused_matmul_add_relu.lv_shape = load ptr, ptr %66, align 8, !dbg !15
    #dbg_declare(ptr %fused_matmul_add_relu.lv_shape, !32, !DIExpression(), !15)
    #dbg_declare(ptr %fused_matmul_add_relu.lv_shape, !32, !DIExpression(), !15)
  %67 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 32, !dbg !15
  %fused_matmul_add_relu.lv_strides = load ptr, ptr %67, align 8, !dbg !15
    #dbg_declare(ptr %fused_matmul_add_relu.lv_strides, !33, !DIExpression(), !15)
    #dbg_declare(ptr %fused_matmul_add_relu.lv_strides, !33, !DIExpression(), !15)
  %68 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 8, !dbg !15
  %69 = load i32, ptr %68, align 8, !dbg !15
  %70 = icmp eq i32 %69, 1, !dbg !15
  br i1 %70, label %assert_end35, label %assert_fail34, !dbg !15, !prof !16

assert_fail34:                                    ; preds = %assert_end33
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.23, ptr nonnull @.str.21, ptr nonnull @.str.12, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.22), !dbg !15
  br label %common.ret, !dbg !15

assert_end35:                                     ; preds = %assert_end33
  %.not109 = icmp eq ptr %p_first_bias.handle, null, !dbg !15
  br i1 %.not109, label %assert_fail36, label %assert_end37, !dbg !15, !prof !17

assert_fail36:                                    ; preds = %assert_end35
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.13, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !15
  br label %common.ret, !dbg !15

assert_end37:                                     ; preds = %assert_end35
  %71 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 16, !dbg !15
  %72 = load i32, ptr %71, align 4, !dbg !15
  %73 = icmp eq i32 %72, 1, !dbg !15
  br i1 %73, label %assert_end39, label %assert_fail38, !dbg !15, !prof !16

assert_fail38:                                    ; preds = %assert_end37
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.24, ptr nonnull @.str.18, ptr nonnull @.str.13, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.12), !dbg !15
  br label %common.ret, !dbg !15

assert_end39:                                     ; preds = %assert_end37
  %74 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 22, !dbg !15
  %75 = load i16, ptr %74, align 2, !dbg !15
  %76 = icmp eq i16 %75, 1, !dbg !15
  %77 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 21, !dbg !15
  %78 = load i8, ptr %77, align 1, !dbg !15
  %79 = icmp eq i8 %78, 32, !dbg !15
  %80 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 20, !dbg !15
  %81 = load i8, ptr %80, align 2, !dbg !15
  %82 = icmp eq i8 %81, 2, !dbg !15
  %83 = and i1 %79, %82, !dbg !15
  %84 = and i1 %76, %83, !dbg !15
  br i1 %84, label %assert_end41, label %assert_fail40, !dbg !15, !prof !16

assert_fail40:                                    ; preds = %assert_end39
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.24, ptr nonnull @.str.19, ptr nonnull @.str.13, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.20), !dbg !15
  br label %common.ret, !dbg !15

assert_end41:                                     ; preds = %assert_end39
  %85 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 24, !dbg !15
  %fused_matmul_add_relu.p_first_bias_shape = load ptr, ptr %85, align 8, !dbg !15
    #dbg_declare(ptr %fused_matmul_add_relu.p_first_bias_shape, !34, !DIExpression(), !15)
    #dbg_declare(ptr %fused_matmul_add_relu.p_first_bias_shape, !34, !DIExpression(), !15)
  %86 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 32, !dbg !15
  %fused_matmul_add_relu.p_first_bias_strides = load ptr, ptr %86, align 8, !dbg !15
    #dbg_declare(ptr %fused_matmul_add_relu.p_first_bias_strides, !35, !DIExpression(), !15)
    #dbg_declare(ptr %fused_matmul_add_relu.p_first_bias_strides, !35, !DIExpression(), !15)
  %87 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 8, !dbg !15
  %88 = load i32, ptr %87, align 8, !dbg !15
  %89 = icmp eq i32 %88, 1, !dbg !15
  br i1 %89, label %assert_end43, label %assert_fail42, !dbg !15, !prof !16

assert_fail42:                                    ; preds = %assert_end41
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.24, ptr nonnull @.str.21, ptr nonnull @.str.13, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.22), !dbg !15
  br label %common.ret, !dbg !15

assert_end43:                                     ; preds = %assert_end41
  %.not110 = icmp eq ptr %compute_intermediate.handle, null, !dbg !15
  br i1 %.not110, label %assert_fail44, label %assert_end45, !dbg !15, !prof !17

assert_fail44:                                    ; preds = %assert_end43
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.14, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !15
  br label %common.ret, !dbg !15

assert_end45:                                     ; preds = %assert_end43
  %90 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 16, !dbg !15
  %91 = load i32, ptr %90, align 4, !dbg !15
  %92 = icmp eq i32 %91, 2, !dbg !15
  br i1 %92, label %assert_end47, label %assert_fail46, !dbg !15, !prof !16

assert_fail46:                                    ; preds = %assert_end45
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.25, ptr nonnull @.str.18, ptr nonnull @.str.14, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.13), !dbg !15
  br label %common.ret, !dbg !15

assert_end47:                                     ; preds = %assert_end45
  %93 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 22, !dbg !15
  %94 = load i16, ptr %93, align 2, !dbg !15
  %95 = icmp eq i16 %94, 1, !dbg !15
  %96 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 21, !dbg !15
  %97 = load i8, ptr %96, align 1, !dbg !15
  %98 = icmp eq i8 %97, 32, !dbg !15
  %99 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 20, !dbg !15
  %100 = load i8, ptr %99, align 2, !dbg !15
  %101 = icmp eq i8 %100, 2, !dbg !15
  %102 = and i1 %98, %101, !dbg !15
  %103 = and i1 %95, %102, !dbg !15
  br i1 %103, label %assert_end49, label %assert_fail48, !dbg !15, !prof !16

assert_fail48:                                    ; preds = %assert_end47
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.25, ptr nonnull @.str.19, ptr nonnull @.str.14, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.20), !dbg !15
  br label %common.ret, !dbg !15

assert_end49:                                     ; preds = %assert_end47
  %104 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 24, !dbg !15
  %fused_matmul_add_relu.compute_intermediate_shape = load ptr, ptr %104, align 8, !dbg !15
    #dbg_declare(ptr %fused_matmul_add_relu.compute_intermediate_shape, !36, !DIExpression(), !15)
    #dbg_declare(ptr %fused_matmul_add_relu.compute_intermediate_shape, !36, !DIExpression(), !15)
  %105 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 32, !dbg !15
  %fused_matmul_add_relu.compute_intermediate_strides = load ptr, ptr %105, align 8, !dbg !15
    #dbg_declare(ptr %fused_matmul_add_relu.compute_intermediate_strides, !37, !DIExpression(), !15)
    #dbg_declare(ptr %fused_matmul_add_relu.compute_intermediate_strides, !37, !DIExpression(), !15)
  %106 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 8, !dbg !15
  %107 = load i32, ptr %106, align 8, !dbg !15
  %108 = icmp eq i32 %107, 1, !dbg !15
  br i1 %108, label %assert_end51, label %assert_fail50, !dbg !15, !prof !16

assert_fail50:                                    ; preds = %assert_end49
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.25, ptr nonnull @.str.21, ptr nonnull @.str.14, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.22), !dbg !15
  br label %common.ret, !dbg !15

assert_end51:                                     ; preds = %assert_end49
  %.not111 = icmp eq ptr %fused_matmul_add_relu.x_strides, null, !dbg !15
  br i1 %.not111, label %if_end53, label %if_then52, !dbg !15, !prof !17

if_then52:                                        ; preds = %assert_end51
  %109 = load i64, ptr %fused_matmul_add_relu.x_strides, align 8, !dbg !15
  %110 = icmp eq i64 %109, 8, !dbg !15
  %111 = getelementptr inbounds nuw i8, ptr %fused_matmul_add_relu.x_strides, i64 8, !dbg !15
  %112 = load i64, ptr %111, align 8, !dbg !15
  %113 = icmp eq i64 %112, 1, !dbg !15
  %114 = and i1 %110, %113, !dbg !15
  br i1 %114, label %if_end53, label %assert_fail54, !dbg !15, !prof !16

if_end53:                                         ; preds = %if_then52, %assert_end51
  %115 = load ptr, ptr %x.handle, align 8, !dbg !15
  %.not112 = icmp eq ptr %115, null, !dbg !15
  br i1 %.not112, label %assert_fail56, label %assert_end57, !dbg !15, !prof !17

assert_fail54:                                    ; preds = %if_then52
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 7, ptr nonnull @.str.16, ptr nonnull @.str.17, ptr nonnull @.str.26, ptr nonnull @.str.9, ptr nonnull @.str.5, ptr nonnull @.str.27, ptr null), !dbg !15
  br label %common.ret, !dbg !15

assert_fail56:                                    ; preds = %if_end53
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str.15, i32 6, ptr nonnull @.str.17, ptr nonnull @.str.28, ptr nonnull @.str.9, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.29), !dbg !15
  br label %common.ret, !dbg !15

assert_end57:                                     ; preds = %if_end53
  %.not113 = icmp eq ptr %fused_matmul_add_relu.lv_strides, null, !dbg !15
  br i1 %.not113, label %if_end59, label %if_then58, !dbg !15, !prof !17

if_then58:                                        ; preds = %assert_end57
  %116 = load i64, ptr %fused_matmul_add_relu.lv_strides, align 8, !dbg !15
  %117 = icmp eq i64 %116, 8, !dbg !15
  %118 = getelementptr inbounds nuw i8, ptr %fused_matmul_add_relu.lv_strides, i64 8, !dbg !15
  %119 = load i64, ptr %118, align 8, !dbg !15
  %120 = icmp eq i64 %119, 1, !dbg !15
  %121 = and i1 %117, %120, !dbg !15
  br i1 %121, label %if_end59, label %assert_fail60, !dbg !15, !prof !16

if_end59:                                         ; preds = %if_then58, %assert_end57
  %122 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 12, !dbg !15
  %123 = load i32, ptr %122, align 4, !dbg !15
  %124 = icmp eq i32 %dev_id, %123, !dbg !15
  br i1 %124, label %assert_end63, label %assert_fail62, !dbg !15, !prof !16

assert_fail60:                                    ; preds = %if_then58
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 7, ptr nonnull @.str.16, ptr nonnull @.str.23, ptr nonnull @.str.26, ptr nonnull @.str.12, ptr nonnull @.str.5, ptr nonnull @.str.27, ptr null), !dbg !15
  br label %common.ret, !dbg !15

assert_fail62:                                    ; preds = %if_end59
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.30, ptr nonnull @.str.31, ptr nonnull @.str.12, ptr nonnull @.str.5, ptr nonnull @.str.32, ptr nonnull @.str.33), !dbg !15
  br label %common.ret, !dbg !15

assert_end63:                                     ; preds = %if_end59
  %125 = load ptr, ptr %lv.handle, align 8, !dbg !15
  %.not114 = icmp eq ptr %125, null, !dbg !15
  br i1 %.not114, label %assert_fail64, label %assert_end65, !dbg !15, !prof !17

assert_fail64:                                    ; preds = %assert_end63
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str.15, i32 6, ptr nonnull @.str.23, ptr nonnull @.str.28, ptr nonnull @.str.12, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.29), !dbg !15
  br label %common.ret, !dbg !15

assert_end65:                                     ; preds = %assert_end63
  %.not115 = icmp eq ptr %fused_matmul_add_relu.p_first_bias_strides, null, !dbg !15
  br i1 %.not115, label %if_end67, label %if_then66, !dbg !15, !prof !17

if_then66:                                        ; preds = %assert_end65
  %126 = load i64, ptr %fused_matmul_add_relu.p_first_bias_strides, align 8, !dbg !15
  %127 = icmp eq i64 %126, 1, !dbg !15
  br i1 %127, label %if_end67, label %assert_fail68, !dbg !15, !prof !16

if_end67:                                         ; preds = %if_then66, %assert_end65
  %128 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 12, !dbg !15
  %129 = load i32, ptr %128, align 4, !dbg !15
  %130 = icmp eq i32 %dev_id, %129, !dbg !15
  br i1 %130, label %assert_end71, label %assert_fail70, !dbg !15, !prof !16

assert_fail68:                                    ; preds = %if_then66
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 7, ptr nonnull @.str.16, ptr nonnull @.str.24, ptr nonnull @.str.26, ptr nonnull @.str.13, ptr nonnull @.str.5, ptr nonnull @.str.27, ptr null), !dbg !15
  br label %common.ret, !dbg !15

assert_fail70:                                    ; preds = %if_end67
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.34, ptr nonnull @.str.31, ptr nonnull @.str.13, ptr nonnull @.str.5, ptr nonnull @.str.32, ptr nonnull @.str.33), !dbg !15
  br label %common.ret, !dbg !15

assert_end71:                                     ; preds = %if_end67
  %131 = load ptr, ptr %p_first_bias.handle, align 8, !dbg !15
  %.not116 = icmp eq ptr %131, null, !dbg !15
  br i1 %.not116, label %assert_fail72, label %assert_end73, !dbg !15, !prof !17

assert_fail72:                                    ; preds = %assert_end71
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str.15, i32 6, ptr nonnull @.str.24, ptr nonnull @.str.28, ptr nonnull @.str.13, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.29), !dbg !15
  br label %common.ret, !dbg !15

assert_end73:                                     ; preds = %assert_end71
  %.not117 = icmp eq ptr %fused_matmul_add_relu.compute_intermediate_strides, null, !dbg !15
  br i1 %.not117, label %if_end75, label %if_then74, !dbg !15, !prof !17

if_then74:                                        ; preds = %assert_end73
  %132 = load i64, ptr %fused_matmul_add_relu.compute_intermediate_strides, align 8, !dbg !15
  %133 = icmp eq i64 %132, 8, !dbg !15
  %134 = getelementptr inbounds nuw i8, ptr %fused_matmul_add_relu.compute_intermediate_strides, i64 8, !dbg !15
  %135 = load i64, ptr %134, align 8, !dbg !15
  %136 = icmp eq i64 %135, 1, !dbg !15
  %137 = and i1 %133, %136, !dbg !15
  br i1 %137, label %if_end75, label %assert_fail76, !dbg !15, !prof !16

if_end75:                                         ; preds = %if_then74, %assert_end73
  %138 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 12, !dbg !15
  %139 = load i32, ptr %138, align 4, !dbg !15
  %140 = icmp eq i32 %dev_id, %139, !dbg !15
  br i1 %140, label %assert_end79, label %assert_fail78, !dbg !15, !prof !16

assert_fail76:                                    ; preds = %if_then74
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 7, ptr nonnull @.str.16, ptr nonnull @.str.25, ptr nonnull @.str.26, ptr nonnull @.str.14, ptr nonnull @.str.5, ptr nonnull @.str.27, ptr null), !dbg !15
  br label %common.ret, !dbg !15

assert_fail78:                                    ; preds = %if_end75
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.35, ptr nonnull @.str.31, ptr nonnull @.str.14, ptr nonnull @.str.5, ptr nonnull @.str.32, ptr nonnull @.str.33), !dbg !15
  br label %common.ret, !dbg !15

assert_end79:                                     ; preds = %if_end75
  %141 = load ptr, ptr %compute_intermediate.handle, align 8, !dbg !15
  %.not118 = icmp eq ptr %141, null, !dbg !15
  br i1 %.not118, label %assert_fail80, label %assert_end81, !dbg !15, !prof !17

assert_fail80:                                    ; preds = %assert_end79
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str.15, i32 6, ptr nonnull @.str.25, ptr nonnull @.str.28, ptr nonnull @.str.14, ptr nonnull @.str.4, ptr nonnull @.str.5, ptr nonnull @.str.29), !dbg !15
  br label %common.ret, !dbg !15

assert_end81:                                     ; preds = %assert_end79
  %142 = load i64, ptr %fused_matmul_add_relu.x_shape, align 8, !dbg !15
  %143 = icmp eq i64 %142, 4, !dbg !15
  br i1 %143, label %assert_end83, label %assert_fail82, !dbg !15, !prof !16

assert_fail82:                                    ; preds = %assert_end81
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.37, ptr nonnull @.str.31, ptr nonnull @.str.9, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.2), !dbg !15
  br label %common.ret, !dbg !15

assert_end83:                                     ; preds = %assert_end81
  %144 = getelementptr inbounds nuw i8, ptr %fused_matmul_add_relu.x_shape, i64 8, !dbg !15
  %145 = load i64, ptr %144, align 8, !dbg !15
  %146 = icmp eq i64 %145, 8, !dbg !15
  br i1 %146, label %assert_end85, label %assert_fail84, !dbg !15, !prof !16

assert_fail84:                                    ; preds = %assert_end83
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.38, ptr nonnull @.str.31, ptr nonnull @.str.9, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !15
  br label %common.ret, !dbg !15

assert_end85:                                     ; preds = %assert_end83
  %147 = getelementptr inbounds nuw i8, ptr %x.handle, i64 40, !dbg !15
  %148 = load i64, ptr %147, align 8, !dbg !15
  %149 = icmp eq i64 %148, 0, !dbg !15
  br i1 %149, label %assert_end87, label %assert_fail86, !dbg !15, !prof !16

assert_fail86:                                    ; preds = %assert_end85
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.40, ptr nonnull @.str.31, ptr nonnull @.str.9, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.9), !dbg !15
  br label %common.ret, !dbg !15

assert_end87:                                     ; preds = %assert_end85
  %150 = load i64, ptr %fused_matmul_add_relu.lv_shape, align 8, !dbg !15
  %151 = icmp eq i64 %150, 8, !dbg !15
  br i1 %151, label %assert_end89, label %assert_fail88, !dbg !15, !prof !16

assert_fail88:                                    ; preds = %assert_end87
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.41, ptr nonnull @.str.31, ptr nonnull @.str.12, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !15
  br label %common.ret, !dbg !15

assert_end89:                                     ; preds = %assert_end87
  %152 = getelementptr inbounds nuw i8, ptr %fused_matmul_add_relu.lv_shape, i64 8, !dbg !15
  %153 = load i64, ptr %152, align 8, !dbg !15
  %154 = icmp eq i64 %153, 8, !dbg !15
  br i1 %154, label %assert_end91, label %assert_fail90, !dbg !15, !prof !16

assert_fail90:                                    ; preds = %assert_end89
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.42, ptr nonnull @.str.31, ptr nonnull @.str.12, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !15
  br label %common.ret, !dbg !15

assert_end91:                                     ; preds = %assert_end89
  %155 = getelementptr inbounds nuw i8, ptr %lv.handle, i64 40, !dbg !15
  %156 = load i64, ptr %155, align 8, !dbg !15
  %157 = icmp eq i64 %156, 0, !dbg !15
  br i1 %157, label %assert_end93, label %assert_fail92, !dbg !15, !prof !16

assert_fail92:                                    ; preds = %assert_end91
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.43, ptr nonnull @.str.31, ptr nonnull @.str.12, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.9), !dbg !15
  br label %common.ret, !dbg !15

assert_end93:                                     ; preds = %assert_end91
  %158 = load i64, ptr %fused_matmul_add_relu.p_first_bias_shape, align 8, !dbg !15
  %159 = icmp eq i64 %158, 8, !dbg !15
  br i1 %159, label %assert_end95, label %assert_fail94, !dbg !15, !prof !16

assert_fail94:                                    ; preds = %assert_end93
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.44, ptr nonnull @.str.31, ptr nonnull @.str.13, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !15
  br label %common.ret, !dbg !15

assert_end95:                                     ; preds = %assert_end93
  %160 = getelementptr inbounds nuw i8, ptr %p_first_bias.handle, i64 40, !dbg !15
  %161 = load i64, ptr %160, align 8, !dbg !15
  %162 = icmp eq i64 %161, 0, !dbg !15
  br i1 %162, label %assert_end97, label %assert_fail96, !dbg !15, !prof !16

assert_fail96:                                    ; preds = %assert_end95
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.45, ptr nonnull @.str.31, ptr nonnull @.str.13, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.9), !dbg !15
  br label %common.ret, !dbg !15

assert_end97:                                     ; preds = %assert_end95
  %163 = load i64, ptr %fused_matmul_add_relu.compute_intermediate_shape, align 8, !dbg !15
  %164 = icmp eq i64 %163, 4, !dbg !15
  br i1 %164, label %assert_end99, label %assert_fail98, !dbg !15, !prof !16

assert_fail98:                                    ; preds = %assert_end97
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.46, ptr nonnull @.str.31, ptr nonnull @.str.14, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.2), !dbg !15
  br label %common.ret, !dbg !15

assert_end99:                                     ; preds = %assert_end97
  %165 = getelementptr inbounds nuw i8, ptr %fused_matmul_add_relu.compute_intermediate_shape, i64 8, !dbg !15
  %166 = load i64, ptr %165, align 8, !dbg !15
  %167 = icmp eq i64 %166, 8, !dbg !15
  br i1 %167, label %assert_end101, label %assert_fail100, !dbg !15, !prof !16

assert_fail100:                                   ; preds = %assert_end99
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.47, ptr nonnull @.str.31, ptr nonnull @.str.14, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !15
  br label %common.ret, !dbg !15

assert_end101:                                    ; preds = %assert_end99
  %168 = getelementptr inbounds nuw i8, ptr %compute_intermediate.handle, i64 40, !dbg !15
  %169 = load i64, ptr %168, align 8, !dbg !15
  %170 = icmp eq i64 %169, 0, !dbg !15
  br i1 %170, label %assert_end103, label %assert_fail102, !dbg !15, !prof !16

assert_fail102:                                   ; preds = %assert_end101
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.48, ptr nonnull @.str.31, ptr nonnull @.str.14, ptr nonnull @.str.5, ptr nonnull @.str.10, ptr nonnull @.str.9), !dbg !15
  br label %common.ret, !dbg !15

assert_end103:                                    ; preds = %assert_end101
    #dbg_declare(ptr %115, !38, !DIExpression(), !15)
  call void @llvm.assume(i1 true) [ "align"(ptr %115, i64 64) ], !dbg !15
    #dbg_declare(ptr %125, !41, !DIExpression(), !15)
  call void @llvm.assume(i1 true) [ "align"(ptr %125, i64 64) ], !dbg !15
    #dbg_declare(ptr %131, !42, !DIExpression(), !15)
  call void @llvm.assume(i1 true) [ "align"(ptr %131, i64 64) ], !dbg !15
    #dbg_declare(ptr %141, !43, !DIExpression(), !15)
  call void @llvm.assume(i1 true) [ "align"(ptr %141, i64 64) ], !dbg !15
  tail call fastcc void @fused_matmul_add_relu_compute_(ptr nonnull %115, ptr nonnull %125, ptr nonnull %131, ptr nonnull %141), !dbg !15
  br label %common.ret, !dbg !15
}

define dllexport range(i32 -1, 1) i32 @__tvm_ffi_transpose(ptr noalias readnone captures(none) %self_handle, ptr noalias readonly captures(address_is_null) %args, i32 %num_args, ptr noalias readnone captures(none) %result) local_unnamed_addr #0 !dbg !44 {
entry:
    #dbg_value(ptr %self_handle, !46, !DIExpression(), !50)
    #dbg_value(ptr %args, !47, !DIExpression(), !50)
    #dbg_value(i32 %num_args, !48, !DIExpression(), !50)
    #dbg_value(ptr %result, !49, !DIExpression(), !50)
  %0 = icmp eq i32 %num_args, 2, !dbg !50
  br i1 %0, label %assert_end, label %assert_fail, !dbg !50, !prof !16

common.ret:                                       ; preds = %assert_end51, %assert_fail50, %assert_fail48, %assert_fail46, %assert_fail44, %assert_fail42, %assert_fail40, %assert_fail38, %assert_fail36, %assert_fail34, %assert_fail30, %assert_fail28, %assert_fail24, %assert_fail22, %assert_fail20, %assert_fail18, %assert_fail16, %assert_fail14, %assert_fail12, %assert_fail10, %assert_fail5, %assert_fail3, %assert_fail1, %assert_fail
  %common.ret.op = phi i32 [ -1, %assert_fail ], [ -1, %assert_fail1 ], [ -1, %assert_fail3 ], [ -1, %assert_fail5 ], [ -1, %assert_fail10 ], [ -1, %assert_fail12 ], [ -1, %assert_fail14 ], [ -1, %assert_fail16 ], [ -1, %assert_fail18 ], [ -1, %assert_fail20 ], [ -1, %assert_fail22 ], [ -1, %assert_fail24 ], [ -1, %assert_fail28 ], [ -1, %assert_fail30 ], [ -1, %assert_fail34 ], [ -1, %assert_fail36 ], [ -1, %assert_fail38 ], [ -1, %assert_fail40 ], [ -1, %assert_fail42 ], [ -1, %assert_fail44 ], [ -1, %assert_fail46 ], [ -1, %assert_fail48 ], [ -1, %assert_fail50 ], [ 0, %assert_end51 ]
  ret i32 %common.ret.op, !dbg !50

assert_fail:                                      ; preds = %entry
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.1, ptr nonnull @.str.13, ptr nonnull @.str.3, ptr nonnull @.str.4, ptr nonnull @.str.49, ptr nonnull @.str.6), !dbg !50
  br label %common.ret, !dbg !50

assert_end:                                       ; preds = %entry
  %.not = icmp eq ptr %args, null, !dbg !50
  br i1 %.not, label %assert_fail1, label %assert_end2, !dbg !50, !prof !17

assert_fail1:                                     ; preds = %assert_end
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 4, ptr nonnull @.str.7, ptr nonnull @.str.4, ptr nonnull @.str.49, ptr nonnull @.str.6, ptr null, ptr null), !dbg !50
  br label %common.ret, !dbg !50

assert_end2:                                      ; preds = %assert_end
  %p_first_weight.type_index = load i32, ptr %args, align 4, !dbg !50
    #dbg_value(i32 %p_first_weight.type_index, !51, !DIExpression(), !50)
    #dbg_value(i32 %p_first_weight.type_index, !51, !DIExpression(), !50)
  %p_first_weight.type_index.fr = freeze i32 %p_first_weight.type_index, !dbg !50
  %1 = icmp sgt i32 %p_first_weight.type_index.fr, 63, !dbg !50
  br i1 %1, label %assert_end4, label %switch.early.test, !dbg !50

switch.early.test:                                ; preds = %assert_end2
  switch i32 %p_first_weight.type_index.fr, label %assert_fail3 [
    i32 0, label %if_else
    i32 4, label %if_else
    i32 7, label %if_else
  ], !dbg !50, !prof !19

assert_fail3:                                     ; preds = %switch.early.test
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.9, ptr nonnull @.str.4, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !50
  br label %common.ret, !dbg !50

assert_end4:                                      ; preds = %assert_end2
  %2 = icmp eq i32 %p_first_weight.type_index.fr, 70, !dbg !50
  br i1 %2, label %if_then, label %if_else, !dbg !50

if_then:                                          ; preds = %assert_end4
  %3 = getelementptr inbounds nuw i8, ptr %args, i64 8, !dbg !50
  %4 = load ptr, ptr %3, align 8, !dbg !50
  %5 = getelementptr inbounds nuw i8, ptr %4, i64 24, !dbg !50
  br label %if_end, !dbg !50

if_else:                                          ; preds = %switch.early.test, %switch.early.test, %switch.early.test, %assert_end4
  %6 = getelementptr inbounds nuw i8, ptr %args, i64 8, !dbg !50
  %7 = load ptr, ptr %6, align 8, !dbg !50
  br label %if_end, !dbg !50

if_end:                                           ; preds = %if_else, %if_then
  %p_first_weight.handle = phi ptr [ %5, %if_then ], [ %7, %if_else ], !dbg !50
    #dbg_declare(ptr %p_first_weight.handle, !52, !DIExpression(), !50)
    #dbg_declare(ptr %p_first_weight.handle, !52, !DIExpression(), !50)
  %8 = getelementptr inbounds nuw i8, ptr %args, i64 16, !dbg !50
  %T_transpose.type_index = load i32, ptr %8, align 4, !dbg !50
    #dbg_value(i32 %T_transpose.type_index, !53, !DIExpression(), !50)
    #dbg_value(i32 %T_transpose.type_index, !53, !DIExpression(), !50)
  %T_transpose.type_index.fr = freeze i32 %T_transpose.type_index, !dbg !50
  %9 = icmp sgt i32 %T_transpose.type_index.fr, 63, !dbg !50
  br i1 %9, label %assert_end6, label %switch.early.test52, !dbg !50

switch.early.test52:                              ; preds = %if_end
  switch i32 %T_transpose.type_index.fr, label %assert_fail5 [
    i32 0, label %if_else8
    i32 4, label %if_else8
    i32 7, label %if_else8
  ], !dbg !50, !prof !19

assert_fail5:                                     ; preds = %switch.early.test52
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.12, ptr nonnull @.str.4, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !50
  br label %common.ret, !dbg !50

assert_end6:                                      ; preds = %if_end
  %10 = icmp eq i32 %T_transpose.type_index.fr, 70, !dbg !50
  br i1 %10, label %if_then7, label %if_else8, !dbg !50

if_then7:                                         ; preds = %assert_end6
  %11 = getelementptr inbounds nuw i8, ptr %args, i64 24, !dbg !50
  %12 = load ptr, ptr %11, align 8, !dbg !50
  %13 = getelementptr inbounds nuw i8, ptr %12, i64 24, !dbg !50
  br label %if_end9, !dbg !50

if_else8:                                         ; preds = %switch.early.test52, %switch.early.test52, %switch.early.test52, %assert_end6
  %14 = getelementptr inbounds nuw i8, ptr %args, i64 24, !dbg !50
  %15 = load ptr, ptr %14, align 8, !dbg !50
  br label %if_end9, !dbg !50

if_end9:                                          ; preds = %if_else8, %if_then7
  %T_transpose.handle = phi ptr [ %13, %if_then7 ], [ %15, %if_else8 ], !dbg !50
    #dbg_declare(ptr %T_transpose.handle, !54, !DIExpression(), !50)
    #dbg_declare(ptr %T_transpose.handle, !54, !DIExpression(), !50)
  %.not53 = icmp eq ptr %p_first_weight.handle, null, !dbg !50
  br i1 %.not53, label %assert_fail10, label %assert_end11, !dbg !50, !prof !17

assert_fail10:                                    ; preds = %if_end9
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.9, ptr nonnull @.str.4, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !50
  br label %common.ret, !dbg !50

assert_end11:                                     ; preds = %if_end9
  %16 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 16, !dbg !50
  %17 = load i32, ptr %16, align 4, !dbg !50
  %18 = icmp eq i32 %17, 2, !dbg !50
  br i1 %18, label %assert_end13, label %assert_fail12, !dbg !50, !prof !16

assert_fail12:                                    ; preds = %assert_end11
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.50, ptr nonnull @.str.18, ptr nonnull @.str.9, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.13), !dbg !50
  br label %common.ret, !dbg !50

assert_end13:                                     ; preds = %assert_end11
  %19 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 22, !dbg !50
  %20 = load i16, ptr %19, align 2, !dbg !50
  %21 = icmp eq i16 %20, 1, !dbg !50
  %22 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 21, !dbg !50
  %23 = load i8, ptr %22, align 1, !dbg !50
  %24 = icmp eq i8 %23, 32, !dbg !50
  %25 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 20, !dbg !50
  %26 = load i8, ptr %25, align 2, !dbg !50
  %27 = icmp eq i8 %26, 2, !dbg !50
  %28 = and i1 %24, %27, !dbg !50
  %29 = and i1 %21, %28, !dbg !50
  br i1 %29, label %assert_end15, label %assert_fail14, !dbg !50, !prof !16

assert_fail14:                                    ; preds = %assert_end13
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.50, ptr nonnull @.str.19, ptr nonnull @.str.9, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.20), !dbg !50
  br label %common.ret, !dbg !50

assert_end15:                                     ; preds = %assert_end13
  %30 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 24, !dbg !50
  %transpose.p_first_weight_shape = load ptr, ptr %30, align 8, !dbg !50
    #dbg_declare(ptr %transpose.p_first_weight_shape, !55, !DIExpression(), !50)
    #dbg_declare(ptr %transpose.p_first_weight_shape, !55, !DIExpression(), !50)
  %31 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 32, !dbg !50
  %transpose.p_first_weight_strides = load ptr, ptr %31, align 8, !dbg !50
    #dbg_declare(ptr %transpose.p_first_weight_strides, !56, !DIExpression(), !50)
    #dbg_declare(ptr %transpose.p_first_weight_strides, !56, !DIExpression(), !50)
  %32 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 8, !dbg !50
  %33 = load i32, ptr %32, align 8, !dbg !50
  %34 = icmp eq i32 %33, 1, !dbg !50
  br i1 %34, label %assert_end17, label %assert_fail16, !dbg !50, !prof !16

assert_fail16:                                    ; preds = %assert_end15
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.50, ptr nonnull @.str.21, ptr nonnull @.str.9, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.22), !dbg !50
  br label %common.ret, !dbg !50

assert_end17:                                     ; preds = %assert_end15
  %35 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 12, !dbg !50
  %dev_id = load i32, ptr %35, align 4, !dbg !50
    #dbg_value(i32 %dev_id, !57, !DIExpression(), !50)
    #dbg_value(i32 %dev_id, !57, !DIExpression(), !50)
  %.not54 = icmp eq ptr %T_transpose.handle, null, !dbg !50
  br i1 %.not54, label %assert_fail18, label %assert_end19, !dbg !50, !prof !17

assert_fail18:                                    ; preds = %assert_end17
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str, i32 6, ptr nonnull @.str.8, ptr nonnull @.str.12, ptr nonnull @.str.4, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.11), !dbg !50
  br label %common.ret, !dbg !50

assert_end19:                                     ; preds = %assert_end17
  %36 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 16, !dbg !50
  %37 = load i32, ptr %36, align 4, !dbg !50
  %38 = icmp eq i32 %37, 2, !dbg !50
  br i1 %38, label %assert_end21, label %assert_fail20, !dbg !50, !prof !16

assert_fail20:                                    ; preds = %assert_end19
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.51, ptr nonnull @.str.18, ptr nonnull @.str.12, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.13), !dbg !50
  br label %common.ret, !dbg !50

assert_end21:                                     ; preds = %assert_end19
  %39 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 22, !dbg !50
  %40 = load i16, ptr %39, align 2, !dbg !50
  %41 = icmp eq i16 %40, 1, !dbg !50
  %42 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 21, !dbg !50
  %43 = load i8, ptr %42, align 1, !dbg !50
  %44 = icmp eq i8 %43, 32, !dbg !50
  %45 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 20, !dbg !50
  %46 = load i8, ptr %45, align 2, !dbg !50
  %47 = icmp eq i8 %46, 2, !dbg !50
  %48 = and i1 %44, %47, !dbg !50
  %49 = and i1 %41, %48, !dbg !50
  br i1 %49, label %assert_end23, label %assert_fail22, !dbg !50, !prof !16

assert_fail22:                                    ; preds = %assert_end21
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.51, ptr nonnull @.str.19, ptr nonnull @.str.12, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.20), !dbg !50
  br label %common.ret, !dbg !50

assert_end23:                                     ; preds = %assert_end21
  %50 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 24, !dbg !50
  %transpose.T_transpose_shape = load ptr, ptr %50, align 8, !dbg !50
    #dbg_declare(ptr %transpose.T_transpose_shape, !58, !DIExpression(), !50)
    #dbg_declare(ptr %transpose.T_transpose_shape, !58, !DIExpression(), !50)
  %51 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 32, !dbg !50
  %transpose.T_transpose_strides = load ptr, ptr %51, align 8, !dbg !50
    #dbg_declare(ptr %transpose.T_transpose_strides, !59, !DIExpression(), !50)
    #dbg_declare(ptr %transpose.T_transpose_strides, !59, !DIExpression(), !50)
  %52 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 8, !dbg !50
  %53 = load i32, ptr %52, align 8, !dbg !50
  %54 = icmp eq i32 %53, 1, !dbg !50
  br i1 %54, label %assert_end25, label %assert_fail24, !dbg !50, !prof !16

assert_fail24:                                    ; preds = %assert_end23
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.51, ptr nonnull @.str.21, ptr nonnull @.str.12, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.22), !dbg !50
  br label %common.ret, !dbg !50

assert_end25:                                     ; preds = %assert_end23
  %.not55 = icmp eq ptr %transpose.p_first_weight_strides, null, !dbg !50
  br i1 %.not55, label %if_end27, label %if_then26, !dbg !50, !prof !17

if_then26:                                        ; preds = %assert_end25
  %55 = load i64, ptr %transpose.p_first_weight_strides, align 8, !dbg !50
  %56 = icmp eq i64 %55, 8, !dbg !50
  %57 = getelementptr inbounds nuw i8, ptr %transpose.p_first_weight_strides, i64 8, !dbg !50
  %58 = load i64, ptr %57, align 8, !dbg !50
  %59 = icmp eq i64 %58, 1, !dbg !50
  %60 = and i1 %56, %59, !dbg !50
  br i1 %60, label %if_end27, label %assert_fail28, !dbg !50, !prof !16

if_end27:                                         ; preds = %if_then26, %assert_end25
  %61 = load ptr, ptr %p_first_weight.handle, align 8, !dbg !50
  %.not56 = icmp eq ptr %61, null, !dbg !50
  br i1 %.not56, label %assert_fail30, label %assert_end31, !dbg !50, !prof !17

assert_fail28:                                    ; preds = %if_then26
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 7, ptr nonnull @.str.16, ptr nonnull @.str.50, ptr nonnull @.str.26, ptr nonnull @.str.9, ptr nonnull @.str.49, ptr nonnull @.str.27, ptr null), !dbg !50
  br label %common.ret, !dbg !50

assert_fail30:                                    ; preds = %if_end27
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str.15, i32 6, ptr nonnull @.str.50, ptr nonnull @.str.28, ptr nonnull @.str.9, ptr nonnull @.str.4, ptr nonnull @.str.49, ptr nonnull @.str.29), !dbg !50
  br label %common.ret, !dbg !50

assert_end31:                                     ; preds = %if_end27
  %.not57 = icmp eq ptr %transpose.T_transpose_strides, null, !dbg !50
  br i1 %.not57, label %if_end33, label %if_then32, !dbg !50, !prof !17

if_then32:                                        ; preds = %assert_end31
  %62 = load i64, ptr %transpose.T_transpose_strides, align 8, !dbg !50
  %63 = icmp eq i64 %62, 8, !dbg !50
  %64 = getelementptr inbounds nuw i8, ptr %transpose.T_transpose_strides, i64 8, !dbg !50
  %65 = load i64, ptr %64, align 8, !dbg !50
  %66 = icmp eq i64 %65, 1, !dbg !50
  %67 = and i1 %63, %66, !dbg !50
  br i1 %67, label %if_end33, label %assert_fail34, !dbg !50, !prof !16

if_end33:                                         ; preds = %if_then32, %assert_end31
  %68 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 12, !dbg !50
  %69 = load i32, ptr %68, align 4, !dbg !50
  %70 = icmp eq i32 %dev_id, %69, !dbg !50
  br i1 %70, label %assert_end37, label %assert_fail36, !dbg !50, !prof !16

assert_fail34:                                    ; preds = %if_then32
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 7, ptr nonnull @.str.16, ptr nonnull @.str.51, ptr nonnull @.str.26, ptr nonnull @.str.12, ptr nonnull @.str.49, ptr nonnull @.str.27, ptr null), !dbg !50
  br label %common.ret, !dbg !50

assert_fail36:                                    ; preds = %if_end33
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.16, ptr nonnull @.str.52, ptr nonnull @.str.31, ptr nonnull @.str.12, ptr nonnull @.str.49, ptr nonnull @.str.32, ptr nonnull @.str.53), !dbg !50
  br label %common.ret, !dbg !50

assert_end37:                                     ; preds = %if_end33
  %71 = load ptr, ptr %T_transpose.handle, align 8, !dbg !50
  %.not58 = icmp eq ptr %71, null, !dbg !50
  br i1 %.not58, label %assert_fail38, label %assert_end39, !dbg !50, !prof !17

assert_fail38:                                    ; preds = %assert_end37
  tail call fastcc void @__tvm_set_raised_6(ptr nonnull @.str.15, i32 6, ptr nonnull @.str.51, ptr nonnull @.str.28, ptr nonnull @.str.12, ptr nonnull @.str.4, ptr nonnull @.str.49, ptr nonnull @.str.29), !dbg !50
  br label %common.ret, !dbg !50

assert_end39:                                     ; preds = %assert_end37
  %72 = load i64, ptr %transpose.p_first_weight_shape, align 8, !dbg !50
  %73 = icmp eq i64 %72, 8, !dbg !50
  br i1 %73, label %assert_end41, label %assert_fail40, !dbg !50, !prof !16

assert_fail40:                                    ; preds = %assert_end39
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.54, ptr nonnull @.str.31, ptr nonnull @.str.9, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !50
  br label %common.ret, !dbg !50

assert_end41:                                     ; preds = %assert_end39
  %74 = getelementptr inbounds nuw i8, ptr %transpose.p_first_weight_shape, i64 8, !dbg !50
  %75 = load i64, ptr %74, align 8, !dbg !50
  %76 = icmp eq i64 %75, 8, !dbg !50
  br i1 %76, label %assert_end43, label %assert_fail42, !dbg !50, !prof !16

assert_fail42:                                    ; preds = %assert_end41
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.55, ptr nonnull @.str.31, ptr nonnull @.str.9, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !50
  br label %common.ret, !dbg !50

assert_end43:                                     ; preds = %assert_end41
  %77 = getelementptr inbounds nuw i8, ptr %p_first_weight.handle, i64 40, !dbg !50
  %78 = load i64, ptr %77, align 8, !dbg !50
  %79 = icmp eq i64 %78, 0, !dbg !50
  br i1 %79, label %assert_end45, label %assert_fail44, !dbg !50, !prof !16

assert_fail44:                                    ; preds = %assert_end43
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.56, ptr nonnull @.str.31, ptr nonnull @.str.9, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.9), !dbg !50
  br label %common.ret, !dbg !50

assert_end45:                                     ; preds = %assert_end43
  %80 = load i64, ptr %transpose.T_transpose_shape, align 8, !dbg !50
  %81 = icmp eq i64 %80, 8, !dbg !50
  br i1 %81, label %assert_end47, label %assert_fail46, !dbg !50, !prof !16

assert_fail46:                                    ; preds = %assert_end45
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.57, ptr nonnull @.str.31, ptr nonnull @.str.12, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !50
  br label %common.ret, !dbg !50

assert_end47:                                     ; preds = %assert_end45
  %82 = getelementptr inbounds nuw i8, ptr %transpose.T_transpose_shape, i64 8, !dbg !50
  %83 = load i64, ptr %82, align 8, !dbg !50
  %84 = icmp eq i64 %83, 8, !dbg !50
  br i1 %84, label %assert_end49, label %assert_fail48, !dbg !50, !prof !16

assert_fail48:                                    ; preds = %assert_end47
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.58, ptr nonnull @.str.31, ptr nonnull @.str.12, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.39), !dbg !50
  br label %common.ret, !dbg !50

assert_end49:                                     ; preds = %assert_end47
  %85 = getelementptr inbounds nuw i8, ptr %T_transpose.handle, i64 40, !dbg !50
  %86 = load i64, ptr %85, align 8, !dbg !50
  %87 = icmp eq i64 %86, 0, !dbg !50
  br i1 %87, label %assert_end51, label %assert_fail50, !dbg !50, !prof !16

assert_fail50:                                    ; preds = %assert_end49
  tail call fastcc void @__tvm_set_raised_12(ptr nonnull @.str.15, i32 8, ptr nonnull @.str.36, ptr nonnull @.str.59, ptr nonnull @.str.31, ptr nonnull @.str.12, ptr nonnull @.str.49, ptr nonnull @.str.10, ptr nonnull @.str.9), !dbg !50
  br label %common.ret, !dbg !50

assert_end51:                                     ; preds = %assert_end49
    #dbg_declare(ptr %61, !60, !DIExpression(), !50)
  call void @llvm.assume(i1 true) [ "align"(ptr %61, i64 64) ], !dbg !50
    #dbg_declare(ptr %71, !61, !DIExpression(), !50)
  call void @llvm.assume(i1 true) [ "align"(ptr %71, i64 64) ], !dbg !50
  tail call fastcc void @transpose_compute_(ptr nonnull %61, ptr nonnull %71), !dbg !50
  br label %common.ret, !dbg !50
}

; Function Attrs: noinline
define internal fastcc void @__tvm_set_raised_6(ptr %0, i32 range(i32 4, 7) %1, ptr %2, ptr %3, ptr %4, ptr %5, ptr %6, ptr %7) unnamed_addr #1 {
entry:
  %8 = alloca [6 x ptr], align 8
  store ptr %2, ptr %8, align 8
  %9 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store ptr %3, ptr %9, align 8
  %10 = getelementptr inbounds nuw i8, ptr %8, i64 16
  store ptr %4, ptr %10, align 8
  %11 = getelementptr inbounds nuw i8, ptr %8, i64 24
  store ptr %5, ptr %11, align 8
  %12 = getelementptr inbounds nuw i8, ptr %8, i64 32
  store ptr %6, ptr %12, align 8
  %13 = getelementptr inbounds nuw i8, ptr %8, i64 40
  store ptr %7, ptr %13, align 8
  call void @TVMFFIErrorSetRaisedFromCStrParts(ptr %0, ptr nonnull %8, i32 %1)
  ret void
}

declare void @TVMFFIErrorSetRaisedFromCStrParts(ptr, ptr, i32) local_unnamed_addr

; Function Attrs: noinline
define internal fastcc void @__tvm_set_raised_12(ptr %0, i32 range(i32 7, 9) %1, ptr %2, ptr %3, ptr %4, ptr %5, ptr %6, ptr %7, ptr %8) unnamed_addr #1 {
entry:
  %9 = alloca [12 x ptr], align 8
  store ptr %2, ptr %9, align 8
  %10 = getelementptr inbounds nuw i8, ptr %9, i64 8
  store ptr %3, ptr %10, align 8
  %11 = getelementptr inbounds nuw i8, ptr %9, i64 16
  store ptr %4, ptr %11, align 8
  %12 = getelementptr inbounds nuw i8, ptr %9, i64 24
  store ptr %5, ptr %12, align 8
  %13 = getelementptr inbounds nuw i8, ptr %9, i64 32
  store ptr @.str.4, ptr %13, align 8
  %14 = getelementptr inbounds nuw i8, ptr %9, i64 40
  store ptr %6, ptr %14, align 8
  %15 = getelementptr inbounds nuw i8, ptr %9, i64 48
  store ptr %7, ptr %15, align 8
  %16 = getelementptr inbounds nuw i8, ptr %9, i64 56
  store ptr %8, ptr %16, align 8
  %17 = getelementptr inbounds nuw i8, ptr %9, i64 64
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(32) %17, i8 0, i64 32, i1 false)
  call void @TVMFFIErrorSetRaisedFromCStrParts(ptr %0, ptr nonnull %9, i32 %1)
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: write)
define internal fastcc void @fused_matmul_add_relu_compute_(ptr noalias readonly align 64 captures(none) %x, ptr noalias readonly align 64 captures(none) %lv, ptr noalias readonly align 64 captures(none) %p_first_bias, ptr noalias writeonly align 64 captures(none) %compute_intermediate) unnamed_addr #3 !dbg !62 {
entry:
    #dbg_value(ptr %x, !66, !DIExpression(), !70)
    #dbg_value(ptr %lv, !67, !DIExpression(), !70)
    #dbg_value(ptr %p_first_bias, !68, !DIExpression(), !70)
    #dbg_value(ptr %compute_intermediate, !69, !DIExpression(), !70)
    #dbg_declare(ptr %x, !71, !DIExpression(), !70)
  call void @llvm.assume(i1 true) [ "align"(ptr %x, i64 64) ], !dbg !70
    #dbg_declare(ptr %lv, !72, !DIExpression(), !70)
  call void @llvm.assume(i1 true) [ "align"(ptr %lv, i64 64) ], !dbg !70
    #dbg_declare(ptr %p_first_bias, !73, !DIExpression(), !70)
  call void @llvm.assume(i1 true) [ "align"(ptr %p_first_bias, i64 64) ], !dbg !70
    #dbg_declare(ptr %compute_intermediate, !74, !DIExpression(), !70)
  call void @llvm.assume(i1 true) [ "align"(ptr %compute_intermediate, i64 64) ], !dbg !70
    #dbg_value(i32 0, !75, !DIExpression(), !70)
  %0 = getelementptr inbounds nuw i8, ptr %lv, i64 252
  %1 = load float, ptr %0, align 4, !tbaa !76
  %broadcast.splatinsert125 = insertelement <4 x float> poison, float %1, i64 0
  %2 = getelementptr inbounds nuw i8, ptr %lv, i64 220
  %3 = load float, ptr %2, align 4, !tbaa !76
  %broadcast.splatinsert123 = insertelement <4 x float> poison, float %3, i64 0
  %4 = getelementptr inbounds nuw i8, ptr %lv, i64 188
  %5 = load float, ptr %4, align 4, !tbaa !76
  %broadcast.splatinsert121 = insertelement <4 x float> poison, float %5, i64 0
  %6 = getelementptr inbounds nuw i8, ptr %lv, i64 156
  %7 = load float, ptr %6, align 4, !tbaa !76
  %broadcast.splatinsert119 = insertelement <4 x float> poison, float %7, i64 0
  %8 = getelementptr inbounds nuw i8, ptr %lv, i64 124
  %9 = load float, ptr %8, align 4, !tbaa !76
  %broadcast.splatinsert117 = insertelement <4 x float> poison, float %9, i64 0
  %10 = getelementptr inbounds nuw i8, ptr %lv, i64 92
  %11 = load float, ptr %10, align 4, !tbaa !76
  %broadcast.splatinsert115 = insertelement <4 x float> poison, float %11, i64 0
  %12 = getelementptr inbounds nuw i8, ptr %lv, i64 60
  %13 = load float, ptr %12, align 4, !tbaa !76
  %broadcast.splatinsert113 = insertelement <4 x float> poison, float %13, i64 0
  %14 = getelementptr inbounds nuw i8, ptr %lv, i64 28
  %15 = load float, ptr %14, align 4, !tbaa !76
  %broadcast.splatinsert111 = insertelement <4 x float> poison, float %15, i64 0
  %16 = getelementptr inbounds nuw i8, ptr %lv, i64 248
  %17 = load float, ptr %16, align 8, !tbaa !76
  %broadcast.splatinsert109 = insertelement <4 x float> poison, float %17, i64 0
  %18 = getelementptr inbounds nuw i8, ptr %lv, i64 216
  %19 = load float, ptr %18, align 8, !tbaa !76
  %broadcast.splatinsert107 = insertelement <4 x float> poison, float %19, i64 0
  %20 = getelementptr inbounds nuw i8, ptr %lv, i64 184
  %21 = load float, ptr %20, align 8, !tbaa !76
  %broadcast.splatinsert105 = insertelement <4 x float> poison, float %21, i64 0
  %22 = getelementptr inbounds nuw i8, ptr %lv, i64 152
  %23 = load float, ptr %22, align 8, !tbaa !76
  %broadcast.splatinsert103 = insertelement <4 x float> poison, float %23, i64 0
  %24 = getelementptr inbounds nuw i8, ptr %lv, i64 120
  %25 = load float, ptr %24, align 8, !tbaa !76
  %broadcast.splatinsert101 = insertelement <4 x float> poison, float %25, i64 0
  %26 = getelementptr inbounds nuw i8, ptr %lv, i64 88
  %27 = load float, ptr %26, align 8, !tbaa !76
  %broadcast.splatinsert99 = insertelement <4 x float> poison, float %27, i64 0
  %28 = getelementptr inbounds nuw i8, ptr %lv, i64 56
  %29 = load float, ptr %28, align 8, !tbaa !76
  %broadcast.splatinsert97 = insertelement <4 x float> poison, float %29, i64 0
  %30 = getelementptr inbounds nuw i8, ptr %lv, i64 24
  %31 = load float, ptr %30, align 8, !tbaa !76
  %broadcast.splatinsert95 = insertelement <4 x float> poison, float %31, i64 0
  %32 = getelementptr inbounds nuw i8, ptr %lv, i64 244
  %33 = load float, ptr %32, align 4, !tbaa !76
  %broadcast.splatinsert93 = insertelement <4 x float> poison, float %33, i64 0
  %34 = getelementptr inbounds nuw i8, ptr %lv, i64 212
  %35 = load float, ptr %34, align 4, !tbaa !76
  %broadcast.splatinsert91 = insertelement <4 x float> poison, float %35, i64 0
  %36 = getelementptr inbounds nuw i8, ptr %lv, i64 180
  %37 = load float, ptr %36, align 4, !tbaa !76
  %broadcast.splatinsert89 = insertelement <4 x float> poison, float %37, i64 0
  %38 = getelementptr inbounds nuw i8, ptr %lv, i64 148
  %39 = load float, ptr %38, align 4, !tbaa !76
  %broadcast.splatinsert87 = insertelement <4 x float> poison, float %39, i64 0
  %40 = getelementptr inbounds nuw i8, ptr %lv, i64 116
  %41 = load float, ptr %40, align 4, !tbaa !76
  %broadcast.splatinsert85 = insertelement <4 x float> poison, float %41, i64 0
  %42 = getelementptr inbounds nuw i8, ptr %lv, i64 84
  %43 = load float, ptr %42, align 4, !tbaa !76
  %broadcast.splatinsert83 = insertelement <4 x float> poison, float %43, i64 0
  %44 = getelementptr inbounds nuw i8, ptr %lv, i64 52
  %45 = load float, ptr %44, align 4, !tbaa !76
  %broadcast.splatinsert81 = insertelement <4 x float> poison, float %45, i64 0
  %46 = getelementptr inbounds nuw i8, ptr %lv, i64 20
  %47 = load float, ptr %46, align 4, !tbaa !76
  %broadcast.splatinsert79 = insertelement <4 x float> poison, float %47, i64 0
  %48 = getelementptr inbounds nuw i8, ptr %lv, i64 240
  %49 = load float, ptr %48, align 16, !tbaa !76
  %broadcast.splatinsert77 = insertelement <4 x float> poison, float %49, i64 0
  %50 = getelementptr inbounds nuw i8, ptr %lv, i64 208
  %51 = load float, ptr %50, align 16, !tbaa !76
  %broadcast.splatinsert75 = insertelement <4 x float> poison, float %51, i64 0
  %52 = getelementptr inbounds nuw i8, ptr %lv, i64 176
  %53 = load float, ptr %52, align 16, !tbaa !76
  %broadcast.splatinsert73 = insertelement <4 x float> poison, float %53, i64 0
  %54 = getelementptr inbounds nuw i8, ptr %lv, i64 144
  %55 = load float, ptr %54, align 16, !tbaa !76
  %broadcast.splatinsert71 = insertelement <4 x float> poison, float %55, i64 0
  %56 = getelementptr inbounds nuw i8, ptr %lv, i64 112
  %57 = load float, ptr %56, align 16, !tbaa !76
  %broadcast.splatinsert69 = insertelement <4 x float> poison, float %57, i64 0
  %58 = getelementptr inbounds nuw i8, ptr %lv, i64 80
  %59 = load float, ptr %58, align 16, !tbaa !76
  %broadcast.splatinsert67 = insertelement <4 x float> poison, float %59, i64 0
  %60 = getelementptr inbounds nuw i8, ptr %lv, i64 48
  %61 = load float, ptr %60, align 16, !tbaa !76
  %broadcast.splatinsert65 = insertelement <4 x float> poison, float %61, i64 0
  %62 = getelementptr inbounds nuw i8, ptr %lv, i64 16
  %63 = load float, ptr %62, align 16, !tbaa !76
  %broadcast.splatinsert63 = insertelement <4 x float> poison, float %63, i64 0
  %64 = getelementptr inbounds nuw i8, ptr %lv, i64 236
  %65 = load float, ptr %64, align 4, !tbaa !76
  %broadcast.splatinsert61 = insertelement <4 x float> poison, float %65, i64 0
  %66 = getelementptr inbounds nuw i8, ptr %lv, i64 204
  %67 = load float, ptr %66, align 4, !tbaa !76
  %broadcast.splatinsert59 = insertelement <4 x float> poison, float %67, i64 0
  %68 = getelementptr inbounds nuw i8, ptr %lv, i64 172
  %69 = load float, ptr %68, align 4, !tbaa !76
  %broadcast.splatinsert57 = insertelement <4 x float> poison, float %69, i64 0
  %70 = getelementptr inbounds nuw i8, ptr %lv, i64 140
  %71 = load float, ptr %70, align 4, !tbaa !76
  %broadcast.splatinsert55 = insertelement <4 x float> poison, float %71, i64 0
  %72 = getelementptr inbounds nuw i8, ptr %lv, i64 108
  %73 = load float, ptr %72, align 4, !tbaa !76
  %broadcast.splatinsert53 = insertelement <4 x float> poison, float %73, i64 0
  %74 = getelementptr inbounds nuw i8, ptr %lv, i64 76
  %75 = load float, ptr %74, align 4, !tbaa !76
  %broadcast.splatinsert51 = insertelement <4 x float> poison, float %75, i64 0
  %76 = getelementptr inbounds nuw i8, ptr %lv, i64 44
  %77 = load float, ptr %76, align 4, !tbaa !76
  %broadcast.splatinsert49 = insertelement <4 x float> poison, float %77, i64 0
  %78 = getelementptr inbounds nuw i8, ptr %lv, i64 12
  %79 = load float, ptr %78, align 4, !tbaa !76
  %broadcast.splatinsert47 = insertelement <4 x float> poison, float %79, i64 0
  %80 = getelementptr inbounds nuw i8, ptr %lv, i64 232
  %81 = load float, ptr %80, align 8, !tbaa !76
  %broadcast.splatinsert45 = insertelement <4 x float> poison, float %81, i64 0
  %82 = getelementptr inbounds nuw i8, ptr %lv, i64 200
  %83 = load float, ptr %82, align 8, !tbaa !76
  %broadcast.splatinsert43 = insertelement <4 x float> poison, float %83, i64 0
  %84 = getelementptr inbounds nuw i8, ptr %lv, i64 168
  %85 = load float, ptr %84, align 8, !tbaa !76
  %broadcast.splatinsert41 = insertelement <4 x float> poison, float %85, i64 0
  %86 = getelementptr inbounds nuw i8, ptr %lv, i64 136
  %87 = load float, ptr %86, align 8, !tbaa !76
  %broadcast.splatinsert39 = insertelement <4 x float> poison, float %87, i64 0
  %88 = getelementptr inbounds nuw i8, ptr %lv, i64 104
  %89 = load float, ptr %88, align 8, !tbaa !76
  %broadcast.splatinsert37 = insertelement <4 x float> poison, float %89, i64 0
  %90 = getelementptr inbounds nuw i8, ptr %lv, i64 72
  %91 = load float, ptr %90, align 8, !tbaa !76
  %broadcast.splatinsert35 = insertelement <4 x float> poison, float %91, i64 0
  %92 = getelementptr inbounds nuw i8, ptr %lv, i64 40
  %93 = load float, ptr %92, align 8, !tbaa !76
  %broadcast.splatinsert33 = insertelement <4 x float> poison, float %93, i64 0
  %94 = getelementptr inbounds nuw i8, ptr %lv, i64 8
  %95 = load float, ptr %94, align 8, !tbaa !76
  %broadcast.splatinsert31 = insertelement <4 x float> poison, float %95, i64 0
  %96 = getelementptr inbounds nuw i8, ptr %lv, i64 228
  %97 = load float, ptr %96, align 4, !tbaa !76
  %broadcast.splatinsert29 = insertelement <4 x float> poison, float %97, i64 0
  %98 = getelementptr inbounds nuw i8, ptr %lv, i64 196
  %99 = load float, ptr %98, align 4, !tbaa !76
  %broadcast.splatinsert27 = insertelement <4 x float> poison, float %99, i64 0
  %100 = getelementptr inbounds nuw i8, ptr %lv, i64 164
  %101 = load float, ptr %100, align 4, !tbaa !76
  %broadcast.splatinsert25 = insertelement <4 x float> poison, float %101, i64 0
  %102 = getelementptr inbounds nuw i8, ptr %lv, i64 132
  %103 = load float, ptr %102, align 4, !tbaa !76
  %broadcast.splatinsert23 = insertelement <4 x float> poison, float %103, i64 0
  %104 = getelementptr inbounds nuw i8, ptr %lv, i64 100
  %105 = load float, ptr %104, align 4, !tbaa !76
  %broadcast.splatinsert21 = insertelement <4 x float> poison, float %105, i64 0
  %106 = getelementptr inbounds nuw i8, ptr %lv, i64 68
  %107 = load float, ptr %106, align 4, !tbaa !76
  %broadcast.splatinsert19 = insertelement <4 x float> poison, float %107, i64 0
  %108 = getelementptr inbounds nuw i8, ptr %lv, i64 36
  %109 = load float, ptr %108, align 4, !tbaa !76
  %broadcast.splatinsert17 = insertelement <4 x float> poison, float %109, i64 0
  %110 = getelementptr inbounds nuw i8, ptr %lv, i64 4
  %111 = load float, ptr %110, align 4, !tbaa !76
  %broadcast.splatinsert15 = insertelement <4 x float> poison, float %111, i64 0
  %112 = getelementptr inbounds nuw i8, ptr %lv, i64 224
  %113 = load float, ptr %112, align 32, !tbaa !76
  %broadcast.splatinsert13 = insertelement <4 x float> poison, float %113, i64 0
  %114 = getelementptr inbounds nuw i8, ptr %lv, i64 192
  %115 = load float, ptr %114, align 64, !tbaa !76
  %broadcast.splatinsert11 = insertelement <4 x float> poison, float %115, i64 0
  %116 = getelementptr inbounds nuw i8, ptr %lv, i64 160
  %117 = load float, ptr %116, align 32, !tbaa !76
  %broadcast.splatinsert9 = insertelement <4 x float> poison, float %117, i64 0
  %118 = getelementptr inbounds nuw i8, ptr %lv, i64 128
  %119 = load float, ptr %118, align 64, !tbaa !76
  %broadcast.splatinsert7 = insertelement <4 x float> poison, float %119, i64 0
  %120 = getelementptr inbounds nuw i8, ptr %lv, i64 96
  %121 = load float, ptr %120, align 32, !tbaa !76
  %broadcast.splatinsert5 = insertelement <4 x float> poison, float %121, i64 0
  %122 = getelementptr inbounds nuw i8, ptr %lv, i64 64
  %123 = load float, ptr %122, align 64, !tbaa !76
  %broadcast.splatinsert3 = insertelement <4 x float> poison, float %123, i64 0
  %124 = getelementptr inbounds nuw i8, ptr %lv, i64 32
  %125 = load float, ptr %124, align 32, !tbaa !76
  %broadcast.splatinsert1 = insertelement <4 x float> poison, float %125, i64 0
  %126 = load float, ptr %lv, align 64, !tbaa !76
  %broadcast.splatinsert = insertelement <4 x float> poison, float %126, i64 0
  %127 = getelementptr inbounds nuw i8, ptr %x, i64 32, !dbg !70
  %128 = getelementptr inbounds nuw i8, ptr %x, i64 64, !dbg !70
  %129 = getelementptr inbounds nuw i8, ptr %x, i64 96, !dbg !70
  %130 = load float, ptr %x, align 64, !dbg !70, !tbaa !79
  %131 = load float, ptr %127, align 32, !dbg !70, !tbaa !79
  %132 = load float, ptr %128, align 64, !dbg !70, !tbaa !79
  %133 = load float, ptr %129, align 32, !dbg !70, !tbaa !79
  %134 = insertelement <4 x float> poison, float %130, i64 0
  %135 = insertelement <4 x float> %134, float %131, i64 1
  %136 = insertelement <4 x float> %135, float %132, i64 2
  %137 = insertelement <4 x float> %136, float %133, i64 3
  %138 = getelementptr inbounds nuw i8, ptr %x, i64 4, !dbg !70
  %139 = getelementptr inbounds nuw i8, ptr %x, i64 36, !dbg !70
  %140 = getelementptr inbounds nuw i8, ptr %x, i64 68, !dbg !70
  %141 = getelementptr inbounds nuw i8, ptr %x, i64 100, !dbg !70
  %142 = load float, ptr %138, align 4, !dbg !70, !tbaa !79
  %143 = load float, ptr %139, align 4, !dbg !70, !tbaa !79
  %144 = load float, ptr %140, align 4, !dbg !70, !tbaa !79
  %145 = load float, ptr %141, align 4, !dbg !70, !tbaa !79
  %146 = insertelement <4 x float> poison, float %142, i64 0
  %147 = insertelement <4 x float> %146, float %143, i64 1
  %148 = insertelement <4 x float> %147, float %144, i64 2
  %149 = insertelement <4 x float> %148, float %145, i64 3
  %150 = getelementptr inbounds nuw i8, ptr %x, i64 8, !dbg !70
  %151 = getelementptr inbounds nuw i8, ptr %x, i64 40, !dbg !70
  %152 = getelementptr inbounds nuw i8, ptr %x, i64 72, !dbg !70
  %153 = getelementptr inbounds nuw i8, ptr %x, i64 104, !dbg !70
  %154 = load float, ptr %150, align 8, !dbg !70, !tbaa !79
  %155 = load float, ptr %151, align 8, !dbg !70, !tbaa !79
  %156 = load float, ptr %152, align 8, !dbg !70, !tbaa !79
  %157 = load float, ptr %153, align 8, !dbg !70, !tbaa !79
  %158 = insertelement <4 x float> poison, float %154, i64 0
  %159 = insertelement <4 x float> %158, float %155, i64 1
  %160 = insertelement <4 x float> %159, float %156, i64 2
  %161 = insertelement <4 x float> %160, float %157, i64 3
  %162 = getelementptr inbounds nuw i8, ptr %x, i64 12, !dbg !70
  %163 = getelementptr inbounds nuw i8, ptr %x, i64 44, !dbg !70
  %164 = getelementptr inbounds nuw i8, ptr %x, i64 76, !dbg !70
  %165 = getelementptr inbounds nuw i8, ptr %x, i64 108, !dbg !70
  %166 = load float, ptr %162, align 4, !dbg !70, !tbaa !79
  %167 = load float, ptr %163, align 4, !dbg !70, !tbaa !79
  %168 = load float, ptr %164, align 4, !dbg !70, !tbaa !79
  %169 = load float, ptr %165, align 4, !dbg !70, !tbaa !79
  %170 = insertelement <4 x float> poison, float %166, i64 0
  %171 = insertelement <4 x float> %170, float %167, i64 1
  %172 = insertelement <4 x float> %171, float %168, i64 2
  %173 = insertelement <4 x float> %172, float %169, i64 3
  %174 = getelementptr inbounds nuw i8, ptr %x, i64 16, !dbg !70
  %175 = getelementptr inbounds nuw i8, ptr %x, i64 48, !dbg !70
  %176 = getelementptr inbounds nuw i8, ptr %x, i64 80, !dbg !70
  %177 = getelementptr inbounds nuw i8, ptr %x, i64 112, !dbg !70
  %178 = load float, ptr %174, align 16, !dbg !70, !tbaa !79
  %179 = load float, ptr %175, align 16, !dbg !70, !tbaa !79
  %180 = load float, ptr %176, align 16, !dbg !70, !tbaa !79
  %181 = load float, ptr %177, align 16, !dbg !70, !tbaa !79
  %182 = insertelement <4 x float> poison, float %178, i64 0
  %183 = insertelement <4 x float> %182, float %179, i64 1
  %184 = insertelement <4 x float> %183, float %180, i64 2
  %185 = insertelement <4 x float> %184, float %181, i64 3
  %186 = getelementptr inbounds nuw i8, ptr %x, i64 20, !dbg !70
  %187 = getelementptr inbounds nuw i8, ptr %x, i64 52, !dbg !70
  %188 = getelementptr inbounds nuw i8, ptr %x, i64 84, !dbg !70
  %189 = getelementptr inbounds nuw i8, ptr %x, i64 116, !dbg !70
  %190 = load float, ptr %186, align 4, !dbg !70, !tbaa !79
  %191 = load float, ptr %187, align 4, !dbg !70, !tbaa !79
  %192 = load float, ptr %188, align 4, !dbg !70, !tbaa !79
  %193 = load float, ptr %189, align 4, !dbg !70, !tbaa !79
  %194 = insertelement <4 x float> poison, float %190, i64 0
  %195 = insertelement <4 x float> %194, float %191, i64 1
  %196 = insertelement <4 x float> %195, float %192, i64 2
  %197 = insertelement <4 x float> %196, float %193, i64 3
  %198 = getelementptr inbounds nuw i8, ptr %x, i64 24, !dbg !70
  %199 = getelementptr inbounds nuw i8, ptr %x, i64 56, !dbg !70
  %200 = getelementptr inbounds nuw i8, ptr %x, i64 88, !dbg !70
  %201 = getelementptr inbounds nuw i8, ptr %x, i64 120, !dbg !70
  %202 = load float, ptr %198, align 8, !dbg !70, !tbaa !79
  %203 = load float, ptr %199, align 8, !dbg !70, !tbaa !79
  %204 = load float, ptr %200, align 8, !dbg !70, !tbaa !79
  %205 = load float, ptr %201, align 8, !dbg !70, !tbaa !79
  %206 = insertelement <4 x float> poison, float %202, i64 0
  %207 = insertelement <4 x float> %206, float %203, i64 1
  %208 = insertelement <4 x float> %207, float %204, i64 2
  %209 = insertelement <4 x float> %208, float %205, i64 3
  %210 = getelementptr inbounds nuw i8, ptr %x, i64 28, !dbg !70
  %211 = getelementptr inbounds nuw i8, ptr %x, i64 60, !dbg !70
  %212 = getelementptr inbounds nuw i8, ptr %x, i64 92, !dbg !70
  %213 = getelementptr inbounds nuw i8, ptr %x, i64 124, !dbg !70
  %214 = load float, ptr %210, align 4, !dbg !70, !tbaa !79
  %215 = load float, ptr %211, align 4, !dbg !70, !tbaa !79
  %216 = load float, ptr %212, align 4, !dbg !70, !tbaa !79
  %217 = load float, ptr %213, align 4, !dbg !70, !tbaa !79
  %218 = insertelement <4 x float> poison, float %214, i64 0
  %219 = insertelement <4 x float> %218, float %215, i64 1
  %220 = insertelement <4 x float> %219, float %216, i64 2
  %221 = insertelement <4 x float> %220, float %217, i64 3
  %222 = load float, ptr %x, align 64, !dbg !70, !tbaa !79
  %223 = load float, ptr %127, align 32, !dbg !70, !tbaa !79
  %224 = load float, ptr %128, align 64, !dbg !70, !tbaa !79
  %225 = load float, ptr %129, align 32, !dbg !70, !tbaa !79
  %226 = insertelement <4 x float> poison, float %222, i64 0
  %227 = insertelement <4 x float> %226, float %223, i64 1
  %228 = insertelement <4 x float> %227, float %224, i64 2
  %229 = insertelement <4 x float> %228, float %225, i64 3
  %230 = load float, ptr %138, align 4, !dbg !70, !tbaa !79
  %231 = load float, ptr %139, align 4, !dbg !70, !tbaa !79
  %232 = load float, ptr %140, align 4, !dbg !70, !tbaa !79
  %233 = load float, ptr %141, align 4, !dbg !70, !tbaa !79
  %234 = insertelement <4 x float> poison, float %230, i64 0
  %235 = insertelement <4 x float> %234, float %231, i64 1
  %236 = insertelement <4 x float> %235, float %232, i64 2
  %237 = insertelement <4 x float> %236, float %233, i64 3
  %238 = load float, ptr %150, align 8, !dbg !70, !tbaa !79
  %239 = load float, ptr %151, align 8, !dbg !70, !tbaa !79
  %240 = load float, ptr %152, align 8, !dbg !70, !tbaa !79
  %241 = load float, ptr %153, align 8, !dbg !70, !tbaa !79
  %242 = insertelement <4 x float> poison, float %238, i64 0
  %243 = insertelement <4 x float> %242, float %239, i64 1
  %244 = insertelement <4 x float> %243, float %240, i64 2
  %245 = insertelement <4 x float> %244, float %241, i64 3
  %246 = load float, ptr %162, align 4, !dbg !70, !tbaa !79
  %247 = load float, ptr %163, align 4, !dbg !70, !tbaa !79
  %248 = load float, ptr %164, align 4, !dbg !70, !tbaa !79
  %249 = load float, ptr %165, align 4, !dbg !70, !tbaa !79
  %250 = insertelement <4 x float> poison, float %246, i64 0
  %251 = insertelement <4 x float> %250, float %247, i64 1
  %252 = insertelement <4 x float> %251, float %248, i64 2
  %253 = insertelement <4 x float> %252, float %249, i64 3
  %254 = load float, ptr %174, align 16, !dbg !70, !tbaa !79
  %255 = load float, ptr %175, align 16, !dbg !70, !tbaa !79
  %256 = load float, ptr %176, align 16, !dbg !70, !tbaa !79
  %257 = load float, ptr %177, align 16, !dbg !70, !tbaa !79
  %258 = insertelement <4 x float> poison, float %254, i64 0
  %259 = insertelement <4 x float> %258, float %255, i64 1
  %260 = insertelement <4 x float> %259, float %256, i64 2
  %261 = insertelement <4 x float> %260, float %257, i64 3
  %262 = load float, ptr %186, align 4, !dbg !70, !tbaa !79
  %263 = load float, ptr %187, align 4, !dbg !70, !tbaa !79
  %264 = load float, ptr %188, align 4, !dbg !70, !tbaa !79
  %265 = load float, ptr %189, align 4, !dbg !70, !tbaa !79
  %266 = insertelement <4 x float> poison, float %262, i64 0
  %267 = insertelement <4 x float> %266, float %263, i64 1
  %268 = insertelement <4 x float> %267, float %264, i64 2
  %269 = insertelement <4 x float> %268, float %265, i64 3
  %270 = load float, ptr %198, align 8, !dbg !70, !tbaa !79
  %271 = load float, ptr %199, align 8, !dbg !70, !tbaa !79
  %272 = load float, ptr %200, align 8, !dbg !70, !tbaa !79
  %273 = load float, ptr %201, align 8, !dbg !70, !tbaa !79
  %274 = insertelement <4 x float> poison, float %270, i64 0
  %275 = insertelement <4 x float> %274, float %271, i64 1
  %276 = insertelement <4 x float> %275, float %272, i64 2
  %277 = insertelement <4 x float> %276, float %273, i64 3
  %278 = load float, ptr %210, align 4, !dbg !70, !tbaa !79
  %279 = load float, ptr %211, align 4, !dbg !70, !tbaa !79
  %280 = load float, ptr %212, align 4, !dbg !70, !tbaa !79
  %281 = load float, ptr %213, align 4, !dbg !70, !tbaa !79
  %282 = insertelement <4 x float> poison, float %278, i64 0
  %283 = insertelement <4 x float> %282, float %279, i64 1
  %284 = insertelement <4 x float> %283, float %280, i64 2
  %285 = insertelement <4 x float> %284, float %281, i64 3
  %286 = shufflevector <4 x float> %221, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %287 = shufflevector <4 x float> %broadcast.splatinsert13, <4 x float> %broadcast.splatinsert29, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %288 = shufflevector <4 x float> %209, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %289 = shufflevector <4 x float> %broadcast.splatinsert11, <4 x float> %broadcast.splatinsert27, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %290 = shufflevector <4 x float> %197, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %291 = shufflevector <4 x float> %broadcast.splatinsert9, <4 x float> %broadcast.splatinsert25, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %292 = shufflevector <4 x float> %185, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %293 = shufflevector <4 x float> %broadcast.splatinsert7, <4 x float> %broadcast.splatinsert23, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %294 = shufflevector <4 x float> %173, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %295 = shufflevector <4 x float> %broadcast.splatinsert5, <4 x float> %broadcast.splatinsert21, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %296 = shufflevector <4 x float> %161, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %297 = shufflevector <4 x float> %broadcast.splatinsert3, <4 x float> %broadcast.splatinsert19, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %298 = shufflevector <4 x float> %149, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %299 = shufflevector <4 x float> %broadcast.splatinsert1, <4 x float> %broadcast.splatinsert17, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %300 = shufflevector <4 x float> %137, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %301 = shufflevector <4 x float> %broadcast.splatinsert, <4 x float> %broadcast.splatinsert15, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %302 = shufflevector <4 x float> %221, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %303 = shufflevector <4 x float> %broadcast.splatinsert45, <4 x float> %broadcast.splatinsert61, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %304 = shufflevector <4 x float> %209, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %305 = shufflevector <4 x float> %broadcast.splatinsert43, <4 x float> %broadcast.splatinsert59, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %306 = shufflevector <4 x float> %197, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %307 = shufflevector <4 x float> %broadcast.splatinsert41, <4 x float> %broadcast.splatinsert57, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %308 = shufflevector <4 x float> %185, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %309 = shufflevector <4 x float> %broadcast.splatinsert39, <4 x float> %broadcast.splatinsert55, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %310 = shufflevector <4 x float> %173, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %311 = shufflevector <4 x float> %broadcast.splatinsert37, <4 x float> %broadcast.splatinsert53, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %312 = shufflevector <4 x float> %161, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %313 = shufflevector <4 x float> %broadcast.splatinsert35, <4 x float> %broadcast.splatinsert51, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %314 = shufflevector <4 x float> %149, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %315 = shufflevector <4 x float> %broadcast.splatinsert33, <4 x float> %broadcast.splatinsert49, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %316 = shufflevector <4 x float> %137, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %317 = shufflevector <4 x float> %broadcast.splatinsert31, <4 x float> %broadcast.splatinsert47, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %318 = shufflevector <4 x float> %285, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %319 = shufflevector <4 x float> %broadcast.splatinsert77, <4 x float> %broadcast.splatinsert93, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %320 = shufflevector <4 x float> %277, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %321 = shufflevector <4 x float> %broadcast.splatinsert75, <4 x float> %broadcast.splatinsert91, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %322 = shufflevector <4 x float> %269, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %323 = shufflevector <4 x float> %broadcast.splatinsert73, <4 x float> %broadcast.splatinsert89, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %324 = shufflevector <4 x float> %261, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %325 = shufflevector <4 x float> %broadcast.splatinsert71, <4 x float> %broadcast.splatinsert87, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %326 = shufflevector <4 x float> %253, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %327 = shufflevector <4 x float> %broadcast.splatinsert69, <4 x float> %broadcast.splatinsert85, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %328 = shufflevector <4 x float> %245, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %329 = shufflevector <4 x float> %broadcast.splatinsert67, <4 x float> %broadcast.splatinsert83, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %330 = shufflevector <4 x float> %237, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %331 = shufflevector <4 x float> %broadcast.splatinsert65, <4 x float> %broadcast.splatinsert81, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %332 = shufflevector <4 x float> %229, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %333 = shufflevector <4 x float> %broadcast.splatinsert63, <4 x float> %broadcast.splatinsert79, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %334 = shufflevector <4 x float> %285, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %335 = shufflevector <4 x float> %broadcast.splatinsert109, <4 x float> %broadcast.splatinsert125, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %336 = shufflevector <4 x float> %277, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %337 = shufflevector <4 x float> %broadcast.splatinsert107, <4 x float> %broadcast.splatinsert123, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %338 = shufflevector <4 x float> %269, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %339 = shufflevector <4 x float> %broadcast.splatinsert105, <4 x float> %broadcast.splatinsert121, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %340 = shufflevector <4 x float> %261, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %341 = shufflevector <4 x float> %broadcast.splatinsert103, <4 x float> %broadcast.splatinsert119, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %342 = shufflevector <4 x float> %253, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %343 = shufflevector <4 x float> %broadcast.splatinsert101, <4 x float> %broadcast.splatinsert117, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %344 = shufflevector <4 x float> %245, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %345 = shufflevector <4 x float> %broadcast.splatinsert99, <4 x float> %broadcast.splatinsert115, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %346 = shufflevector <4 x float> %237, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %347 = shufflevector <4 x float> %broadcast.splatinsert97, <4 x float> %broadcast.splatinsert113, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %348 = shufflevector <4 x float> %229, <4 x float> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %349 = shufflevector <4 x float> %broadcast.splatinsert95, <4 x float> %broadcast.splatinsert111, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 4, i32 4, i32 4, i32 4>, !dbg !70
  %350 = shufflevector <8 x float> %286, <8 x float> %302, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %351 = shufflevector <8 x float> %287, <8 x float> %303, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %352 = shufflevector <8 x float> %288, <8 x float> %304, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %353 = shufflevector <8 x float> %289, <8 x float> %305, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %354 = shufflevector <8 x float> %290, <8 x float> %306, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %355 = shufflevector <8 x float> %291, <8 x float> %307, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %356 = shufflevector <8 x float> %292, <8 x float> %308, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %357 = shufflevector <8 x float> %293, <8 x float> %309, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %358 = shufflevector <8 x float> %294, <8 x float> %310, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %359 = shufflevector <8 x float> %295, <8 x float> %311, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %360 = shufflevector <8 x float> %296, <8 x float> %312, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %361 = shufflevector <8 x float> %297, <8 x float> %313, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %362 = shufflevector <8 x float> %298, <8 x float> %314, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %363 = shufflevector <8 x float> %299, <8 x float> %315, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %364 = shufflevector <8 x float> %300, <8 x float> %316, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %365 = shufflevector <8 x float> %301, <8 x float> %317, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %366 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %364, <16 x float> %365, <16 x float> zeroinitializer), !dbg !70
  %367 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %362, <16 x float> %363, <16 x float> %366), !dbg !70
  %368 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %360, <16 x float> %361, <16 x float> %367), !dbg !70
  %369 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %358, <16 x float> %359, <16 x float> %368), !dbg !70
  %370 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %356, <16 x float> %357, <16 x float> %369), !dbg !70
  %371 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %354, <16 x float> %355, <16 x float> %370), !dbg !70
  %372 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %352, <16 x float> %353, <16 x float> %371), !dbg !70
  %373 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %350, <16 x float> %351, <16 x float> %372), !dbg !70
  %374 = shufflevector <8 x float> %318, <8 x float> %334, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %375 = shufflevector <8 x float> %319, <8 x float> %335, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %376 = shufflevector <8 x float> %320, <8 x float> %336, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %377 = shufflevector <8 x float> %321, <8 x float> %337, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %378 = shufflevector <8 x float> %322, <8 x float> %338, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %379 = shufflevector <8 x float> %323, <8 x float> %339, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %380 = shufflevector <8 x float> %324, <8 x float> %340, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %381 = shufflevector <8 x float> %325, <8 x float> %341, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %382 = shufflevector <8 x float> %326, <8 x float> %342, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %383 = shufflevector <8 x float> %327, <8 x float> %343, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %384 = shufflevector <8 x float> %328, <8 x float> %344, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %385 = shufflevector <8 x float> %329, <8 x float> %345, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %386 = shufflevector <8 x float> %330, <8 x float> %346, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %387 = shufflevector <8 x float> %331, <8 x float> %347, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %388 = shufflevector <8 x float> %332, <8 x float> %348, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %389 = shufflevector <8 x float> %333, <8 x float> %349, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %390 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %388, <16 x float> %389, <16 x float> zeroinitializer), !dbg !70
  %391 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %386, <16 x float> %387, <16 x float> %390), !dbg !70
  %392 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %384, <16 x float> %385, <16 x float> %391), !dbg !70
  %393 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %382, <16 x float> %383, <16 x float> %392), !dbg !70
  %394 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %380, <16 x float> %381, <16 x float> %393), !dbg !70
  %395 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %378, <16 x float> %379, <16 x float> %394), !dbg !70
  %396 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %376, <16 x float> %377, <16 x float> %395), !dbg !70
  %397 = tail call <16 x float> @llvm.fmuladd.v16f32(<16 x float> %374, <16 x float> %375, <16 x float> %396), !dbg !70
  %interleaved.vec = shufflevector <16 x float> %373, <16 x float> %397, <32 x i32> <i32 0, i32 4, i32 8, i32 12, i32 16, i32 20, i32 24, i32 28, i32 1, i32 5, i32 9, i32 13, i32 17, i32 21, i32 25, i32 29, i32 2, i32 6, i32 10, i32 14, i32 18, i32 22, i32 26, i32 30, i32 3, i32 7, i32 11, i32 15, i32 19, i32 23, i32 27, i32 31>, !dbg !70
    #dbg_value(<32 x float> %interleaved.vec, !81, !DIExpression(), !70)
    #dbg_value(i64 0, !82, !DIExpression(), !70)
    #dbg_value(i32 0, !83, !DIExpression(), !70)
    #dbg_value(i64 0, !83, !DIExpression(), !70)
    #dbg_value(i64 0, !84, !DIExpression(), !70)
    #dbg_value(i64 1, !83, !DIExpression(), !70)
    #dbg_value(i64 1, !84, !DIExpression(), !70)
    #dbg_value(i64 2, !83, !DIExpression(), !70)
    #dbg_value(i64 2, !84, !DIExpression(), !70)
    #dbg_value(i64 3, !83, !DIExpression(), !70)
    #dbg_value(i64 3, !84, !DIExpression(), !70)
  %matmul_intermediate11.sroa.0.0.vec.extract = shufflevector <32 x float> %interleaved.vec, <32 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>, !dbg !70
  %398 = load <4 x float>, ptr %p_first_bias, align 64, !dbg !70, !tbaa !85
  %399 = fadd <4 x float> %matmul_intermediate11.sroa.0.0.vec.extract, %398, !dbg !70
  %matmul_intermediate11.sroa.0.0.vec.expand = shufflevector <4 x float> %399, <4 x float> poison, <32 x i32> <i32 0, i32 1, i32 2, i32 3, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !70
  %matmul_intermediate11.sroa.0.0.vecblend = shufflevector <32 x float> %matmul_intermediate11.sroa.0.0.vec.expand, <32 x float> %interleaved.vec, <32 x i32> <i32 0, i32 1, i32 2, i32 3, i32 36, i32 37, i32 38, i32 39, i32 40, i32 41, i32 42, i32 43, i32 44, i32 45, i32 46, i32 47, i32 48, i32 49, i32 50, i32 51, i32 52, i32 53, i32 54, i32 55, i32 56, i32 57, i32 58, i32 59, i32 60, i32 61, i32 62, i32 63>, !dbg !70
    #dbg_value(<32 x float> %matmul_intermediate11.sroa.0.0.vecblend, !81, !DIExpression(), !70)
    #dbg_value(i64 4, !83, !DIExpression(), !70)
    #dbg_value(i64 4, !84, !DIExpression(), !70)
  %400 = getelementptr inbounds nuw i8, ptr %p_first_bias, i64 16, !dbg !70
    #dbg_value(i64 5, !83, !DIExpression(), !70)
    #dbg_value(i64 5, !84, !DIExpression(), !70)
    #dbg_value(i64 6, !83, !DIExpression(), !70)
    #dbg_value(i64 6, !84, !DIExpression(), !70)
    #dbg_value(i64 7, !83, !DIExpression(), !70)
    #dbg_value(i64 7, !84, !DIExpression(), !70)
  %matmul_intermediate11.sroa.0.16.vec.extract = shufflevector <32 x float> %matmul_intermediate11.sroa.0.0.vecblend, <32 x float> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>, !dbg !70
  %401 = load <4 x float>, ptr %400, align 16, !dbg !70, !tbaa !85
  %402 = fadd <4 x float> %matmul_intermediate11.sroa.0.16.vec.extract, %401, !dbg !70
    #dbg_value(<32 x float> poison, !81, !DIExpression(), !70)
    #dbg_value(i64 8, !83, !DIExpression(), !70)
    #dbg_value(i64 1, !82, !DIExpression(), !70)
    #dbg_value(i32 0, !83, !DIExpression(), !70)
    #dbg_value(i64 0, !83, !DIExpression(), !70)
    #dbg_value(i64 8, !84, !DIExpression(), !70)
    #dbg_value(i64 1, !83, !DIExpression(), !70)
    #dbg_value(i64 9, !84, !DIExpression(), !70)
    #dbg_value(i64 2, !83, !DIExpression(), !70)
    #dbg_value(i64 10, !84, !DIExpression(), !70)
    #dbg_value(i64 3, !83, !DIExpression(), !70)
    #dbg_value(i64 11, !84, !DIExpression(), !70)
  %matmul_intermediate11.sroa.0.32.vec.extract = shufflevector <32 x float> %matmul_intermediate11.sroa.0.0.vecblend, <32 x float> poison, <4 x i32> <i32 8, i32 9, i32 10, i32 11>, !dbg !70
  %403 = fadd <4 x float> %matmul_intermediate11.sroa.0.32.vec.extract, %398, !dbg !70
    #dbg_value(<32 x float> poison, !81, !DIExpression(), !70)
    #dbg_value(i64 4, !83, !DIExpression(), !70)
    #dbg_value(i64 12, !84, !DIExpression(), !70)
    #dbg_value(i64 5, !83, !DIExpression(), !70)
    #dbg_value(i64 13, !84, !DIExpression(), !70)
    #dbg_value(i64 6, !83, !DIExpression(), !70)
    #dbg_value(i64 14, !84, !DIExpression(), !70)
    #dbg_value(i64 7, !83, !DIExpression(), !70)
    #dbg_value(i64 15, !84, !DIExpression(), !70)
  %matmul_intermediate11.sroa.0.48.vec.extract = shufflevector <32 x float> %matmul_intermediate11.sroa.0.0.vecblend, <32 x float> poison, <4 x i32> <i32 12, i32 13, i32 14, i32 15>, !dbg !70
  %404 = fadd <4 x float> %matmul_intermediate11.sroa.0.48.vec.extract, %401, !dbg !70
    #dbg_value(<32 x float> poison, !81, !DIExpression(), !70)
    #dbg_value(i64 8, !83, !DIExpression(), !70)
    #dbg_value(i64 2, !82, !DIExpression(), !70)
    #dbg_value(i32 0, !83, !DIExpression(), !70)
    #dbg_value(i64 0, !83, !DIExpression(), !70)
    #dbg_value(i64 16, !84, !DIExpression(), !70)
    #dbg_value(i64 1, !83, !DIExpression(), !70)
    #dbg_value(i64 17, !84, !DIExpression(), !70)
    #dbg_value(i64 2, !83, !DIExpression(), !70)
    #dbg_value(i64 18, !84, !DIExpression(), !70)
    #dbg_value(i64 3, !83, !DIExpression(), !70)
    #dbg_value(i64 19, !84, !DIExpression(), !70)
  %matmul_intermediate11.sroa.0.64.vec.extract = shufflevector <32 x float> %matmul_intermediate11.sroa.0.0.vecblend, <32 x float> poison, <4 x i32> <i32 16, i32 17, i32 18, i32 19>, !dbg !70
  %405 = fadd <4 x float> %matmul_intermediate11.sroa.0.64.vec.extract, %398, !dbg !70
    #dbg_value(<32 x float> poison, !81, !DIExpression(), !70)
    #dbg_value(i64 4, !83, !DIExpression(), !70)
    #dbg_value(i64 20, !84, !DIExpression(), !70)
    #dbg_value(i64 5, !83, !DIExpression(), !70)
    #dbg_value(i64 21, !84, !DIExpression(), !70)
    #dbg_value(i64 6, !83, !DIExpression(), !70)
    #dbg_value(i64 22, !84, !DIExpression(), !70)
    #dbg_value(i64 7, !83, !DIExpression(), !70)
    #dbg_value(i64 23, !84, !DIExpression(), !70)
  %matmul_intermediate11.sroa.0.80.vec.extract = shufflevector <32 x float> %matmul_intermediate11.sroa.0.0.vecblend, <32 x float> poison, <4 x i32> <i32 20, i32 21, i32 22, i32 23>, !dbg !70
  %406 = fadd <4 x float> %matmul_intermediate11.sroa.0.80.vec.extract, %401, !dbg !70
    #dbg_value(<32 x float> poison, !81, !DIExpression(), !70)
    #dbg_value(i64 8, !83, !DIExpression(), !70)
    #dbg_value(i64 3, !82, !DIExpression(), !70)
    #dbg_value(i32 0, !83, !DIExpression(), !70)
    #dbg_value(i64 0, !83, !DIExpression(), !70)
    #dbg_value(i64 24, !84, !DIExpression(), !70)
    #dbg_value(i64 1, !83, !DIExpression(), !70)
    #dbg_value(i64 25, !84, !DIExpression(), !70)
    #dbg_value(i64 2, !83, !DIExpression(), !70)
    #dbg_value(i64 26, !84, !DIExpression(), !70)
    #dbg_value(i64 3, !83, !DIExpression(), !70)
    #dbg_value(i64 27, !84, !DIExpression(), !70)
  %matmul_intermediate11.sroa.0.96.vec.extract = shufflevector <32 x float> %matmul_intermediate11.sroa.0.0.vecblend, <32 x float> poison, <4 x i32> <i32 24, i32 25, i32 26, i32 27>, !dbg !70
  %407 = load <4 x float>, ptr %p_first_bias, align 64, !dbg !70, !tbaa !85
  %408 = fadd <4 x float> %matmul_intermediate11.sroa.0.96.vec.extract, %407, !dbg !70
    #dbg_value(<32 x float> poison, !81, !DIExpression(), !70)
    #dbg_value(i64 4, !83, !DIExpression(), !70)
    #dbg_value(i64 28, !84, !DIExpression(), !70)
    #dbg_value(i64 5, !83, !DIExpression(), !70)
    #dbg_value(i64 29, !84, !DIExpression(), !70)
    #dbg_value(i64 6, !83, !DIExpression(), !70)
    #dbg_value(i64 30, !84, !DIExpression(), !70)
    #dbg_value(i64 7, !83, !DIExpression(), !70)
    #dbg_value(i64 31, !84, !DIExpression(), !70)
  %matmul_intermediate11.sroa.0.112.vec.extract = shufflevector <32 x float> %matmul_intermediate11.sroa.0.0.vecblend, <32 x float> poison, <4 x i32> <i32 28, i32 29, i32 30, i32 31>, !dbg !70
  %409 = load <4 x float>, ptr %400, align 16, !dbg !70, !tbaa !85
  %410 = fadd <4 x float> %matmul_intermediate11.sroa.0.112.vec.extract, %409, !dbg !70
    #dbg_value(<32 x float> poison, !81, !DIExpression(), !70)
    #dbg_value(i64 8, !83, !DIExpression(), !70)
    #dbg_value(i64 4, !82, !DIExpression(), !70)
    #dbg_value(i64 0, !75, !DIExpression(), !70)
    #dbg_value(i32 0, !87, !DIExpression(), !70)
    #dbg_value(i64 0, !87, !DIExpression(), !70)
    #dbg_value(i64 0, !88, !DIExpression(), !70)
    #dbg_value(i64 1, !87, !DIExpression(), !70)
    #dbg_value(i64 1, !88, !DIExpression(), !70)
    #dbg_value(i64 2, !87, !DIExpression(), !70)
    #dbg_value(i64 2, !88, !DIExpression(), !70)
    #dbg_value(i64 3, !87, !DIExpression(), !70)
    #dbg_value(i64 3, !88, !DIExpression(), !70)
  %411 = fcmp ogt <4 x float> %399, zeroinitializer, !dbg !70
  %412 = select <4 x i1> %411, <4 x float> %399, <4 x float> zeroinitializer, !dbg !70
  store <4 x float> %412, ptr %compute_intermediate, align 64, !dbg !70, !tbaa !89
    #dbg_value(i64 4, !87, !DIExpression(), !70)
    #dbg_value(i64 4, !88, !DIExpression(), !70)
  %413 = getelementptr inbounds nuw i8, ptr %compute_intermediate, i64 16, !dbg !70
    #dbg_value(i64 5, !87, !DIExpression(), !70)
    #dbg_value(i64 5, !88, !DIExpression(), !70)
    #dbg_value(i64 6, !87, !DIExpression(), !70)
    #dbg_value(i64 6, !88, !DIExpression(), !70)
    #dbg_value(i64 7, !87, !DIExpression(), !70)
    #dbg_value(i64 7, !88, !DIExpression(), !70)
  %414 = fcmp ogt <4 x float> %402, zeroinitializer, !dbg !70
  %415 = select <4 x i1> %414, <4 x float> %402, <4 x float> zeroinitializer, !dbg !70
  store <4 x float> %415, ptr %413, align 16, !dbg !70, !tbaa !89
    #dbg_value(i64 8, !87, !DIExpression(), !70)
    #dbg_value(i64 1, !75, !DIExpression(), !70)
    #dbg_value(i32 0, !87, !DIExpression(), !70)
    #dbg_value(i64 0, !87, !DIExpression(), !70)
    #dbg_value(i64 8, !88, !DIExpression(), !70)
  %416 = getelementptr inbounds nuw i8, ptr %compute_intermediate, i64 32, !dbg !70
    #dbg_value(i64 1, !87, !DIExpression(), !70)
    #dbg_value(i64 9, !88, !DIExpression(), !70)
    #dbg_value(i64 2, !87, !DIExpression(), !70)
    #dbg_value(i64 10, !88, !DIExpression(), !70)
    #dbg_value(i64 3, !87, !DIExpression(), !70)
    #dbg_value(i64 11, !88, !DIExpression(), !70)
  %417 = fcmp ogt <4 x float> %403, zeroinitializer, !dbg !70
  %418 = select <4 x i1> %417, <4 x float> %403, <4 x float> zeroinitializer, !dbg !70
  store <4 x float> %418, ptr %416, align 32, !dbg !70, !tbaa !89
    #dbg_value(i64 4, !87, !DIExpression(), !70)
    #dbg_value(i64 12, !88, !DIExpression(), !70)
  %419 = getelementptr inbounds nuw i8, ptr %compute_intermediate, i64 48, !dbg !70
    #dbg_value(i64 5, !87, !DIExpression(), !70)
    #dbg_value(i64 13, !88, !DIExpression(), !70)
    #dbg_value(i64 6, !87, !DIExpression(), !70)
    #dbg_value(i64 14, !88, !DIExpression(), !70)
    #dbg_value(i64 7, !87, !DIExpression(), !70)
    #dbg_value(i64 15, !88, !DIExpression(), !70)
  %420 = fcmp ogt <4 x float> %404, zeroinitializer, !dbg !70
  %421 = select <4 x i1> %420, <4 x float> %404, <4 x float> zeroinitializer, !dbg !70
  store <4 x float> %421, ptr %419, align 16, !dbg !70, !tbaa !89
    #dbg_value(i64 8, !87, !DIExpression(), !70)
    #dbg_value(i64 2, !75, !DIExpression(), !70)
    #dbg_value(i32 0, !87, !DIExpression(), !70)
    #dbg_value(i64 0, !87, !DIExpression(), !70)
    #dbg_value(i64 16, !88, !DIExpression(), !70)
  %422 = getelementptr inbounds nuw i8, ptr %compute_intermediate, i64 64, !dbg !70
    #dbg_value(i64 1, !87, !DIExpression(), !70)
    #dbg_value(i64 17, !88, !DIExpression(), !70)
    #dbg_value(i64 2, !87, !DIExpression(), !70)
    #dbg_value(i64 18, !88, !DIExpression(), !70)
    #dbg_value(i64 3, !87, !DIExpression(), !70)
    #dbg_value(i64 19, !88, !DIExpression(), !70)
  %423 = fcmp ogt <4 x float> %405, zeroinitializer, !dbg !70
  %424 = select <4 x i1> %423, <4 x float> %405, <4 x float> zeroinitializer, !dbg !70
  store <4 x float> %424, ptr %422, align 64, !dbg !70, !tbaa !89
    #dbg_value(i64 4, !87, !DIExpression(), !70)
    #dbg_value(i64 20, !88, !DIExpression(), !70)
  %425 = getelementptr inbounds nuw i8, ptr %compute_intermediate, i64 80, !dbg !70
    #dbg_value(i64 5, !87, !DIExpression(), !70)
    #dbg_value(i64 21, !88, !DIExpression(), !70)
    #dbg_value(i64 6, !87, !DIExpression(), !70)
    #dbg_value(i64 22, !88, !DIExpression(), !70)
    #dbg_value(i64 7, !87, !DIExpression(), !70)
    #dbg_value(i64 23, !88, !DIExpression(), !70)
  %426 = fcmp ogt <4 x float> %406, zeroinitializer, !dbg !70
  %427 = select <4 x i1> %426, <4 x float> %406, <4 x float> zeroinitializer, !dbg !70
  store <4 x float> %427, ptr %425, align 16, !dbg !70, !tbaa !89
    #dbg_value(i64 8, !87, !DIExpression(), !70)
    #dbg_value(i64 3, !75, !DIExpression(), !70)
    #dbg_value(i32 0, !87, !DIExpression(), !70)
    #dbg_value(i64 0, !87, !DIExpression(), !70)
    #dbg_value(i64 24, !88, !DIExpression(), !70)
  %428 = getelementptr inbounds nuw i8, ptr %compute_intermediate, i64 96, !dbg !70
    #dbg_value(i64 1, !87, !DIExpression(), !70)
    #dbg_value(i64 25, !88, !DIExpression(), !70)
    #dbg_value(i64 2, !87, !DIExpression(), !70)
    #dbg_value(i64 26, !88, !DIExpression(), !70)
    #dbg_value(i64 3, !87, !DIExpression(), !70)
    #dbg_value(i64 27, !88, !DIExpression(), !70)
  %429 = fcmp ogt <4 x float> %408, zeroinitializer, !dbg !70
  %430 = select <4 x i1> %429, <4 x float> %408, <4 x float> zeroinitializer, !dbg !70
  store <4 x float> %430, ptr %428, align 32, !dbg !70, !tbaa !89
    #dbg_value(i64 4, !87, !DIExpression(), !70)
    #dbg_value(i64 28, !88, !DIExpression(), !70)
  %431 = getelementptr inbounds nuw i8, ptr %compute_intermediate, i64 112, !dbg !70
    #dbg_value(i64 5, !87, !DIExpression(), !70)
    #dbg_value(i64 29, !88, !DIExpression(), !70)
    #dbg_value(i64 6, !87, !DIExpression(), !70)
    #dbg_value(i64 30, !88, !DIExpression(), !70)
    #dbg_value(i64 7, !87, !DIExpression(), !70)
    #dbg_value(i64 31, !88, !DIExpression(), !70)
  %432 = fcmp ogt <4 x float> %410, zeroinitializer, !dbg !70
  %433 = select <4 x i1> %432, <4 x float> %410, <4 x float> zeroinitializer, !dbg !70
  store <4 x float> %433, ptr %431, align 16, !dbg !70, !tbaa !89
    #dbg_value(i64 8, !87, !DIExpression(), !70)
    #dbg_value(i64 4, !75, !DIExpression(), !70)
  ret void, !dbg !70
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: write)
define internal fastcc void @transpose_compute_(ptr noalias readonly align 64 captures(none) %p_first_weight, ptr noalias writeonly align 64 captures(none) %T_transpose) unnamed_addr #4 !dbg !91 {
entry:
    #dbg_declare(ptr %p_first_weight, !97, !DIExpression(), !98)
    #dbg_value(ptr %p_first_weight, !95, !DIExpression(), !98)
    #dbg_value(ptr %T_transpose, !96, !DIExpression(), !98)
  call void @llvm.assume(i1 true) [ "align"(ptr %p_first_weight, i64 64) ], !dbg !98
    #dbg_declare(ptr %T_transpose, !99, !DIExpression(), !98)
  call void @llvm.assume(i1 true) [ "align"(ptr %T_transpose, i64 64) ], !dbg !98
    #dbg_value(i32 0, !100, !DIExpression(), !98)
    #dbg_value(i64 0, !100, !DIExpression(), !98)
    #dbg_value(i32 0, !101, !DIExpression(), !98)
    #dbg_value(i64 0, !101, !DIExpression(), !98)
  %0 = load float, ptr %p_first_weight, align 64, !dbg !98, !tbaa !102
  store float %0, ptr %T_transpose, align 64, !dbg !98, !tbaa !104
    #dbg_value(i64 1, !101, !DIExpression(), !98)
  %1 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 32, !dbg !98
  %2 = load float, ptr %1, align 32, !dbg !98, !tbaa !102
  %3 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 4, !dbg !98
  store float %2, ptr %3, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 2, !101, !DIExpression(), !98)
  %4 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 64, !dbg !98
  %5 = load float, ptr %4, align 64, !dbg !98, !tbaa !102
  %6 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 8, !dbg !98
  store float %5, ptr %6, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 3, !101, !DIExpression(), !98)
  %7 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 96, !dbg !98
  %8 = load float, ptr %7, align 32, !dbg !98, !tbaa !102
  %9 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 12, !dbg !98
  store float %8, ptr %9, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 4, !101, !DIExpression(), !98)
  %10 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 128, !dbg !98
  %11 = load float, ptr %10, align 64, !dbg !98, !tbaa !102
  %12 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 16, !dbg !98
  store float %11, ptr %12, align 16, !dbg !98, !tbaa !104
    #dbg_value(i64 5, !101, !DIExpression(), !98)
  %13 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 160, !dbg !98
  %14 = load float, ptr %13, align 32, !dbg !98, !tbaa !102
  %15 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 20, !dbg !98
  store float %14, ptr %15, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 6, !101, !DIExpression(), !98)
  %16 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 192, !dbg !98
  %17 = load float, ptr %16, align 64, !dbg !98, !tbaa !102
  %18 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 24, !dbg !98
  store float %17, ptr %18, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 7, !101, !DIExpression(), !98)
  %19 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 224, !dbg !98
  %20 = load float, ptr %19, align 32, !dbg !98, !tbaa !102
  %21 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 28, !dbg !98
  store float %20, ptr %21, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 8, !101, !DIExpression(), !98)
    #dbg_value(i64 1, !100, !DIExpression(), !98)
    #dbg_value(i32 0, !101, !DIExpression(), !98)
    #dbg_value(i64 0, !101, !DIExpression(), !98)
  %22 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 4, !dbg !98
  %23 = load float, ptr %22, align 4, !dbg !98, !tbaa !102
  %24 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 32, !dbg !98
  store float %23, ptr %24, align 32, !dbg !98, !tbaa !104
    #dbg_value(i64 1, !101, !DIExpression(), !98)
  %25 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 36, !dbg !98
  %26 = load float, ptr %25, align 4, !dbg !98, !tbaa !102
  %27 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 36, !dbg !98
  store float %26, ptr %27, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 2, !101, !DIExpression(), !98)
  %28 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 68, !dbg !98
  %29 = load float, ptr %28, align 4, !dbg !98, !tbaa !102
  %30 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 40, !dbg !98
  store float %29, ptr %30, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 3, !101, !DIExpression(), !98)
  %31 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 100, !dbg !98
  %32 = load float, ptr %31, align 4, !dbg !98, !tbaa !102
  %33 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 44, !dbg !98
  store float %32, ptr %33, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 4, !101, !DIExpression(), !98)
  %34 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 132, !dbg !98
  %35 = load float, ptr %34, align 4, !dbg !98, !tbaa !102
  %36 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 48, !dbg !98
  store float %35, ptr %36, align 16, !dbg !98, !tbaa !104
    #dbg_value(i64 5, !101, !DIExpression(), !98)
  %37 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 164, !dbg !98
  %38 = load float, ptr %37, align 4, !dbg !98, !tbaa !102
  %39 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 52, !dbg !98
  store float %38, ptr %39, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 6, !101, !DIExpression(), !98)
  %40 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 196, !dbg !98
  %41 = load float, ptr %40, align 4, !dbg !98, !tbaa !102
  %42 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 56, !dbg !98
  store float %41, ptr %42, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 7, !101, !DIExpression(), !98)
  %43 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 228, !dbg !98
  %44 = load float, ptr %43, align 4, !dbg !98, !tbaa !102
  %45 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 60, !dbg !98
  store float %44, ptr %45, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 8, !101, !DIExpression(), !98)
    #dbg_value(i64 2, !100, !DIExpression(), !98)
    #dbg_value(i32 0, !101, !DIExpression(), !98)
    #dbg_value(i64 0, !101, !DIExpression(), !98)
  %46 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 8, !dbg !98
  %47 = load float, ptr %46, align 8, !dbg !98, !tbaa !102
  %48 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 64, !dbg !98
  store float %47, ptr %48, align 64, !dbg !98, !tbaa !104
    #dbg_value(i64 1, !101, !DIExpression(), !98)
  %49 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 40, !dbg !98
  %50 = load float, ptr %49, align 8, !dbg !98, !tbaa !102
  %51 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 68, !dbg !98
  store float %50, ptr %51, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 2, !101, !DIExpression(), !98)
  %52 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 72, !dbg !98
  %53 = load float, ptr %52, align 8, !dbg !98, !tbaa !102
  %54 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 72, !dbg !98
  store float %53, ptr %54, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 3, !101, !DIExpression(), !98)
  %55 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 104, !dbg !98
  %56 = load float, ptr %55, align 8, !dbg !98, !tbaa !102
  %57 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 76, !dbg !98
  store float %56, ptr %57, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 4, !101, !DIExpression(), !98)
  %58 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 136, !dbg !98
  %59 = load float, ptr %58, align 8, !dbg !98, !tbaa !102
  %60 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 80, !dbg !98
  store float %59, ptr %60, align 16, !dbg !98, !tbaa !104
    #dbg_value(i64 5, !101, !DIExpression(), !98)
  %61 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 168, !dbg !98
  %62 = load float, ptr %61, align 8, !dbg !98, !tbaa !102
  %63 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 84, !dbg !98
  store float %62, ptr %63, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 6, !101, !DIExpression(), !98)
  %64 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 200, !dbg !98
  %65 = load float, ptr %64, align 8, !dbg !98, !tbaa !102
  %66 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 88, !dbg !98
  store float %65, ptr %66, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 7, !101, !DIExpression(), !98)
  %67 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 232, !dbg !98
  %68 = load float, ptr %67, align 8, !dbg !98, !tbaa !102
  %69 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 92, !dbg !98
  store float %68, ptr %69, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 8, !101, !DIExpression(), !98)
    #dbg_value(i64 3, !100, !DIExpression(), !98)
    #dbg_value(i32 0, !101, !DIExpression(), !98)
    #dbg_value(i64 0, !101, !DIExpression(), !98)
  %70 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 12, !dbg !98
  %71 = load float, ptr %70, align 4, !dbg !98, !tbaa !102
  %72 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 96, !dbg !98
  store float %71, ptr %72, align 32, !dbg !98, !tbaa !104
    #dbg_value(i64 1, !101, !DIExpression(), !98)
  %73 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 44, !dbg !98
  %74 = load float, ptr %73, align 4, !dbg !98, !tbaa !102
  %75 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 100, !dbg !98
  store float %74, ptr %75, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 2, !101, !DIExpression(), !98)
  %76 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 76, !dbg !98
  %77 = load float, ptr %76, align 4, !dbg !98, !tbaa !102
  %78 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 104, !dbg !98
  store float %77, ptr %78, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 3, !101, !DIExpression(), !98)
  %79 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 108, !dbg !98
  %80 = load float, ptr %79, align 4, !dbg !98, !tbaa !102
  %81 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 108, !dbg !98
  store float %80, ptr %81, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 4, !101, !DIExpression(), !98)
  %82 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 140, !dbg !98
  %83 = load float, ptr %82, align 4, !dbg !98, !tbaa !102
  %84 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 112, !dbg !98
  store float %83, ptr %84, align 16, !dbg !98, !tbaa !104
    #dbg_value(i64 5, !101, !DIExpression(), !98)
  %85 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 172, !dbg !98
  %86 = load float, ptr %85, align 4, !dbg !98, !tbaa !102
  %87 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 116, !dbg !98
  store float %86, ptr %87, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 6, !101, !DIExpression(), !98)
  %88 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 204, !dbg !98
  %89 = load float, ptr %88, align 4, !dbg !98, !tbaa !102
  %90 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 120, !dbg !98
  store float %89, ptr %90, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 7, !101, !DIExpression(), !98)
  %91 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 236, !dbg !98
  %92 = load float, ptr %91, align 4, !dbg !98, !tbaa !102
  %93 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 124, !dbg !98
  store float %92, ptr %93, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 8, !101, !DIExpression(), !98)
    #dbg_value(i64 4, !100, !DIExpression(), !98)
    #dbg_value(i32 0, !101, !DIExpression(), !98)
    #dbg_value(i64 0, !101, !DIExpression(), !98)
  %94 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 16, !dbg !98
  %95 = load float, ptr %94, align 16, !dbg !98, !tbaa !102
  %96 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 128, !dbg !98
  store float %95, ptr %96, align 64, !dbg !98, !tbaa !104
    #dbg_value(i64 1, !101, !DIExpression(), !98)
  %97 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 48, !dbg !98
  %98 = load float, ptr %97, align 16, !dbg !98, !tbaa !102
  %99 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 132, !dbg !98
  store float %98, ptr %99, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 2, !101, !DIExpression(), !98)
  %100 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 80, !dbg !98
  %101 = load float, ptr %100, align 16, !dbg !98, !tbaa !102
  %102 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 136, !dbg !98
  store float %101, ptr %102, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 3, !101, !DIExpression(), !98)
  %103 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 112, !dbg !98
  %104 = load float, ptr %103, align 16, !dbg !98, !tbaa !102
  %105 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 140, !dbg !98
  store float %104, ptr %105, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 4, !101, !DIExpression(), !98)
  %106 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 144, !dbg !98
  %107 = load float, ptr %106, align 16, !dbg !98, !tbaa !102
  %108 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 144, !dbg !98
  store float %107, ptr %108, align 16, !dbg !98, !tbaa !104
    #dbg_value(i64 5, !101, !DIExpression(), !98)
  %109 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 176, !dbg !98
  %110 = load float, ptr %109, align 16, !dbg !98, !tbaa !102
  %111 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 148, !dbg !98
  store float %110, ptr %111, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 6, !101, !DIExpression(), !98)
  %112 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 208, !dbg !98
  %113 = load float, ptr %112, align 16, !dbg !98, !tbaa !102
  %114 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 152, !dbg !98
  store float %113, ptr %114, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 7, !101, !DIExpression(), !98)
  %115 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 240, !dbg !98
  %116 = load float, ptr %115, align 16, !dbg !98, !tbaa !102
  %117 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 156, !dbg !98
  store float %116, ptr %117, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 8, !101, !DIExpression(), !98)
    #dbg_value(i64 5, !100, !DIExpression(), !98)
    #dbg_value(i32 0, !101, !DIExpression(), !98)
    #dbg_value(i64 0, !101, !DIExpression(), !98)
  %118 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 20, !dbg !98
  %119 = load float, ptr %118, align 4, !dbg !98, !tbaa !102
  %120 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 160, !dbg !98
  store float %119, ptr %120, align 32, !dbg !98, !tbaa !104
    #dbg_value(i64 1, !101, !DIExpression(), !98)
  %121 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 52, !dbg !98
  %122 = load float, ptr %121, align 4, !dbg !98, !tbaa !102
  %123 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 164, !dbg !98
  store float %122, ptr %123, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 2, !101, !DIExpression(), !98)
  %124 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 84, !dbg !98
  %125 = load float, ptr %124, align 4, !dbg !98, !tbaa !102
  %126 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 168, !dbg !98
  store float %125, ptr %126, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 3, !101, !DIExpression(), !98)
  %127 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 116, !dbg !98
  %128 = load float, ptr %127, align 4, !dbg !98, !tbaa !102
  %129 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 172, !dbg !98
  store float %128, ptr %129, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 4, !101, !DIExpression(), !98)
  %130 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 148, !dbg !98
  %131 = load float, ptr %130, align 4, !dbg !98, !tbaa !102
  %132 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 176, !dbg !98
  store float %131, ptr %132, align 16, !dbg !98, !tbaa !104
    #dbg_value(i64 5, !101, !DIExpression(), !98)
  %133 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 180, !dbg !98
  %134 = load float, ptr %133, align 4, !dbg !98, !tbaa !102
  %135 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 180, !dbg !98
  store float %134, ptr %135, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 6, !101, !DIExpression(), !98)
  %136 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 212, !dbg !98
  %137 = load float, ptr %136, align 4, !dbg !98, !tbaa !102
  %138 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 184, !dbg !98
  store float %137, ptr %138, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 7, !101, !DIExpression(), !98)
  %139 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 244, !dbg !98
  %140 = load float, ptr %139, align 4, !dbg !98, !tbaa !102
  %141 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 188, !dbg !98
  store float %140, ptr %141, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 8, !101, !DIExpression(), !98)
    #dbg_value(i64 6, !100, !DIExpression(), !98)
    #dbg_value(i32 0, !101, !DIExpression(), !98)
    #dbg_value(i64 0, !101, !DIExpression(), !98)
  %142 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 24, !dbg !98
  %143 = load float, ptr %142, align 8, !dbg !98, !tbaa !102
  %144 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 192, !dbg !98
  store float %143, ptr %144, align 64, !dbg !98, !tbaa !104
    #dbg_value(i64 1, !101, !DIExpression(), !98)
  %145 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 56, !dbg !98
  %146 = load float, ptr %145, align 8, !dbg !98, !tbaa !102
  %147 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 196, !dbg !98
  store float %146, ptr %147, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 2, !101, !DIExpression(), !98)
  %148 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 88, !dbg !98
  %149 = load float, ptr %148, align 8, !dbg !98, !tbaa !102
  %150 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 200, !dbg !98
  store float %149, ptr %150, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 3, !101, !DIExpression(), !98)
  %151 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 120, !dbg !98
  %152 = load float, ptr %151, align 8, !dbg !98, !tbaa !102
  %153 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 204, !dbg !98
  store float %152, ptr %153, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 4, !101, !DIExpression(), !98)
  %154 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 152, !dbg !98
  %155 = load float, ptr %154, align 8, !dbg !98, !tbaa !102
  %156 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 208, !dbg !98
  store float %155, ptr %156, align 16, !dbg !98, !tbaa !104
    #dbg_value(i64 5, !101, !DIExpression(), !98)
  %157 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 184, !dbg !98
  %158 = load float, ptr %157, align 8, !dbg !98, !tbaa !102
  %159 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 212, !dbg !98
  store float %158, ptr %159, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 6, !101, !DIExpression(), !98)
  %160 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 216, !dbg !98
  %161 = load float, ptr %160, align 8, !dbg !98, !tbaa !102
  %162 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 216, !dbg !98
  store float %161, ptr %162, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 7, !101, !DIExpression(), !98)
  %163 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 248, !dbg !98
  %164 = load float, ptr %163, align 8, !dbg !98, !tbaa !102
  %165 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 220, !dbg !98
  store float %164, ptr %165, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 8, !101, !DIExpression(), !98)
    #dbg_value(i64 7, !100, !DIExpression(), !98)
    #dbg_value(i32 0, !101, !DIExpression(), !98)
    #dbg_value(i64 0, !101, !DIExpression(), !98)
  %166 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 28, !dbg !98
  %167 = load float, ptr %166, align 4, !dbg !98, !tbaa !102
  %168 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 224, !dbg !98
  store float %167, ptr %168, align 32, !dbg !98, !tbaa !104
    #dbg_value(i64 1, !101, !DIExpression(), !98)
  %169 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 60, !dbg !98
  %170 = load float, ptr %169, align 4, !dbg !98, !tbaa !102
  %171 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 228, !dbg !98
  store float %170, ptr %171, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 2, !101, !DIExpression(), !98)
  %172 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 92, !dbg !98
  %173 = load float, ptr %172, align 4, !dbg !98, !tbaa !102
  %174 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 232, !dbg !98
  store float %173, ptr %174, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 3, !101, !DIExpression(), !98)
  %175 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 124, !dbg !98
  %176 = load float, ptr %175, align 4, !dbg !98, !tbaa !102
  %177 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 236, !dbg !98
  store float %176, ptr %177, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 4, !101, !DIExpression(), !98)
  %178 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 156, !dbg !98
  %179 = load float, ptr %178, align 4, !dbg !98, !tbaa !102
  %180 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 240, !dbg !98
  store float %179, ptr %180, align 16, !dbg !98, !tbaa !104
    #dbg_value(i64 5, !101, !DIExpression(), !98)
  %181 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 188, !dbg !98
  %182 = load float, ptr %181, align 4, !dbg !98, !tbaa !102
  %183 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 244, !dbg !98
  store float %182, ptr %183, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 6, !101, !DIExpression(), !98)
  %184 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 220, !dbg !98
  %185 = load float, ptr %184, align 4, !dbg !98, !tbaa !102
  %186 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 248, !dbg !98
  store float %185, ptr %186, align 8, !dbg !98, !tbaa !104
    #dbg_value(i64 7, !101, !DIExpression(), !98)
  %187 = getelementptr inbounds nuw i8, ptr %p_first_weight, i64 252, !dbg !98
  %188 = load float, ptr %187, align 4, !dbg !98, !tbaa !102
  %189 = getelementptr inbounds nuw i8, ptr %T_transpose, i64 252, !dbg !98
  store float %188, ptr %189, align 4, !dbg !98, !tbaa !104
    #dbg_value(i64 8, !101, !DIExpression(), !98)
    #dbg_value(i64 8, !100, !DIExpression(), !98)
  ret void, !dbg !98
}

; Function Attrs: nofree nosync nounwind memory(none)
define weak dso_local half @__truncsfhf2(float %a0) local_unnamed_addr #5 section ".text.tvm.fp16.conv" {
b0:
  %v0 = bitcast float %a0 to i32
  %0 = tail call float @llvm.fabs.f32(float %a0)
  %v1 = bitcast float %0 to i32
  %v2 = add nsw i32 %v1, -947912704
  %v3 = add nsw i32 %v1, -1199570944
  %v4 = icmp ult i32 %v2, %v3
  br i1 %v4, label %b1, label %b5

b1:                                               ; preds = %b0
  %v5 = lshr i32 %v0, 13
  %v7 = add nsw i32 %v5, -114688
  %v8 = and i32 %v0, 8191
  %v9 = icmp samesign ugt i32 %v8, 4096
  br i1 %v9, label %b2, label %b3

b2:                                               ; preds = %b1
  %v10 = add nsw i32 %v5, -114687
  br label %b13

b3:                                               ; preds = %b1
  %v11 = icmp eq i32 %v8, 4096
  br i1 %v11, label %b4, label %b13

b4:                                               ; preds = %b3
  %v13 = and i32 %v5, 1
  %v14 = add nsw i32 %v7, %v13
  br label %b13

b5:                                               ; preds = %b0
  %v15 = icmp samesign ugt i32 %v1, 2139095040
  br i1 %v15, label %b6, label %b7

b6:                                               ; preds = %b5
  %v16 = lshr i32 %v0, 13
  %v17 = and i32 %v16, 511
  %v18 = or disjoint i32 %v17, 32256
  br label %b13

b7:                                               ; preds = %b5
  %v19 = icmp samesign ugt i32 %v1, 1199570943
  br i1 %v19, label %b13, label %b8

b8:                                               ; preds = %b7
  %v20 = icmp samesign ult i32 %v1, 754974720
  br i1 %v20, label %b13, label %b9

b9:                                               ; preds = %b8
  %v21 = lshr i32 %v1, 23
  %v22 = sub nsw i32 113, %v21
  %v23 = and i32 %v0, 8388607
  %v24 = or disjoint i32 %v23, 8388608
  %v25 = add nsw i32 %v21, -81
  %v26 = shl i32 %v24, %v25
  %v27 = icmp ne i32 %v26, 0
  %v28 = lshr i32 %v24, %v22
  %v29 = zext i1 %v27 to i32
  %v30 = lshr i32 %v28, 13
  %v31 = and i32 %v28, 8191
  %v32 = or i32 %v31, %v29
  %v33 = icmp samesign ugt i32 %v32, 4096
  br i1 %v33, label %b10, label %b11

b10:                                              ; preds = %b9
  %v34 = add nuw nsw i32 %v30, 1
  br label %b13

b11:                                              ; preds = %b9
  %v35 = icmp eq i32 %v32, 4096
  br i1 %v35, label %b12, label %b13

b12:                                              ; preds = %b11
  %v36 = and i32 %v30, 1
  %v37 = add nuw nsw i32 %v36, %v30
  br label %b13

b13:                                              ; preds = %b12, %b11, %b10, %b8, %b7, %b6, %b4, %b3, %b2
  %v38 = phi i32 [ %v18, %b6 ], [ %v10, %b2 ], [ %v14, %b4 ], [ %v7, %b3 ], [ 31744, %b7 ], [ 0, %b8 ], [ %v34, %b10 ], [ %v37, %b12 ], [ %v30, %b11 ]
  %v39 = lshr i32 %v0, 16
  %v40 = and i32 %v39, 32768
  %v41 = or i32 %v38, %v40
  %vlast = trunc i32 %v41 to i16
  %vres = bitcast i16 %vlast to half
  ret half %vres
}

; Function Attrs: nofree nosync nounwind memory(none)
define weak dso_local float @__extendhfsf2(half %a0) local_unnamed_addr #5 section ".text.tvm.fp16.conv" {
b0:
  %0 = tail call half @llvm.fabs.f16(half %a0)
  %v1 = bitcast half %0 to i16
  %v2 = zext nneg i16 %v1 to i32
  %v3 = add nsw i16 %v1, -1024
  %v4 = icmp ult i16 %v3, 30720
  br i1 %v4, label %b1, label %b2

b1:                                               ; preds = %b0
  %v5 = shl nuw nsw i32 %v2, 13
  %v6 = add nuw nsw i32 %v5, 939524096
  br label %b6

b2:                                               ; preds = %b0
  %v7 = icmp samesign ugt i16 %v1, 31743
  br i1 %v7, label %b3, label %b4

b3:                                               ; preds = %b2
  %v8 = shl nuw nsw i32 %v2, 13
  %v9 = or i32 %v8, 2139095040
  br label %b6

b4:                                               ; preds = %b2
  %v10 = icmp eq i16 %v1, 0
  br i1 %v10, label %b6, label %b5

b5:                                               ; preds = %b4
  %v11 = icmp samesign ult i16 %v1, 256
  %v12 = lshr i32 %v2, 8
  %v13 = select i1 %v11, i32 %v2, i32 %v12
  %v14 = select i1 %v11, i32 32, i32 24
  %v15 = icmp samesign ult i32 %v13, 16
  %v16 = lshr i32 %v13, 4
  %v17 = add nsw i32 %v14, -4
  %v18 = select i1 %v15, i32 %v13, i32 %v16
  %v19 = select i1 %v15, i32 %v14, i32 %v17
  %v20 = icmp samesign ult i32 %v18, 4
  %v21 = lshr i32 %v18, 2
  %v22 = add nsw i32 %v19, -2
  %v23 = select i1 %v20, i32 %v18, i32 %v21
  %v24 = select i1 %v20, i32 %v19, i32 %v22
  %v25 = icmp samesign ult i32 %v23, 2
  %v26 = sub nsw i32 0, %v23
  %v27 = select i1 %v25, i32 %v26, i32 -2
  %v28 = add nsw i32 %v27, %v24
  %v29 = add nsw i32 %v28, -8
  %v30 = shl i32 %v2, %v29
  %v31 = xor i32 %v30, 8388608
  %v32 = shl i32 %v28, 23
  %v33 = sub i32 1124073472, %v32
  %v34 = or i32 %v31, %v33
  br label %b6

b6:                                               ; preds = %b5, %b4, %b3, %b1
  %v35 = phi i32 [ %v6, %b1 ], [ %v9, %b3 ], [ %v34, %b5 ], [ 0, %b4 ]
  %vinp = bitcast half %a0 to i16
  %v36 = and i16 %vinp, -32768
  %v37 = zext i16 %v36 to i32
  %v38 = shl nuw i32 %v37, 16
  %v39 = or i32 %v35, %v38
  %v40 = bitcast i32 %v39 to float
  ret float %v40
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fabs.f32(float) #6

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare half @llvm.fabs.f16(half) #6

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #7

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <16 x float> @llvm.fmuladd.v16f32(<16 x float>, <16 x float>, <16 x float>) #6

attributes #0 = { "target-cpu"="generic" }
attributes #1 = { noinline }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: write) "target-cpu"="generic" }
attributes #4 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: write) "target-cpu"="generic" }
attributes #5 = { nofree nosync nounwind memory(none) "target-cpu"="generic" "target-features" }
attributes #6 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nocallback nofree nounwind willreturn memory(argmem: write) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, producer: "TVM", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!1 = !DIFile(filename: "IRModule.CodeGenLLVM", directory: ".")
!2 = !{i32 2, !"tvm_target", !"{\22kind\22:\22llvm\22,\22mtriple\22:\22x86_64-conda-linux-gnu\22}"}
!3 = !{i32 4, !"Debug Info Version", i32 3}
!4 = !{i32 4, !"Dwarf Version", i32 4}
!5 = distinct !DISubprogram(name: "__tvm_ffi_fused_matmul_add_relu", scope: !1, file: !1, type: !6, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !10)
!6 = !DISubroutineType(types: !7)
!7 = !{!8, !9, !9, !8, !9}
!8 = !DIBasicType(name: "int32", size: 32, encoding: DW_ATE_signed)
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null)
!10 = !{!11, !12, !13, !14}
!11 = !DILocalVariable(name: "self_handle", arg: 1, scope: !5, file: !1, type: !9)
!12 = !DILocalVariable(name: "args", arg: 2, scope: !5, file: !1, type: !9)
!13 = !DILocalVariable(name: "num_args", arg: 3, scope: !5, file: !1, type: !8)
!14 = !DILocalVariable(name: "result", arg: 4, scope: !5, file: !1, type: !9)
!15 = !DILocation(line: 0, scope: !5)
!16 = !{!"branch_weights", i32 1048576, i32 1}
!17 = !{!"branch_weights", i32 1, i32 1048576}
!18 = !DILocalVariable(name: "x.type_index", scope: !5, file: !1, type: !8)
!19 = !{!"branch_weights", i32 1, i32 349525, i32 349525, i32 349525}
!20 = !DILocalVariable(name: "x.handle", scope: !5, file: !1, type: !9)
!21 = !DILocalVariable(name: "lv.type_index", scope: !5, file: !1, type: !8)
!22 = !DILocalVariable(name: "lv.handle", scope: !5, file: !1, type: !9)
!23 = !DILocalVariable(name: "p_first_bias.type_index", scope: !5, file: !1, type: !8)
!24 = !DILocalVariable(name: "p_first_bias.handle", scope: !5, file: !1, type: !9)
!25 = !DILocalVariable(name: "compute_intermediate.type_index", scope: !5, file: !1, type: !8)
!26 = !DILocalVariable(name: "compute_intermediate.handle", scope: !5, file: !1, type: !9)
!27 = !DILocalVariable(name: "fused_matmul_add_relu.x_shape", scope: !5, file: !1, type: !28)
!28 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29)
!29 = !DIBasicType(name: "int64", size: 64, encoding: DW_ATE_signed)
!30 = !DILocalVariable(name: "fused_matmul_add_relu.x_strides", scope: !5, file: !1, type: !28)
!31 = !DILocalVariable(name: "dev_id", scope: !5, file: !1, type: !8)
!32 = !DILocalVariable(name: "fused_matmul_add_relu.lv_shape", scope: !5, file: !1, type: !28)
!33 = !DILocalVariable(name: "fused_matmul_add_relu.lv_strides", scope: !5, file: !1, type: !28)
!34 = !DILocalVariable(name: "fused_matmul_add_relu.p_first_bias_shape", scope: !5, file: !1, type: !28)
!35 = !DILocalVariable(name: "fused_matmul_add_relu.p_first_bias_strides", scope: !5, file: !1, type: !28)
!36 = !DILocalVariable(name: "fused_matmul_add_relu.compute_intermediate_shape", scope: !5, file: !1, type: !28)
!37 = !DILocalVariable(name: "fused_matmul_add_relu.compute_intermediate_strides", scope: !5, file: !1, type: !28)
!38 = !DILocalVariable(name: "x", scope: !5, file: !1, type: !39)
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !40)
!40 = !DIBasicType(name: "float32", size: 32, encoding: DW_ATE_float)
!41 = !DILocalVariable(name: "lv", scope: !5, file: !1, type: !39)
!42 = !DILocalVariable(name: "p_first_bias", scope: !5, file: !1, type: !39)
!43 = !DILocalVariable(name: "compute_intermediate", scope: !5, file: !1, type: !39)
!44 = distinct !DISubprogram(name: "__tvm_ffi_transpose", scope: !1, file: !1, type: !6, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !45)
!45 = !{!46, !47, !48, !49}
!46 = !DILocalVariable(name: "self_handle", arg: 1, scope: !44, file: !1, type: !9)
!47 = !DILocalVariable(name: "args", arg: 2, scope: !44, file: !1, type: !9)
!48 = !DILocalVariable(name: "num_args", arg: 3, scope: !44, file: !1, type: !8)
!49 = !DILocalVariable(name: "result", arg: 4, scope: !44, file: !1, type: !9)
!50 = !DILocation(line: 0, scope: !44)
!51 = !DILocalVariable(name: "p_first_weight.type_index", scope: !44, file: !1, type: !8)
!52 = !DILocalVariable(name: "p_first_weight.handle", scope: !44, file: !1, type: !9)
!53 = !DILocalVariable(name: "T_transpose.type_index", scope: !44, file: !1, type: !8)
!54 = !DILocalVariable(name: "T_transpose.handle", scope: !44, file: !1, type: !9)
!55 = !DILocalVariable(name: "transpose.p_first_weight_shape", scope: !44, file: !1, type: !28)
!56 = !DILocalVariable(name: "transpose.p_first_weight_strides", scope: !44, file: !1, type: !28)
!57 = !DILocalVariable(name: "dev_id", scope: !44, file: !1, type: !8)
!58 = !DILocalVariable(name: "transpose.T_transpose_shape", scope: !44, file: !1, type: !28)
!59 = !DILocalVariable(name: "transpose.T_transpose_strides", scope: !44, file: !1, type: !28)
!60 = !DILocalVariable(name: "p_first_weight", scope: !44, file: !1, type: !39)
!61 = !DILocalVariable(name: "T_transpose", scope: !44, file: !1, type: !39)
!62 = distinct !DISubprogram(name: "fused_matmul_add_relu_compute_", scope: !1, file: !1, type: !63, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !65)
!63 = !DISubroutineType(cc: DW_CC_nocall, types: !64)
!64 = !{!8, !39, !39, !39, !39}
!65 = !{!66, !67, !68, !69}
!66 = !DILocalVariable(name: "x", arg: 1, scope: !62, file: !1, type: !39)
!67 = !DILocalVariable(name: "lv", arg: 2, scope: !62, file: !1, type: !39)
!68 = !DILocalVariable(name: "p_first_bias", arg: 3, scope: !62, file: !1, type: !39)
!69 = !DILocalVariable(name: "compute_intermediate", arg: 4, scope: !62, file: !1, type: !39)
!70 = !DILocation(line: 0, scope: !62)
!71 = !DILocalVariable(name: "x", scope: !62, file: !1, type: !39)
!72 = !DILocalVariable(name: "lv", scope: !62, file: !1, type: !39)
!73 = !DILocalVariable(name: "p_first_bias", scope: !62, file: !1, type: !39)
!74 = !DILocalVariable(name: "compute_intermediate", scope: !62, file: !1, type: !39)
!75 = !DILocalVariable(name: "i0", scope: !62, file: !1, type: !8)
!76 = !{!77, !77, i64 0}
!77 = !{!"0x55cde05e55b0", !78, i64 0}
!78 = !{!"tvm-tbaa"}
!79 = !{!80, !80, i64 0}
!80 = !{!"0x55cde05fb410", !78, i64 0}
!81 = !DILocalVariable(name: "matmul_intermediate", scope: !62, file: !1, type: !39)
!82 = !DILocalVariable(name: "ax0", scope: !62, file: !1, type: !8)
!83 = !DILocalVariable(name: "ax1", scope: !62, file: !1, type: !8)
!84 = !DILocalVariable(name: "cse_v3", scope: !62, file: !1, type: !8)
!85 = !{!86, !86, i64 0}
!86 = !{!"0x55cde05fb510", !78, i64 0}
!87 = !DILocalVariable(name: "i1", scope: !62, file: !1, type: !8)
!88 = !DILocalVariable(name: "cse_v4", scope: !62, file: !1, type: !8)
!89 = !{!90, !90, i64 0}
!90 = !{!"0x55cde05fb490", !78, i64 0}
!91 = distinct !DISubprogram(name: "transpose_compute_", scope: !1, file: !1, type: !92, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !94)
!92 = !DISubroutineType(cc: DW_CC_nocall, types: !93)
!93 = !{!8, !39, !39}
!94 = !{!95, !96}
!95 = !DILocalVariable(name: "p_first_weight", arg: 1, scope: !91, file: !1, type: !39)
!96 = !DILocalVariable(name: "T_transpose", arg: 2, scope: !91, file: !1, type: !39)
!97 = !DILocalVariable(name: "p_first_weight", scope: !91, file: !1, type: !39)
!98 = !DILocation(line: 0, scope: !91)
!99 = !DILocalVariable(name: "T_transpose", scope: !91, file: !1, type: !39)
!100 = !DILocalVariable(name: "ax0", scope: !91, file: !1, type: !8)
!101 = !DILocalVariable(name: "ax1", scope: !91, file: !1, type: !8)
!102 = !{!103, !103, i64 0}
!103 = !{!"0x55cde061b5d0", !78, i64 0}
!104 = !{!105, !105, i64 0}
!105 = !{!"0x55cde0619800", !78, i64 0}
