; ModuleID = '__compute_module___compute_module_wrapped_subtract.4'
source_filename = "__compute_module___compute_module_wrapped_subtract.4"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none)
define noalias noundef ptr @wrapped_subtract.4(ptr nofree readonly captures(none) %0) local_unnamed_addr #0 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load ptr, ptr %2, align 8
  %4 = load i64, ptr %3, align 4, !invariant.load !3
  %5 = icmp slt i64 %4, 1
  br i1 %5, label %.lr.ph, label %15

.lr.ph:                                           ; preds = %1
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 24
  %7 = load ptr, ptr %6, align 8, !invariant.load !3
  %8 = getelementptr inbounds nuw i8, ptr %7, i64 32
  %9 = load ptr, ptr %8, align 8, !invariant.load !3
  %10 = getelementptr inbounds nuw i8, ptr %7, i64 16
  %11 = load ptr, ptr %10, align 8, !invariant.load !3
  %12 = load ptr, ptr %7, align 8, !invariant.load !3
  %.sroa.04.0.copyload = load <8 x float>, ptr %12, align 1
  %.sroa.45.0..sroa_idx = getelementptr inbounds nuw i8, ptr %12, i64 32
  %.sroa.45.0.copyload = load <2 x float>, ptr %.sroa.45.0..sroa_idx, align 1
  %.sroa.02.0.copyload = load <8 x float>, ptr %11, align 1
  %.sroa.43.0..sroa_idx = getelementptr inbounds nuw i8, ptr %11, i64 32
  %.sroa.43.0.copyload = load <2 x float>, ptr %.sroa.43.0..sroa_idx, align 1
  %13 = fsub <8 x float> %.sroa.04.0.copyload, %.sroa.02.0.copyload
  %14 = fsub <2 x float> %.sroa.45.0.copyload, %.sroa.43.0.copyload
  store <8 x float> %13, ptr %9, align 1
  %.sroa.4.0..sroa_idx = getelementptr inbounds nuw i8, ptr %9, i64 32
  store <2 x float> %14, ptr %.sroa.4.0..sroa_idx, align 1
  br label %15

15:                                               ; preds = %.lr.ph, %1
  ret ptr null
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none) }

!llvm.module.flags = !{!0, !1}
!xla_cpu_memory_region_name = !{!2}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"xla_dylib_index", i64 8}
!2 = !{!"xla_cpu_emitter__tiled_emitter__hlo_opcode__fusion"}
!3 = !{}
