; Hisil, Egrice and Yassi, "Fast 4 Way Vectorized Ladder for the Complete Set of Montgomery Curves":
; inputs within (10) give columns within (11).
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

; The inputs, within (10).
(declare-const a0 Int) (declare-const a1 Int) (declare-const a2 Int)
(declare-const a3 Int) (declare-const a4 Int) (declare-const a5 Int)
(declare-const a6 Int) (declare-const a7 Int) (declare-const a8 Int)
(declare-const b0 Int) (declare-const b1 Int) (declare-const b2 Int)
(declare-const b3 Int) (declare-const b4 Int) (declare-const b5 Int)
(declare-const b6 Int) (declare-const b7 Int) (declare-const b8 Int)
(assert (and (below a0 (+ two29 k)) (below a1 (+ two28 k)) (below a2 (+ two28 k)) (below a3
  (+ two29 k)) (below a4 (+ two28 k)) (below a5 (+ two28 k)) (below a6 (+ two29 k)) (below a7
  (+ two28 k)) (below a8 (+ two28 k))))
(assert (and (below b0 (+ two29 k)) (below b1 (+ two28 k)) (below b2 (+ two28 k)) (below b3
  (+ two29 k)) (below b4 (+ two28 k)) (below b5 (+ two28 k)) (below b6 (+ two29 k)) (below b7
  (+ two28 k)) (below b8 (+ two28 k))))

; Equations (8)
(define-fun w0 () Int (+ (* a0 b0) (* 19 (+ (* a3 b6) (* a6 b3)))))
(define-fun w1 () Int (+ (* a0 b1) (* a1 b0) (* 19 (+ (* a3 b7) (* a4 b6) (* a6 b4) (* a7 b3)))))
(define-fun w2 () Int (+ (* a0 b2) (* 2 (* a1 b1)) (* a2 b0) (* 19 (+ (* a3 b8) (* a8 b3) (* 2 (+
  (* a4 b7) (* a7 b4))) (* a5 b6) (* a6 b5)))))
(define-fun w3 () Int (+ (* a0 b3) (* a3 b0) (* 2 (+ (* a1 b2) (* a2 b1))) (* 19 (+ (* a6 b6) (* 2
  (+ (* a4 b8) (* a5 b7) (* a7 b5) (* a8 b4)))))))
(define-fun w4 () Int (+ (* a0 b4) (* a1 b3) (* a2 b2) (* a3 b1) (* a4 b0) (* 19 (+ (* a5 b8)
  (* a6 b7) (* a7 b6) (* a8 b5)))))
(define-fun w5 () Int (+ (* a0 b5) (* a2 b3) (* a3 b2) (* a5 b0) (* 2 (+ (* a1 b4) (* a4 b1))) (* 19
  (+ (* a6 b8) (* 2 (* a7 b7)) (* a8 b6)))))
(define-fun w6 () Int (+ (* a0 b6) (* a3 b3) (* a6 b0) (* 2 (+ (* a1 b5) (* a2 b4) (* a4 b2)
  (* a5 b1) (* 19 (+ (* a7 b8) (* a8 b7)))))))
(define-fun w7 () Int (+ (* a0 b7) (* a1 b6) (* a2 b5) (* a3 b4) (* a4 b3) (* a5 b2) (* a6 b1)
  (* a7 b0) (* 19 (* a8 b8))))
(define-fun w8 () Int (+ (* a0 b8) (* a2 b6) (* a3 b5) (* a5 b3) (* a6 b2) (* a8 b0) (* 2 (+
  (* a1 b7) (* a4 b4) (* a7 b1)))))
(define-fun w9 () Int (* 2 (+ (* a1 b8) (* a2 b7) (* a4 b5) (* a5 b4) (* a7 b2) (* a8 b1))))
(define-fun w10 () Int (+ (* a2 b8) (* a5 b5) (* a8 b2)))

; expect sat. Every limb can be at its largest at once.
(push 1)
(assert (and (= a0 (+ two29 k (- 1))) (= a1 (+ two28 k (- 1))) (= a2 (+ two28 k (- 1))) (= a3 (+
  two29 k (- 1))) (= a4 (+ two28 k (- 1))) (= a5 (+ two28 k (- 1))) (= a6 (+ two29 k (- 1))) (= a7
  (+ two28 k (- 1))) (= a8 (+ two28 k (- 1))) (= b0 (+ two29 k (- 1))) (= b1 (+ two28 k (- 1))) (=
  b2 (+ two28 k (- 1))) (= b3 (+ two29 k (- 1))) (= b4 (+ two28 k (- 1))) (= b5 (+ two28 k (- 1)))
  (= b6 (+ two29 k (- 1))) (= b7 (+ two28 k (- 1))) (= b8 (+ two28 k (- 1)))))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w0.
(push 1)
(assert (not (below w0 limit0)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w1.
(push 1)
(assert (not (below w1 limit1)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w2.
(push 1)
(assert (not (below w2 limit2)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w3.
(push 1)
(assert (not (below w3 limit3)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w4.
(push 1)
(assert (not (below w4 limit4)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w5.
(push 1)
(assert (not (below w5 limit5)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w6.
(push 1)
(assert (not (below w6 limit6)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w7.
(push 1)
(assert (not (below w7 limit7)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w8.
(push 1)
(assert (not (below w8 limit8)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w9.
(push 1)
(assert (not (below w9 limit9)))
(check-sat)
(pop 1)

; expect unsat. Bound (11) on w10.
(push 1)
(assert (not (below w10 limit10)))
(check-sat)
(pop 1)

; The thirds of (6), and the products of thirds that (8) folds with the factor 19.
(define-fun u1 () Int (+ a3 (* two29 (+ a4 (* two28 a5)))))
(define-fun u2 () Int (+ a6 (* two29 (+ a7 (* two28 a8)))))
(define-fun v1 () Int (+ b3 (* two29 (+ b4 (* two28 b5)))))
(define-fun v2 () Int (+ b6 (* two29 (+ b7 (* two28 b8)))))
(define-fun two85 () Int (* two29 two28 two28))
(define-fun multiple () Int (+ (* u1 v2) (* u2 v1) (* two85 u2 v2)))

; expect unsat. Congruence (9).
(push 1)
(assert (not (= (* (nine-limbs a0 a1 a2 a3 a4 a5 a6 a7 a8) (nine-limbs b0 b1 b2 b3 b4 b5 b6 b7 b8))
  (+ (+ (nine-limbs w0 w1 w2 w3 w4 w5 w6 w7 w8) (* two255 (+ w9 (* two29 w10)))) (* p multiple)))))
(check-sat)
(pop 1)
