; ModuleID = '__compute_module___compute_module_wrapped_subtract'
source_filename = "__compute_module___compute_module_wrapped_subtract"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%XLA_CPU_KernelCallFrame = type { ptr, ptr, i64, ptr }
%XLA_CPU_KernelArg = type { ptr, i64 }
%kernel_dim3 = type { i64, i64, i64 }

define ptr @wrapped_subtract(ptr %0) {
  %2 = getelementptr inbounds %XLA_CPU_KernelCallFrame, ptr %0, i32 0, i32 3
  %3 = load ptr, ptr %2, align 8, !invariant.load !3
  %4 = getelementptr inbounds %XLA_CPU_KernelArg, ptr %3, i32 0, i32 0
  %5 = load ptr, ptr %4, align 8, !invariant.load !3
  %6 = getelementptr inbounds %XLA_CPU_KernelArg, ptr %3, i32 1, i32 0
  %7 = load ptr, ptr %6, align 8, !invariant.load !3
  %8 = getelementptr inbounds %XLA_CPU_KernelArg, ptr %3, i32 2, i32 0
  %9 = load ptr, ptr %8, align 8, !invariant.load !3
  %10 = getelementptr inbounds %XLA_CPU_KernelCallFrame, ptr %0, i32 0, i32 1
  %11 = load ptr, ptr %10, align 8
  %12 = getelementptr inbounds %kernel_dim3, ptr %11, i32 0, i32 0
  %13 = load i64, ptr %12, align 4, !invariant.load !3
  %14 = call i64 @llvm.smax.i64(i64 %13, i64 0)
  %15 = mul nuw nsw i64 %14, 4
  %16 = call i64 @llvm.smin.i64(i64 %15, i64 4)
  br label %17

17:                                               ; preds = %20, %1
  %18 = phi i64 [ %21, %20 ], [ %16, %1 ]
  %19 = icmp slt i64 %18, 4
  br i1 %19, label %20, label %22

20:                                               ; preds = %17
  call void @wrapped_subtract_impl(ptr %5, ptr %5, i64 0, i64 4, i64 16, i64 16, i64 1, ptr %7, ptr %7, i64 0, i64 4, i64 16, i64 16, i64 1, ptr %9, ptr %9, i64 0, i64 4, i64 16, i64 16, i64 1, i64 %18)
  %21 = add i64 %18, 1
  br label %17

22:                                               ; preds = %17
  ret ptr null
}

; Function Attrs: alwaysinline
define internal void @wrapped_subtract_impl(ptr %0, ptr %1, i64 %2, i64 %3, i64 %4, i64 %5, i64 %6, ptr %7, ptr %8, i64 %9, i64 %10, i64 %11, i64 %12, i64 %13, ptr %14, ptr %15, i64 %16, i64 %17, i64 %18, i64 %19, i64 %20, i64 %21) #0 {
  %23 = sub i64 4, %21
  %24 = call i64 @llvm.smin.i64(i64 %23, i64 1)
  %25 = icmp eq i64 %24, 1
  %26 = alloca float, i64 16, align 4
  %27 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } poison, ptr %26, 0
  %28 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %27, ptr %26, 1
  %29 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %28, i64 0, 2
  %30 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %29, i64 1, 3, 0
  %31 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %30, i64 16, 3, 1
  %32 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %31, i64 16, 4, 0
  %33 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %32, i64 1, 4, 1
  %34 = alloca float, i64 16, align 4
  %35 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } poison, ptr %34, 0
  %36 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %35, ptr %34, 1
  %37 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %36, i64 0, 2
  %38 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %37, i64 1, 3, 0
  %39 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %38, i64 16, 3, 1
  %40 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %39, i64 16, 4, 0
  %41 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %40, i64 1, 4, 1
  %42 = select i1 %25, { ptr, ptr, i64, [2 x i64], [2 x i64] } %33, { ptr, ptr, i64, [2 x i64], [2 x i64] } %41
  br i1 %25, label %43, label %46

43:                                               ; preds = %22
  %44 = mul nsw i64 %21, 16
  %45 = getelementptr float, ptr %1, i64 %44
  call void @llvm.memcpy.p0.p0.i64(ptr %26, ptr %45, i64 64, i1 false)
  br label %66

46:                                               ; preds = %22
  %47 = mul nsw i64 %21, 16
  br label %48

48:                                               ; preds = %63, %46
  %49 = phi i64 [ %64, %63 ], [ 0, %46 ]
  %50 = icmp slt i64 %49, %24
  br i1 %50, label %51, label %65

51:                                               ; preds = %48
  br label %52

52:                                               ; preds = %55, %51
  %53 = phi i64 [ %62, %55 ], [ 0, %51 ]
  %54 = icmp slt i64 %53, 16
  br i1 %54, label %55, label %63

55:                                               ; preds = %52
  %56 = getelementptr float, ptr %1, i64 %47
  %57 = mul nuw nsw i64 %49, 16
  %58 = add nuw nsw i64 %57, %53
  %59 = getelementptr inbounds nuw float, ptr %56, i64 %58
  %60 = load float, ptr %59, align 4
  %61 = getelementptr inbounds nuw float, ptr %34, i64 %58
  store float %60, ptr %61, align 4
  %62 = add i64 %53, 1
  br label %52

63:                                               ; preds = %52
  %64 = add i64 %49, 1
  br label %48

65:                                               ; preds = %48
  br label %66

