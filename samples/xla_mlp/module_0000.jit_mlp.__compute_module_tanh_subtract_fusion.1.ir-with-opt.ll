; ModuleID = '__compute_module___compute_module_tanh_subtract_fusion.1'
source_filename = "__compute_module___compute_module_tanh_subtract_fusion.1"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define noalias noundef ptr @tanh_subtract_fusion.1(ptr nofree readonly captures(none) %0) local_unnamed_addr {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %3 = load ptr, ptr %2, align 8
  %4 = load i64, ptr %3, align 4, !invariant.load !8
  %.not.not = icmp slt i64 %4, 1
  br i1 %.not.not, label %.lr.ph, label %._crit_edge

.lr.ph:                                           ; preds = %1
  %5 = getelementptr inbounds nuw i8, ptr %0, i64 24
  %6 = load ptr, ptr %5, align 8, !invariant.load !8
  %7 = getelementptr inbounds nuw i8, ptr %6, i64 32
  %8 = load ptr, ptr %7, align 8, !invariant.load !8
  %9 = getelementptr inbounds nuw i8, ptr %6, i64 16
  %10 = load ptr, ptr %9, align 8, !invariant.load !8
  %11 = load ptr, ptr %6, align 8, !invariant.load !8
  %savedstack = tail call ptr @llvm.stacksave.p0()
  %.sroa.0.0.copyload = load <8 x float>, ptr %11, align 1
  %.sroa.4.0..sroa_idx = getelementptr inbounds nuw i8, ptr %11, i64 32
  %.sroa.4.0.copyload = load <8 x float>, ptr %.sroa.4.0..sroa_idx, align 1
  %12 = alloca [16 x float], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(64) %12, ptr noundef nonnull align 1 dereferenceable(64) %10, i64 64, i1 false)
  %13 = alloca [16 x float], align 64
  %14 = load <8 x float>, ptr %12, align 4
  %15 = call <8 x float> @llvm.fabs.v8f32(<8 x float> %14)
  %16 = fcmp olt <8 x float> %15, splat (float 4.000000e-04)
  %.inv = fcmp olt <8 x float> %14, splat (float f0xC0FFF644)
  %17 = select <8 x i1> %.inv, <8 x float> splat (float f0xC0FFF644), <8 x float> %14
  %.inv10 = fcmp ogt <8 x float> %17, splat (float f0x40FFF644)
  %18 = select <8 x i1> %.inv10, <8 x float> splat (float f0x40FFF644), <8 x float> %17
  %19 = fmul <8 x float> %18, %18
  %20 = fmul <8 x float> %19, splat (float f0xA59F25C0)
  %21 = fadd <8 x float> %20, splat (float f0x2A61337E)
  %22 = fmul <8 x float> %19, %21
  %23 = fadd <8 x float> %22, splat (float f0xAEBD37FF)
  %24 = fmul <8 x float> %19, %23
  %25 = fadd <8 x float> %24, splat (float f0x335C0041)
  %26 = fmul <8 x float> %19, %25
  %27 = fadd <8 x float> %26, splat (float f0x3779434A)
  %28 = fmul <8 x float> %19, %27
  %29 = fadd <8 x float> %28, splat (float f0x3A270DED)
  %30 = fmul <8 x float> %19, %29
  %31 = fadd <8 x float> %30, splat (float f0x3BA059DC)
  %32 = fmul <8 x float> %18, %31
  %33 = fmul <8 x float> %19, splat (float f0x35A0D3D8)
  %34 = fadd <8 x float> %33, splat (float f0x38F895D6)
  %35 = fmul <8 x float> %19, %34
  %36 = fadd <8 x float> %35, splat (float f0x3B14AA05)
  %37 = fmul <8 x float> %19, %36
  %38 = fadd <8 x float> %37, splat (float f0x3BA059DD)
  %39 = fdiv <8 x float> %32, %38
  %40 = select <8 x i1> %16, <8 x float> %14, <8 x float> %39
  %41 = fcmp oge <8 x float> %15, splat (float 2.000000e+01)
  %42 = call <8 x float> @llvm.copysign.v8f32(<8 x float> splat (float 1.000000e+00), <8 x float> %14)
  %43 = select <8 x i1> %41, <8 x float> %42, <8 x float> %40
  %44 = fsub <8 x float> %.sroa.0.0.copyload, %43
  store <8 x float> %44, ptr %13, align 64
  %45 = getelementptr inbounds nuw i8, ptr %12, i64 32
  %46 = load <8 x float>, ptr %45, align 4
  %47 = call <8 x float> @llvm.fabs.v8f32(<8 x float> %46)
  %48 = fcmp olt <8 x float> %47, splat (float 4.000000e-04)
  %.inv11 = fcmp olt <8 x float> %46, splat (float f0xC0FFF644)
  %49 = select <8 x i1> %.inv11, <8 x float> splat (float f0xC0FFF644), <8 x float> %46
  %.inv12 = fcmp ogt <8 x float> %49, splat (float f0x40FFF644)
  %50 = select <8 x i1> %.inv12, <8 x float> splat (float f0x40FFF644), <8 x float> %49
  %51 = fmul <8 x float> %50, %50
  %52 = fmul <8 x float> %51, splat (float f0xA59F25C0)
  %53 = fadd <8 x float> %52, splat (float f0x2A61337E)
  %54 = fmul <8 x float> %51, %53
  %55 = fadd <8 x float> %54, splat (float f0xAEBD37FF)
  %56 = fmul <8 x float> %51, %55
  %57 = fadd <8 x float> %56, splat (float f0x335C0041)
  %58 = fmul <8 x float> %51, %57
  %59 = fadd <8 x float> %58, splat (float f0x3779434A)
  %60 = fmul <8 x float> %51, %59
  %61 = fadd <8 x float> %60, splat (float f0x3A270DED)
  %62 = fmul <8 x float> %51, %61
  %63 = fadd <8 x float> %62, splat (float f0x3BA059DC)
  %64 = fmul <8 x float> %50, %63
  %65 = fmul <8 x float> %51, splat (float f0x35A0D3D8)
  %66 = fadd <8 x float> %65, splat (float f0x38F895D6)
  %67 = fmul <8 x float> %51, %66
  %68 = fadd <8 x float> %67, splat (float f0x3B14AA05)
  %69 = fmul <8 x float> %51, %68
  %70 = fadd <8 x float> %69, splat (float f0x3BA059DD)
  %71 = fdiv <8 x float> %64, %70
  %72 = select <8 x i1> %48, <8 x float> %46, <8 x float> %71
  %73 = fcmp oge <8 x float> %47, splat (float 2.000000e+01)
  %74 = call <8 x float> @llvm.copysign.v8f32(<8 x float> splat (float 1.000000e+00), <8 x float> %46)
  %75 = select <8 x i1> %73, <8 x float> %74, <8 x float> %72
  %76 = fsub <8 x float> %.sroa.4.0.copyload, %75
  %77 = getelementptr inbounds nuw i8, ptr %13, i64 32
  store <8 x float> %76, ptr %77, align 32
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(64) %8, ptr noundef nonnull align 64 dereferenceable(64) %13, i64 64, i1 false)
  call void @llvm.stackrestore.p0(ptr %savedstack)
  %savedstack.1 = tail call ptr @llvm.stacksave.p0()
  %78 = getelementptr i8, ptr %11, i64 64
  %.sroa.0.0.copyload.1 = load <8 x float>, ptr %78, align 1
  %.sroa.4.0..sroa_idx.1 = getelementptr i8, ptr %11, i64 96
  %.sroa.4.0.copyload.1 = load <8 x float>, ptr %.sroa.4.0..sroa_idx.1, align 1
  %79 = alloca [16 x float], align 4
  %80 = getelementptr i8, ptr %10, i64 64
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(64) %79, ptr noundef nonnull align 1 dereferenceable(64) %80, i64 64, i1 false)
  %81 = alloca [16 x float], align 64
  %82 = load <8 x float>, ptr %79, align 4
  %83 = call <8 x float> @llvm.fabs.v8f32(<8 x float> %82)
  %84 = fcmp olt <8 x float> %83, splat (float 4.000000e-04)
  %.inv13 = fcmp olt <8 x float> %82, splat (float f0xC0FFF644)
  %85 = select <8 x i1> %.inv13, <8 x float> splat (float f0xC0FFF644), <8 x float> %82
  %.inv14 = fcmp ogt <8 x float> %85, splat (float f0x40FFF644)
  %86 = select <8 x i1> %.inv14, <8 x float> splat (float f0x40FFF644), <8 x float> %85
  %87 = fmul <8 x float> %86, %86
  %88 = fmul <8 x float> %87, splat (float f0xA59F25C0)
  %89 = fadd <8 x float> %88, splat (float f0x2A61337E)
  %90 = fmul <8 x float> %87, %89
  %91 = fadd <8 x float> %90, splat (float f0xAEBD37FF)
  %92 = fmul <8 x float> %87, %91
  %93 = fadd <8 x float> %92, splat (float f0x335C0041)
  %94 = fmul <8 x float> %87, %93
  %95 = fadd <8 x float> %94, splat (float f0x3779434A)
  %96 = fmul <8 x float> %87, %95
  %97 = fadd <8 x float> %96, splat (float f0x3A270DED)
  %98 = fmul <8 x float> %87, %97
  %99 = fadd <8 x float> %98, splat (float f0x3BA059DC)
  %100 = fmul <8 x float> %86, %99
  %101 = fmul <8 x float> %87, splat (float f0x35A0D3D8)
  %102 = fadd <8 x float> %101, splat (float f0x38F895D6)
  %103 = fmul <8 x float> %87, %102
  %104 = fadd <8 x float> %103, splat (float f0x3B14AA05)
  %105 = fmul <8 x float> %87, %104
  %106 = fadd <8 x float> %105, splat (float f0x3BA059DD)
  %107 = fdiv <8 x float> %100, %106
  %108 = select <8 x i1> %84, <8 x float> %82, <8 x float> %107
  %109 = fcmp oge <8 x float> %83, splat (float 2.000000e+01)
  %110 = call <8 x float> @llvm.copysign.v8f32(<8 x float> splat (float 1.000000e+00), <8 x float> %82)
  %111 = select <8 x i1> %109, <8 x float> %110, <8 x float> %108
  %112 = fsub <8 x float> %.sroa.0.0.copyload.1, %111
  store <8 x float> %112, ptr %81, align 64
  %113 = getelementptr inbounds nuw i8, ptr %79, i64 32
  %114 = load <8 x float>, ptr %113, align 4
  %115 = call <8 x float> @llvm.fabs.v8f32(<8 x float> %114)
  %116 = fcmp olt <8 x float> %115, splat (float 4.000000e-04)
  %.inv15 = fcmp olt <8 x float> %114, splat (float f0xC0FFF644)
  %117 = select <8 x i1> %.inv15, <8 x float> splat (float f0xC0FFF644), <8 x float> %114
  %.inv16 = fcmp ogt <8 x float> %117, splat (float f0x40FFF644)
  %118 = select <8 x i1> %.inv16, <8 x float> splat (float f0x40FFF644), <8 x float> %117
  %119 = fmul <8 x float> %118, %118
  %120 = fmul <8 x float> %119, splat (float f0xA59F25C0)
  %121 = fadd <8 x float> %120, splat (float f0x2A61337E)
  %122 = fmul <8 x float> %119, %121
  %123 = fadd <8 x float> %122, splat (float f0xAEBD37FF)
  %124 = fmul <8 x float> %119, %123
  %125 = fadd <8 x float> %124, splat (float f0x335C0041)
  %126 = fmul <8 x float> %119, %125
  %127 = fadd <8 x float> %126, splat (float f0x3779434A)
  %128 = fmul <8 x float> %119, %127
  %129 = fadd <8 x float> %128, splat (float f0x3A270DED)
  %130 = fmul <8 x float> %119, %129
  %131 = fadd <8 x float> %130, splat (float f0x3BA059DC)
  %132 = fmul <8 x float> %118, %131
  %133 = fmul <8 x float> %119, splat (float f0x35A0D3D8)
  %134 = fadd <8 x float> %133, splat (float f0x38F895D6)
  %135 = fmul <8 x float> %119, %134
  %136 = fadd <8 x float> %135, splat (float f0x3B14AA05)
  %137 = fmul <8 x float> %119, %136
  %138 = fadd <8 x float> %137, splat (float f0x3BA059DD)
  %139 = fdiv <8 x float> %132, %138
  %140 = select <8 x i1> %116, <8 x float> %114, <8 x float> %139
  %141 = fcmp oge <8 x float> %115, splat (float 2.000000e+01)
  %142 = call <8 x float> @llvm.copysign.v8f32(<8 x float> splat (float 1.000000e+00), <8 x float> %114)
  %143 = select <8 x i1> %141, <8 x float> %142, <8 x float> %140
  %144 = fsub <8 x float> %.sroa.4.0.copyload.1, %143
  %145 = getelementptr inbounds nuw i8, ptr %81, i64 32
  store <8 x float> %144, ptr %145, align 32
  %146 = getelementptr i8, ptr %8, i64 64
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(64) %146, ptr noundef nonnull align 64 dereferenceable(64) %81, i64 64, i1 false)
  call void @llvm.stackrestore.p0(ptr %savedstack.1)
  %savedstack.2 = tail call ptr @llvm.stacksave.p0()
  %147 = getelementptr i8, ptr %11, i64 128
  %.sroa.0.0.copyload.2 = load <8 x float>, ptr %147, align 1
  %.sroa.4.0..sroa_idx.2 = getelementptr i8, ptr %11, i64 160
  %.sroa.4.0.copyload.2 = load <8 x float>, ptr %.sroa.4.0..sroa_idx.2, align 1
  %148 = alloca [16 x float], align 4
  %149 = getelementptr i8, ptr %10, i64 128
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(64) %148, ptr noundef nonnull align 1 dereferenceable(64) %149, i64 64, i1 false)
  %150 = alloca [16 x float], align 64
  %151 = load <8 x float>, ptr %148, align 4
  %152 = call <8 x float> @llvm.fabs.v8f32(<8 x float> %151)
  %153 = fcmp olt <8 x float> %152, splat (float 4.000000e-04)
  %.inv17 = fcmp olt <8 x float> %151, splat (float f0xC0FFF644)
  %154 = select <8 x i1> %.inv17, <8 x float> splat (float f0xC0FFF644), <8 x float> %151
  %.inv18 = fcmp ogt <8 x float> %154, splat (float f0x40FFF644)
  %155 = select <8 x i1> %.inv18, <8 x float> splat (float f0x40FFF644), <8 x float> %154
  %156 = fmul <8 x float> %155, %155
  %157 = fmul <8 x float> %156, splat (float f0xA59F25C0)
  %158 = fadd <8 x float> %157, splat (float f0x2A61337E)
  %159 = fmul <8 x float> %156, %158
  %160 = fadd <8 x float> %159, splat (float f0xAEBD37FF)
  %161 = fmul <8 x float> %156, %160
  %162 = fadd <8 x float> %161, splat (float f0x335C0041)
  %163 = fmul <8 x float> %156, %162
  %164 = fadd <8 x float> %163, splat (float f0x3779434A)
  %165 = fmul <8 x float> %156, %164
  %166 = fadd <8 x float> %165, splat (float f0x3A270DED)
  %167 = fmul <8 x float> %156, %166
  %168 = fadd <8 x float> %167, splat (float f0x3BA059DC)
  %169 = fmul <8 x float> %155, %168
  %170 = fmul <8 x float> %156, splat (float f0x35A0D3D8)
  %171 = fadd <8 x float> %170, splat (float f0x38F895D6)
  %172 = fmul <8 x float> %156, %171
  %173 = fadd <8 x float> %172, splat (float f0x3B14AA05)
  %174 = fmul <8 x float> %156, %173
  %175 = fadd <8 x float> %174, splat (float f0x3BA059DD)
  %176 = fdiv <8 x float> %169, %175
  %177 = select <8 x i1> %153, <8 x float> %151, <8 x float> %176
  %178 = fcmp oge <8 x float> %152, splat (float 2.000000e+01)
  %179 = call <8 x float> @llvm.copysign.v8f32(<8 x float> splat (float 1.000000e+00), <8 x float> %151)
  %180 = select <8 x i1> %178, <8 x float> %179, <8 x float> %177
  %181 = fsub <8 x float> %.sroa.0.0.copyload.2, %180
  store <8 x float> %181, ptr %150, align 64
  %182 = getelementptr inbounds nuw i8, ptr %148, i64 32
  %183 = load <8 x float>, ptr %182, align 4
  %184 = call <8 x float> @llvm.fabs.v8f32(<8 x float> %183)
  %185 = fcmp olt <8 x float> %184, splat (float 4.000000e-04)
  %.inv19 = fcmp olt <8 x float> %183, splat (float f0xC0FFF644)
  %186 = select <8 x i1> %.inv19, <8 x float> splat (float f0xC0FFF644), <8 x float> %183
  %.inv20 = fcmp ogt <8 x float> %186, splat (float f0x40FFF644)
  %187 = select <8 x i1> %.inv20, <8 x float> splat (float f0x40FFF644), <8 x float> %186
  %188 = fmul <8 x float> %187, %187
  %189 = fmul <8 x float> %188, splat (float f0xA59F25C0)
  %190 = fadd <8 x float> %189, splat (float f0x2A61337E)
  %191 = fmul <8 x float> %188, %190
  %192 = fadd <8 x float> %191, splat (float f0xAEBD37FF)
  %193 = fmul <8 x float> %188, %192
  %194 = fadd <8 x float> %193, splat (float f0x335C0041)
  %195 = fmul <8 x float> %188, %194
  %196 = fadd <8 x float> %195, splat (float f0x3779434A)
  %197 = fmul <8 x float> %188, %196
  %198 = fadd <8 x float> %197, splat (float f0x3A270DED)
  %199 = fmul <8 x float> %188, %198
  %200 = fadd <8 x float> %199, splat (float f0x3BA059DC)
  %201 = fmul <8 x float> %187, %200
  %202 = fmul <8 x float> %188, splat (float f0x35A0D3D8)
  %203 = fadd <8 x float> %202, splat (float f0x38F895D6)
  %204 = fmul <8 x float> %188, %203
  %205 = fadd <8 x float> %204, splat (float f0x3B14AA05)
  %206 = fmul <8 x float> %188, %205
  %207 = fadd <8 x float> %206, splat (float f0x3BA059DD)
  %208 = fdiv <8 x float> %201, %207
  %209 = select <8 x i1> %185, <8 x float> %183, <8 x float> %208
  %210 = fcmp oge <8 x float> %184, splat (float 2.000000e+01)
  %211 = call <8 x float> @llvm.copysign.v8f32(<8 x float> splat (float 1.000000e+00), <8 x float> %183)
  %212 = select <8 x i1> %210, <8 x float> %211, <8 x float> %209
  %213 = fsub <8 x float> %.sroa.4.0.copyload.2, %212
  %214 = getelementptr inbounds nuw i8, ptr %150, i64 32
  store <8 x float> %213, ptr %214, align 32
  %215 = getelementptr i8, ptr %8, i64 128
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(64) %215, ptr noundef nonnull align 64 dereferenceable(64) %150, i64 64, i1 false)
  call void @llvm.stackrestore.p0(ptr %savedstack.2)
  %savedstack.3 = tail call ptr @llvm.stacksave.p0()
  %216 = getelementptr i8, ptr %11, i64 192
  %.sroa.0.0.copyload.3 = load <8 x float>, ptr %216, align 1
  %.sroa.4.0..sroa_idx.3 = getelementptr i8, ptr %11, i64 224
  %.sroa.4.0.copyload.3 = load <8 x float>, ptr %.sroa.4.0..sroa_idx.3, align 1
  %217 = alloca [16 x float], align 4
  %218 = getelementptr i8, ptr %10, i64 192
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(64) %217, ptr noundef nonnull align 1 dereferenceable(64) %218, i64 64, i1 false)
  %219 = alloca [16 x float], align 64
  %220 = load <8 x float>, ptr %217, align 4
  %221 = call <8 x float> @llvm.fabs.v8f32(<8 x float> %220)
  %222 = fcmp olt <8 x float> %221, splat (float 4.000000e-04)
  %.inv21 = fcmp olt <8 x float> %220, splat (float f0xC0FFF644)
  %223 = select <8 x i1> %.inv21, <8 x float> splat (float f0xC0FFF644), <8 x float> %220
  %.inv22 = fcmp ogt <8 x float> %223, splat (float f0x40FFF644)
  %224 = select <8 x i1> %.inv22, <8 x float> splat (float f0x40FFF644), <8 x float> %223
  %225 = fmul <8 x float> %224, %224
  %226 = fmul <8 x float> %225, splat (float f0xA59F25C0)
  %227 = fadd <8 x float> %226, splat (float f0x2A61337E)
  %228 = fmul <8 x float> %225, %227
  %229 = fadd <8 x float> %228, splat (float f0xAEBD37FF)
  %230 = fmul <8 x float> %225, %229
  %231 = fadd <8 x float> %230, splat (float f0x335C0041)
  %232 = fmul <8 x float> %225, %231
  %233 = fadd <8 x float> %232, splat (float f0x3779434A)
  %234 = fmul <8 x float> %225, %233
  %235 = fadd <8 x float> %234, splat (float f0x3A270DED)
  %236 = fmul <8 x float> %225, %235
  %237 = fadd <8 x float> %236, splat (float f0x3BA059DC)
  %238 = fmul <8 x float> %224, %237
  %239 = fmul <8 x float> %225, splat (float f0x35A0D3D8)
  %240 = fadd <8 x float> %239, splat (float f0x38F895D6)
  %241 = fmul <8 x float> %225, %240
  %242 = fadd <8 x float> %241, splat (float f0x3B14AA05)
  %243 = fmul <8 x float> %225, %242
  %244 = fadd <8 x float> %243, splat (float f0x3BA059DD)
  %245 = fdiv <8 x float> %238, %244
  %246 = select <8 x i1> %222, <8 x float> %220, <8 x float> %245
  %247 = fcmp oge <8 x float> %221, splat (float 2.000000e+01)
  %248 = call <8 x float> @llvm.copysign.v8f32(<8 x float> splat (float 1.000000e+00), <8 x float> %220)
  %249 = select <8 x i1> %247, <8 x float> %248, <8 x float> %246
  %250 = fsub <8 x float> %.sroa.0.0.copyload.3, %249
  store <8 x float> %250, ptr %219, align 64
  %251 = getelementptr inbounds nuw i8, ptr %217, i64 32
  %252 = load <8 x float>, ptr %251, align 4
  %253 = call <8 x float> @llvm.fabs.v8f32(<8 x float> %252)
  %254 = fcmp olt <8 x float> %253, splat (float 4.000000e-04)
  %.inv23 = fcmp olt <8 x float> %252, splat (float f0xC0FFF644)
  %255 = select <8 x i1> %.inv23, <8 x float> splat (float f0xC0FFF644), <8 x float> %252
  %.inv24 = fcmp ogt <8 x float> %255, splat (float f0x40FFF644)
  %256 = select <8 x i1> %.inv24, <8 x float> splat (float f0x40FFF644), <8 x float> %255
  %257 = fmul <8 x float> %256, %256
  %258 = fmul <8 x float> %257, splat (float f0xA59F25C0)
  %259 = fadd <8 x float> %258, splat (float f0x2A61337E)
  %260 = fmul <8 x float> %257, %259
  %261 = fadd <8 x float> %260, splat (float f0xAEBD37FF)
  %262 = fmul <8 x float> %257, %261
  %263 = fadd <8 x float> %262, splat (float f0x335C0041)
  %264 = fmul <8 x float> %257, %263
  %265 = fadd <8 x float> %264, splat (float f0x3779434A)
  %266 = fmul <8 x float> %257, %265
  %267 = fadd <8 x float> %266, splat (float f0x3A270DED)
  %268 = fmul <8 x float> %257, %267
  %269 = fadd <8 x float> %268, splat (float f0x3BA059DC)
  %270 = fmul <8 x float> %256, %269
  %271 = fmul <8 x float> %257, splat (float f0x35A0D3D8)
  %272 = fadd <8 x float> %271, splat (float f0x38F895D6)
  %273 = fmul <8 x float> %257, %272
  %274 = fadd <8 x float> %273, splat (float f0x3B14AA05)
  %275 = fmul <8 x float> %257, %274
  %276 = fadd <8 x float> %275, splat (float f0x3BA059DD)
  %277 = fdiv <8 x float> %270, %276
  %278 = select <8 x i1> %254, <8 x float> %252, <8 x float> %277
  %279 = fcmp oge <8 x float> %253, splat (float 2.000000e+01)
  %280 = call <8 x float> @llvm.copysign.v8f32(<8 x float> splat (float 1.000000e+00), <8 x float> %252)
  %281 = select <8 x i1> %279, <8 x float> %280, <8 x float> %278
  %282 = fsub <8 x float> %.sroa.4.0.copyload.3, %281
  %283 = getelementptr inbounds nuw i8, ptr %219, i64 32
  store <8 x float> %282, ptr %283, align 32
  %284 = getelementptr i8, ptr %8, i64 192
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(64) %284, ptr noundef nonnull align 64 dereferenceable(64) %219, i64 64, i1 false)
  call void @llvm.stackrestore.p0(ptr %savedstack.3)
  br label %._crit_edge

._crit_edge:                                      ; preds = %.lr.ph, %1
  ret ptr null
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #0

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn
declare ptr @llvm.stacksave.p0() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.stackrestore.p0(ptr) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <8 x float> @llvm.fabs.v8f32(<8 x float>) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <8 x float> @llvm.copysign.v8f32(<8 x float>, <8 x float>) #2

attributes #0 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2, !3, !4, !5}
!xla_cpu_memory_region_name = !{!6}
!llvm.ident = !{!7}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"xla_dylib_index", i64 1}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 0}
!4 = !{i32 7, !"uwtable", i32 2}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{!"xla_cpu_emitter__tiled_emitter__hlo_opcode__fusion"}
!7 = !{!"clang version 18.1.8"}
!8 = !{}
