; Nath and Sarkar, "Reduction Modulo 2^448 - 2^224 - 1": algorithm 1 (reduce448) and theorem 1.
; Each question is marked with the answer that it must get.
(set-logic ALL)
(define-fun two32 () Int 4294967296)
(define-fun two64 () Int 18446744073709551616)
(define-fun two224 () Int 26959946667150639794667015087019630673637144422540572481103610249216)
(define-fun two448 () Int (* two224 two224))
(define-fun p () Int (- two448 two224 1))
(define-fun below ((x Int) (limit Int)) Bool (and (<= 0 x) (< x limit)))
(define-fun seven-limbs ((x0 Int) (x1 Int) (x2 Int) (x3 Int) (x4 Int) (x5 Int) (x6 Int)) Int (+ x0
  (* two64 (+ x1 (* two64 (+ x2 (* two64 (+ x3 (* two64 (+ x4 (* two64 (+ x5
  (* two64 x6)))))))))))))
(define-fun carry ((t Int)) Int (div t two64))
(define-fun low ((t Int)) Int (- t (* two64 (carry t))))
(define-fun joined ((upper Int) (lower Int)) Int (+ (* two32 (- upper (* two32 (div upper two32))))
  (div lower two32)))

; The input h(0). Below, u, v and z are the paper's h(1), h(2) and h(3), and x.sum is the temporary
; t from which limb x is cut.
(push 1)
(declare-const h0 Int) (declare-const h1 Int) (declare-const h2 Int)
(declare-const h3 Int) (declare-const h4 Int) (declare-const h5 Int)
(declare-const h6 Int) (declare-const h7 Int) (declare-const h8 Int)
(declare-const h9 Int) (declare-const h10 Int) (declare-const h11 Int)
(declare-const h12 Int) (declare-const h13 Int)
(assert (and (below h0 two64) (below h1 two64) (below h2 two64) (below h3 two64) (below h4 two64)
  (below h5 two64) (below h6 two64) (below h7 two64) (below h8 two64) (below h9 two64)
  (below h10 two64) (below h11 two64) (below h12 two64) (below h13 two64)))

; Steps 4-8
(define-fun r0.sum () Int (+ h0 h7))
(define-fun r0 () Int (low r0.sum))
(define-fun r1.sum () Int (+ h1 h8 (carry r0.sum)))
(define-fun r1 () Int (low r1.sum))
(define-fun r2.sum () Int (+ h2 h9 (carry r1.sum)))
(define-fun r2 () Int (low r2.sum))
(define-fun r3.sum () Int (+ h3 h10 (carry r2.sum)))
(define-fun r3 () Int (low r3.sum))
(define-fun r4.sum () Int (+ h4 h11 (carry r3.sum)))
(define-fun r4 () Int (low r4.sum))
(define-fun r5.sum () Int (+ h5 h12 (carry r4.sum)))
(define-fun r5 () Int (low r5.sum))
(define-fun r6.sum () Int (+ h6 h13 (carry r5.sum)))
(define-fun r6 () Int (low r6.sum))
(define-fun r7 () Int (carry r6.sum))

; Steps 9-14
(define-fun s0 () Int r0)
(define-fun s1 () Int r1)
(define-fun s2 () Int r2)
(define-fun s3.sum () Int (+ r3 (* two32 (div h10 two32))))
(define-fun s3 () Int (low s3.sum))
(define-fun s4.sum () Int (+ r4 h11 (carry s3.sum)))
(define-fun s4 () Int (low s4.sum))
(define-fun s5.sum () Int (+ r5 h12 (carry s4.sum)))
(define-fun s5 () Int (low s5.sum))
(define-fun s6.sum () Int (+ r6 h13 (carry s5.sum)))
(define-fun s6 () Int (low s6.sum))
(define-fun s7 () Int (+ r7 (carry s6.sum)))

; Steps 15-21
(define-fun t0 () Int (joined h11 h10))
(define-fun t1 () Int (joined h12 h11))
(define-fun t2 () Int (joined h13 h12))
(define-fun t3 () Int (joined h7 h13))
(define-fun t4 () Int (joined h8 h7))
(define-fun t5 () Int (joined h9 h8))
(define-fun t6 () Int (joined h10 h9))

; Steps 22-26
(define-fun u0.sum () Int (+ s0 t0))
(define-fun u0 () Int (low u0.sum))
(define-fun u1.sum () Int (+ s1 t1 (carry u0.sum)))
(define-fun u1 () Int (low u1.sum))
(define-fun u2.sum () Int (+ s2 t2 (carry u1.sum)))
(define-fun u2 () Int (low u2.sum))
(define-fun u3.sum () Int (+ s3 t3 (carry u2.sum)))
(define-fun u3 () Int (low u3.sum))
(define-fun u4.sum () Int (+ s4 t4 (carry u3.sum)))
(define-fun u4 () Int (low u4.sum))
(define-fun u5.sum () Int (+ s5 t5 (carry u4.sum)))
(define-fun u5 () Int (low u5.sum))
(define-fun u6.sum () Int (+ s6 t6 (carry u5.sum)))
(define-fun u6 () Int (low u6.sum))
(define-fun u7 () Int (+ s7 (carry u6.sum)))

; The multiple of p that the first round takes off.
(define-fun upper () Int (seven-limbs h7 h8 h9 h10 h11 h12 h13))
(define-fun quarter () Int (+ (div h10 two32) (* two32 (+ h11 (* two64 (+ h12 (* two64 h13)))))))

