; Hisil, Egrice and Yassi, "Fast 4 Way Vectorized Ladder for the Complete Set of Montgomery Curves":
; the carries (14) take columns within (11) back to (10), with k = 173.
; Each question is marked with the answer that it must get.
(set-logic ALL)
(define-fun two28 () Int 268435456)
(define-fun two29 () Int 536870912)
(define-fun two64 () Int 18446744073709551616)
(define-fun p () Int 57896044618658097711785492504343953926634992332820282019728792003956564819949)
(define-fun k () Int 173)
(define-fun below ((x Int) (limit Int)) Bool (and (<= 0 x) (< x limit)))
(define-fun nine-limbs ((x0 Int) (x1 Int) (x2 Int) (x3 Int) (x4 Int) (x5 Int) (x6 Int) (x7 Int)
  (x8 Int)) Int (+ x0 (* two29 (+ x1 (* two28 (+ x2 (* two28 (+ x3 (* two29 (+ x4 (* two28 (+ x5 (*
  two28 (+ x6 (* two29 (+ x7 (* two28 x8)))))))))))))))))
(define-fun two255 () Int (+ p 19))

; The bounds (11), each rounded down to an integer.
(define-fun limit0 () Int 11276866148397382711) ; 2^63.29
(define-fun limit1 () Int 11276866148397382711) ; 2^63.29
(define-fun limit2 () Int 16974466090865129733) ; 2^63.88
(define-fun limit3 () Int 17331135706178877035) ; 2^63.91
(define-fun limit4 () Int 8909190125587577407) ; 2^62.95
(define-fun limit5 () Int 9096391148455708399) ; 2^62.98
(define-fun limit6 () Int 6941725379318920700) ; 2^62.59
(define-fun limit7 () Int 2387158387323787596) ; 2^61.05
(define-fun limit8 () Int 1297104120938121435) ; 2^60.17
(define-fun limit9 () Int 867715672414865087) ; 2^59.59
(define-fun limit10 () Int 216928918103716271) ; 2^57.59

; The columns, within (11).
(declare-const w0 Int) (declare-const w1 Int) (declare-const w2 Int)
(declare-const w3 Int) (declare-const w4 Int) (declare-const w5 Int)
(declare-const w6 Int) (declare-const w7 Int) (declare-const w8 Int)
(declare-const w9 Int) (declare-const w10 Int)
(assert (and (below w0 limit0) (below w1 limit1) (below w2 limit2) (below w3 limit3)
  (below w4 limit4) (below w5 limit5) (below w6 limit6) (below w7 limit7) (below w8 limit8)
  (below w9 limit9) (below w10 limit10)))

; Assignments (14). s0 to s8 are the registers at their fullest, and r0 to r8 the result.
(define-fun s10 () Int (+ w10 (div w9 two29)))
(define-fun s0 () Int (+ w0 (* 19 (mod w9 two29))))
(define-fun s1 () Int (+ w1 (* 19 s10) (div s0 two29)))
(define-fun s2 () Int (+ w2 (div s1 two28)))
(define-fun s3 () Int (+ w3 (div s2 two28)))
(define-fun s4 () Int (+ w4 (div s3 two29)))
(define-fun s5 () Int (+ w5 (div s4 two28)))
(define-fun s6 () Int (+ w6 (div s5 two28)))
(define-fun s7 () Int (+ w7 (div s6 two29)))
(define-fun s8 () Int (+ w8 (div s7 two28)))
(define-fun wrapped () Int (+ (mod s0 two29) (* 19 (div s8 two28))))
(define-fun r0 () Int (mod wrapped two29))
(define-fun r1 () Int (+ (mod s1 two28) (div wrapped two29)))
(define-fun r2 () Int (mod s2 two28))
(define-fun r3 () Int (mod s3 two29))
(define-fun r4 () Int (mod s4 two28))
(define-fun r5 () Int (mod s5 two28))
(define-fun r6 () Int (mod s6 two29))
(define-fun r7 () Int (mod s7 two28))
(define-fun r8 () Int (mod s8 two28))

; expect sat. Limb 1 can need nearly all of k.
(push 1)
(assert (>= r1 (+ two28 170)))
(check-sat)
(pop 1)

; expect unsat. No register overflows.
(push 1)
(assert (not (and (below s10 two64) (below s0 two64) (below s1 two64) (below s2 two64)
  (below s3 two64) (below s4 two64) (below s5 two64) (below s6 two64) (below s7 two64)
  (below s8 two64) (below wrapped two64))))
(check-sat)
(pop 1)

; expect unsat. The result is within (13), which is (10) again.
(push 1)
(assert (not (and (below r0 (+ two29 k)) (below r1 (+ two28 k)) (below r2 (+ two28 k)) (below r3
  (+ two29 k)) (below r4 (+ two28 k)) (below r5 (+ two28 k)) (below r6 (+ two29 k)) (below r7
  (+ two28 k)) (below r8 (+ two28 k)))))
(check-sat)
(pop 1)

; expect unsat. The carries keep the residue.
(push 1)
(assert (not (= (+ (nine-limbs w0 w1 w2 w3 w4 w5 w6 w7 w8) (* two255 (+ w9 (* two29 w10)))) (+
  (nine-limbs r0 r1 r2 r3 r4 r5 r6 r7 r8) (* p (+ w9 (* two29 w10) (div s8 two28)))))))
(check-sat)
(pop 1)
