produce C {
  for (i.outer, 0, 16) {
    for (j.outer, 0, 8) {
      // attr [C.global] storage_scope = "global"
      allocate C.global[float32 * 4 * 8]
      produce C.global {
        unrolled (i.c.init, 0, 4) {
          vectorized (j.c.init, 0, 8) {
            C.global[((i.c.init*8) + j.c.init)] = 0f
          }
        }
        for (k, 0, 64) {
          unrolled (i.c, 0, 4) {
            vectorized (j.c, 0, 8) {
              C.global[((i.c*8) + j.c)] = (C.global[((i.c*8) + j.c)] + (A[(((i.outer*256) + (i.c*64)) + k)]*B[(((k*64) + (j.outer*8)) + j.c)]))
            }
          }
        }
      }
      for (i.inner, 0, 4) {
        vectorized (j.inner, 0, 8) {
          C[((((i.outer*256) + (i.inner*64)) + (j.outer*8)) + j.inner)] = C.global[((i.inner*8) + j.inner)]
        }
      }
    }
  }
}
