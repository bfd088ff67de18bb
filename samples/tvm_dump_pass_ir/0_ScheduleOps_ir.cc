// attr [compute(C, 0x55606c3ee480)] realize_scope = ""
realize C([0, 64], [0, 64]) {
  produce C {
    for (i.outer, 0, 16) {
      for (j.outer, 0, 8) {
        // attr [compute(C.global, 0x55606c3ee390)] realize_scope = "global"
        realize C.global([(i.outer*4), 4], [(j.outer*8), 8]) {
          produce C.global {
            unrolled (i.c.init, 0, 4) {
              vectorized (j.c.init, 0, 8) {
                C.global((i.c.init + (i.outer*4)), (j.c.init + (j.outer*8))) =0f
              }
            }
            for (k, 0, 64) {
              unrolled (i.c, 0, 4) {
                vectorized (j.c, 0, 8) {
                  C.global((i.c + (i.outer*4)), (j.c + (j.outer*8))) =(C.global((i.c + (i.outer*4)), (j.c + (j.outer*8))) + (A((i.c + (i.outer*4)), k)*B(k, (j.c + (j.outer*8)))))
                }
              }
            }
          }
          for (i.inner, 0, 4) {
            vectorized (j.inner, 0, 8) {
              C((i.inner + (i.outer*4)), (j.inner + (j.outer*8))) =C.global((i.inner + (i.outer*4)), (j.inner + (j.outer*8)))
            }
          }
        }
      }
    }
  }
}