66:                                               ; preds = %43, %65
  %67 = alloca float, i64 16, align 4
  %68 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } poison, ptr %67, 0
  %69 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %68, ptr %67, 1
  %70 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %69, i64 0, 2
  %71 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %70, i64 1, 3, 0
  %72 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %71, i64 16, 3, 1
  %73 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %72, i64 16, 4, 0
  %74 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %73, i64 1, 4, 1
  %75 = alloca float, i64 16, align 4
  %76 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } poison, ptr %75, 0
  %77 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %76, ptr %75, 1
  %78 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %77, i64 0, 2
  %79 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %78, i64 1, 3, 0
  %80 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %79, i64 16, 3, 1
  %81 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %80, i64 16, 4, 0
  %82 = insertvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %81, i64 1, 4, 1
  %83 = select i1 %25, { ptr, ptr, i64, [2 x i64], [2 x i64] } %74, { ptr, ptr, i64, [2 x i64], [2 x i64] } %82
  br i1 %25, label %84, label %87

84:                                               ; preds = %66
  %85 = mul nsw i64 %21, 16
  %86 = getelementptr float, ptr %8, i64 %85
  call void @llvm.memcpy.p0.p0.i64(ptr %67, ptr %86, i64 64, i1 false)
  br label %107

87:                                               ; preds = %66
  %88 = mul nsw i64 %21, 16
  br label %89

89:                                               ; preds = %104, %87
  %90 = phi i64 [ %105, %104 ], [ 0, %87 ]
  %91 = icmp slt i64 %90, %24
  br i1 %91, label %92, label %106

92:                                               ; preds = %89
  br label %93

93:                                               ; preds = %96, %92
  %94 = phi i64 [ %103, %96 ], [ 0, %92 ]
  %95 = icmp slt i64 %94, 16
  br i1 %95, label %96, label %104

96:                                               ; preds = %93
  %97 = getelementptr float, ptr %8, i64 %88
  %98 = mul nuw nsw i64 %90, 16
  %99 = add nuw nsw i64 %98, %94
  %100 = getelementptr inbounds nuw float, ptr %97, i64 %99
  %101 = load float, ptr %100, align 4
  %102 = getelementptr inbounds nuw float, ptr %75, i64 %99
  store float %101, ptr %102, align 4
  %103 = add i64 %94, 1
  br label %93

104:                                              ; preds = %93
  %105 = add i64 %90, 1
  br label %89

106:                                              ; preds = %89
  br label %107

107:                                              ; preds = %84, %106
  %108 = alloca float, i64 16, align 64
  %109 = extractvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %42, 1
  %110 = extractvalue { ptr, ptr, i64, [2 x i64], [2 x i64] } %83, 1
  br label %111

111:                                              ; preds = %114, %107
  %112 = phi i64 [ %122, %114 ], [ 0, %107 ]
  %113 = icmp slt i64 %112, 16
  br i1 %113, label %114, label %123

114:                                              ; preds = %111
  %115 = add i64 0, %112
  %116 = getelementptr float, ptr %109, i64 %115
  %117 = load <8 x float>, ptr %116, align 4
  %118 = getelementptr float, ptr %110, i64 %115
  %119 = load <8 x float>, ptr %118, align 4
  %120 = fsub <8 x float> %117, %119
  %121 = getelementptr float, ptr %108, i64 %115
  store <8 x float> %120, ptr %121, align 4
  %122 = add i64 %112, 8
  br label %111

123:                                              ; preds = %111
  br i1 %25, label %124, label %127

124:                                              ; preds = %123
  %125 = mul nsw i64 %21, 16
  %126 = getelementptr float, ptr %15, i64 %125
  call void @llvm.memcpy.p0.p0.i64(ptr %126, ptr %108, i64 64, i1 false)
  br label %147

127:                                              ; preds = %123
  %128 = mul nsw i64 %21, 16
  br label %129

129:                                              ; preds = %144, %127
  %130 = phi i64 [ %145, %144 ], [ 0, %127 ]
  %131 = icmp slt i64 %130, %24
  br i1 %131, label %132, label %146

132:                                              ; preds = %129
  br label %133

133:                                              ; preds = %136, %132
  %134 = phi i64 [ %143, %136 ], [ 0, %132 ]
  %135 = icmp slt i64 %134, 16
  br i1 %135, label %136, label %144

136:                                              ; preds = %133
  %137 = mul nuw nsw i64 %130, 16
  %138 = add nuw nsw i64 %137, %134
  %139 = getelementptr inbounds nuw float, ptr %108, i64 %138
  %140 = load float, ptr %139, align 4
  %141 = getelementptr float, ptr %15, i64 %128
  %142 = getelementptr inbounds nuw float, ptr %141, i64 %138
  store float %140, ptr %142, align 4
  %143 = add i64 %134, 1
  br label %133

144:                                              ; preds = %133
  %145 = add i64 %130, 1
  br label %129

146:                                              ; preds = %129
  br label %147

147:                                              ; preds = %124, %146
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smax.i64(i64, i64) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smin.i64(i64, i64) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

attributes #0 = { alwaysinline }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

!llvm.module.flags = !{!0, !1}
!xla_cpu_memory_region_name = !{!2}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"xla_dylib_index", i64 6}
!2 = !{!"xla_cpu_emitter__tiled_emitter__hlo_opcode__fusion"}
!3 = !{}
