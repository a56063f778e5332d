; Nath and Sarkar, "Kummer versus Montgomery Face-off over Prime Order Fields", appendix A: the
; second phase of reduction.
; Each question is marked with the answer that it must get.
(set-logic ALL)
(define-fun two28 () Int 268435456)
(define-fun two29 () Int 536870912)
(define-fun two30 () Int 1073741824)
(define-fun two64 () Int 18446744073709551616)
(define-fun two261 () Int (* two29 two29 two29 two29 two29 two29 two29 two29 two29))
(define-fun p () Int (- (* two261 two29 two29 two29 two29 two29 two29 two29 two29 two28) 1))
(define-fun below ((x Int) (limit Int)) Bool (and (<= 0 x) (< x limit)))
(define-fun nine-limbs ((x0 Int) (x1 Int) (x2 Int) (x3 Int) (x4 Int) (x5 Int) (x6 Int) (x7 Int)
  (x8 Int)) Int (+ x0 (* two29 (+ x1 (* two29 (+ x2 (* two29 (+ x3 (* two29 (+ x4 (* two29 (+ x5 (*
  two29 (+ x6 (* two29 (+ x7 (* two29 x8)))))))))))))))))
(define-fun column-limit () Int 10163280833043552622) ; 2^63.14, rounded down

; The columns that the first phase leaves.
(declare-const h0 Int) (declare-const h1 Int) (declare-const h2 Int)
(declare-const h3 Int) (declare-const h4 Int) (declare-const h5 Int)
(declare-const h6 Int) (declare-const h7 Int) (declare-const h8 Int)
(declare-const h9 Int) (declare-const h10 Int) (declare-const h11 Int)
(declare-const h12 Int) (declare-const h13 Int) (declare-const h14 Int)
(declare-const h15 Int) (declare-const h16 Int) (declare-const h17 Int)
(assert (and (below h0 column-limit) (below h1 column-limit) (below h2 column-limit)
  (below h3 column-limit) (below h4 column-limit) (below h5 column-limit) (below h6 column-limit)
  (below h7 column-limit) (below h8 column-limit) (below h9 column-limit) (below h10 column-limit)
  (below h11 column-limit) (below h12 column-limit) (below h13 column-limit)
  (below h14 column-limit) (below h15 column-limit) (below h16 column-limit)
  (below h17 column-limit)))

; The chain h0 -> h1 -> ... -> h17 -> h0 -> h1. s0 to s17 are the words at their fullest, and r0 to
; r17 the result.
(define-fun s0 () Int h0)
(define-fun s1 () Int (+ h1 (div s0 two29)))
(define-fun s2 () Int (+ h2 (div s1 two29)))
(define-fun s3 () Int (+ h3 (div s2 two29)))
(define-fun s4 () Int (+ h4 (div s3 two29)))
(define-fun s5 () Int (+ h5 (div s4 two29)))
(define-fun s6 () Int (+ h6 (div s5 two29)))
(define-fun s7 () Int (+ h7 (div s6 two29)))
(define-fun s8 () Int (+ h8 (div s7 two29)))
(define-fun s9 () Int (+ h9 (div s8 two29)))
(define-fun s10 () Int (+ h10 (div s9 two29)))
(define-fun s11 () Int (+ h11 (div s10 two29)))
(define-fun s12 () Int (+ h12 (div s11 two29)))
(define-fun s13 () Int (+ h13 (div s12 two29)))
(define-fun s14 () Int (+ h14 (div s13 two29)))
(define-fun s15 () Int (+ h15 (div s14 two29)))
(define-fun s16 () Int (+ h16 (div s15 two29)))
(define-fun s17 () Int (+ h17 (div s16 two29)))
(define-fun wrapped () Int (+ (mod s0 two29) (div s17 two28)))
(define-fun r0 () Int (mod wrapped two29))
(define-fun r1 () Int (+ (mod s1 two29) (div wrapped two29)))
(define-fun r2 () Int (mod s2 two29))
(define-fun r3 () Int (mod s3 two29))
(define-fun r4 () Int (mod s4 two29))
(define-fun r5 () Int (mod s5 two29))
(define-fun r6 () Int (mod s6 two29))
(define-fun r7 () Int (mod s7 two29))
(define-fun r8 () Int (mod s8 two29))
(define-fun r9 () Int (mod s9 two29))
(define-fun r10 () Int (mod s10 two29))
(define-fun r11 () Int (mod s11 two29))
(define-fun r12 () Int (mod s12 two29))
(define-fun r13 () Int (mod s13 two29))
(define-fun r14 () Int (mod s14 two29))
(define-fun r15 () Int (mod s15 two29))
(define-fun r16 () Int (mod s16 two29))

; The last limb keeps 28 bits, so 36 are masked out. The paper prints 26.
(define-fun r17 () Int (mod s17 two28))

; expect sat. The second limb can need its extra bit.
(push 1)
(assert (>= r1 two29))
(check-sat)
(pop 1)

; expect unsat. No word overflows.
(push 1)
(assert (not (and (below s0 two64) (below s1 two64) (below s2 two64) (below s3 two64)
  (below s4 two64) (below s5 two64) (below s6 two64) (below s7 two64) (below s8 two64)
  (below s9 two64) (below s10 two64) (below s11 two64) (below s12 two64) (below s13 two64)
  (below s14 two64) (below s15 two64) (below s16 two64) (below s17 two64) (below wrapped two64))))
(check-sat)
(pop 1)

; expect unsat. The result is within (5).
(push 1)
(assert (not (and (below r0 two29) (below r1 two30) (below r2 two29) (below r3 two29)
  (below r4 two29) (below r5 two29) (below r6 two29) (below r7 two29) (below r8 two29)
  (below r9 two29) (below r10 two29) (below r11 two29) (below r12 two29) (below r13 two29)
  (below r14 two29) (below r15 two29) (below r16 two29) (below r17 two28))))
(check-sat)
(pop 1)

; expect unsat. The carries keep the residue.
(push 1)
(assert (not (= (+ (nine-limbs h0 h1 h2 h3 h4 h5 h6 h7 h8) (* two261 (nine-limbs h9 h10 h11 h12 h13
  h14 h15 h16 h17))) (+ (+ (nine-limbs r0 r1 r2 r3 r4 r5 r6 r7 r8) (* two261 (nine-limbs r9 r10 r11
  r12 r13 r14 r15 r16 r17))) (* p (div s17 two28))))))
(check-sat)
(pop 1)

; expect sat. With the printed mask, which keeps 38 bits, the last limb breaks (5).
(push 1)
(assert (>= (mod s17 (* 1024 two28)) two28))
(check-sat)
(pop 1)
