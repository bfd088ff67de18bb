produce C {
  for (i.outer, 0, 16) {
    for (j.outer, 0, 8) {
      // attr [C.global] storage_scope = "global"
      allocate C.global[float32 * 4 * 8]
      produce C.global {
        unrolled (i.c.init, 0, 4) {
          C.global[ramp((i.c.init*8), 1, 8)] = x8(0f)
        }
        for (k, 0, 64) {
          unrolled (i.c, 0, 4) {
            C.global[ramp((i.c*8), 1, 8)] = (C.global[ramp((i.c*8), 1, 8)] + (x8(A[(((i.outer*256) + (i.c*64)) + k)])*B[ramp(((k*64) + (j.outer*8)), 1, 8)]))
          }
        }
      }
      for (i.inner, 0, 4) {
        C[ramp((((i.outer*256) + (i.inner*64)) + (j.outer*8)), 1, 8)] = C.global[ramp((i.inner*8), 1, 8)]
      }
    }
  }
}