; expect unsat. The first round is congruent to the input.
(push 1)
(assert (not (= (+ (seven-limbs h0 h1 h2 h3 h4 h5 h6) (* two448 upper)) (+
  (seven-limbs u0 u1 u2 u3 u4 u5 u6) (* two448 u7) (* p (+ upper quarter))))))
(check-sat)
(pop 1)

; expect unsat. Limb 0 fits 64 bits.
(push 1)
(assert (not (below u0 two64)))
(check-sat)
(pop 1)

; expect unsat. Limb 1 fits 64 bits.
(push 1)
(assert (not (below u1 two64)))
(check-sat)
(pop 1)

; expect unsat. Limb 2 fits 64 bits.
(push 1)
(assert (not (below u2 two64)))
(check-sat)
(pop 1)

; expect unsat. Limb 3 fits 64 bits.
(push 1)
(assert (not (below u3 two64)))
(check-sat)
(pop 1)

; expect unsat. Limb 4 fits 64 bits.
(push 1)
(assert (not (below u4 two64)))
(check-sat)
(pop 1)

; expect unsat. Limb 5 fits 64 bits.
(push 1)
(assert (not (below u5 two64)))
(check-sat)
(pop 1)

; expect unsat. Limb 6 fits 64 bits.
(push 1)
(assert (not (below u6 two64)))
(check-sat)
(pop 1)

; expect unsat. The eighth limb has two bits.
(push 1)
(assert (not (below u7 4)))
(check-sat)
(pop 1)
(pop 1)

; The other rounds start from any h(1) within those bounds. Like the paper, they allow its eighth
; limb 16 bits.
(declare-const u0 Int) (declare-const u1 Int) (declare-const u2 Int)
(declare-const u3 Int) (declare-const u4 Int) (declare-const u5 Int)
(declare-const u6 Int) (declare-const u7 Int)
(assert (and (below u0 two64) (below u1 two64) (below u2 two64) (below u3 two64) (below u4 two64)
  (below u5 two64) (below u6 two64)))
(assert (below u7 65536))

; Steps 27-33
(define-fun v0.sum () Int (+ u0 u7))
(define-fun v0 () Int (low v0.sum))
(define-fun v1.sum () Int (+ u1 (carry v0.sum)))
(define-fun v1 () Int (low v1.sum))
(define-fun v2.sum () Int (+ u2 (carry v1.sum)))
(define-fun v2 () Int (low v2.sum))
(define-fun v3.sum () Int (+ u3 (* two32 u7) (carry v2.sum)))
(define-fun v3 () Int (low v3.sum))
(define-fun v4.sum () Int (+ u4 (carry v3.sum)))
(define-fun v4 () Int (low v4.sum))
(define-fun v5.sum () Int (+ u5 (carry v4.sum)))
(define-fun v5 () Int (low v5.sum))
(define-fun v6.sum () Int (+ u6 (carry v5.sum)))
(define-fun v6 () Int (low v6.sum))
(define-fun v7 () Int (carry v6.sum))

; Steps 34-38. Step 37 does not cut its sum, so limb 3 must fit of its own accord.
(define-fun z0.sum () Int (+ v0 v7))
(define-fun z0 () Int (low z0.sum))
(define-fun z1.sum () Int (+ v1 (carry z0.sum)))
(define-fun z1 () Int (low z1.sum))
(define-fun z2.sum () Int (+ v2 (carry z1.sum)))
(define-fun z2 () Int (low z2.sum))
(define-fun z3 () Int (+ v3 (* two32 v7) (carry z2.sum)))
(define-fun z4 () Int v4)
(define-fun z5 () Int v5)
(define-fun z6 () Int v6)

; expect sat. The last round has work to do for some h(1).
(push 1)
(assert (= v7 1))
(check-sat)
(pop 1)

; expect unsat. Condition (12): if a bit is left over, the upper limbs are small.
(push 1)
(assert (not (=> (= v7 1) (and (< v3 (* 65536 two32)) (= v4 0) (= v5 0) (= v6 0)))))
(check-sat)
(pop 1)

; expect unsat. Theorem 1: limb 0 of the output fits 64 bits.
(push 1)
(assert (not (below z0 two64)))
(check-sat)
(pop 1)

; expect unsat. Theorem 1: limb 1 of the output fits 64 bits.
(push 1)
(assert (not (below z1 two64)))
(check-sat)
(pop 1)

; expect unsat. Theorem 1: limb 2 of the output fits 64 bits.
(push 1)
(assert (not (below z2 two64)))
(check-sat)
(pop 1)

; expect unsat. Theorem 1: limb 3 of the output fits 64 bits.
(push 1)
(assert (not (below z3 two64)))
(check-sat)
(pop 1)

; expect unsat. Theorem 1: limb 4 of the output fits 64 bits.
(push 1)
(assert (not (below z4 two64)))
(check-sat)
(pop 1)

; expect unsat. Theorem 1: limb 5 of the output fits 64 bits.
(push 1)
(assert (not (below z5 two64)))
(check-sat)
(pop 1)

; expect unsat. Theorem 1: limb 6 of the output fits 64 bits.
(push 1)
(assert (not (below z6 two64)))
(check-sat)
(pop 1)

; expect unsat. Theorem 1: the output is congruent to h(1), and so to the input.
(push 1)
(assert (not (= (+ (seven-limbs u0 u1 u2 u3 u4 u5 u6) (* two448 u7)) (+
  (seven-limbs z0 z1 z2 z3 z4 z5 z6) (* p (+ u7 v7))))))
(check-sat)
(pop 1)
