; y[i] = max(x[i] - mean * scale, 0) for i below n.
source_filename = "kernel.ll"

define internal float @relu(float %v) {
entry:
  %positive = fcmp ogt float %v, 0.000000e+00
  %result = select i1 %positive, float %v, float 0.000000e+00
  ret float %result
}

define void @center(float* noalias %x, float* noalias %y, float %mean, float %scale, i64 %n) {
entry:
  %counter = alloca i64, align 8
  store i64 0, i64* %counter, align 8
  br label %header

header:
  %i = load i64, i64* %counter, align 8
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit

body:
  %shift = fmul float %mean, %scale
  %source = getelementptr inbounds float, float* %x, i64 %i
  %value = load float, float* %source, align 4
  %centered = fsub float %value, %shift
  %clipped = call float @relu(float %centered)
  %target = getelementptr inbounds float, float* %y, i64 %i
  store float %clipped, float* %target, align 4
  %next = add nsw i64 %i, 1
  store i64 %next, i64* %counter, align 8
  br label %header

exit:
  ret void
}
