; Karati and Sarkar, "Kummer for Genus One over Prime Order Fields", section 4.7: mult overflows in
; radix 2^26.
; Each question is marked with the answer that it must get.
(set-logic ALL)
(define-fun two21 () Int 2097152)
(define-fun two26 () Int 67108864)
(define-fun two32 () Int 4294967296)
(define-fun two64 () Int 18446744073709551616)
(define-fun below ((x Int) (limit Int)) Bool (and (<= 0 x) (< x limit)))

; p = 2^255 - 19 in ten limbs of 26 bits. The last holds 21, so h = 2^5 * 19.
(define-fun h () Int 608)
(define-fun square () Int (* (- two26 1) (- two26 1)))

; Two proper polynomials.
(declare-const a0 Int) (declare-const a1 Int) (declare-const a2 Int)
(declare-const a3 Int) (declare-const a4 Int) (declare-const a5 Int)
(declare-const a6 Int) (declare-const a7 Int) (declare-const a8 Int)
(declare-const a9 Int) (declare-const b0 Int) (declare-const b1 Int)
(declare-const b2 Int) (declare-const b3 Int) (declare-const b4 Int)
(declare-const b5 Int) (declare-const b6 Int) (declare-const b7 Int)
(declare-const b8 Int) (declare-const b9 Int)
(assert (and (below a0 two26) (below a1 two26) (below a2 two26) (below a3 two26) (below a4 two26)
  (below a5 two26) (below a6 two26) (below a7 two26) (below a8 two26) (below a9 two21)))
(assert (and (below b0 two26) (below b1 two26) (below b2 two26) (below b3 two26) (below b4 two26)
  (below b5 two26) (below b6 two26) (below b7 two26) (below b8 two26) (below b9 two21)))

; polyMult, by (22)
(define-fun c0 () Int (* a0 b0))
(define-fun c1 () Int (+ (* a0 b1) (* a1 b0)))
(define-fun c2 () Int (+ (* a0 b2) (* a1 b1) (* a2 b0)))
(define-fun c3 () Int (+ (* a0 b3) (* a1 b2) (* a2 b1) (* a3 b0)))
(define-fun c4 () Int (+ (* a0 b4) (* a1 b3) (* a2 b2) (* a3 b1) (* a4 b0)))
(define-fun c5 () Int (+ (* a0 b5) (* a1 b4) (* a2 b3) (* a3 b2) (* a4 b1) (* a5 b0)))
(define-fun c6 () Int (+ (* a0 b6) (* a1 b5) (* a2 b4) (* a3 b3) (* a4 b2) (* a5 b1) (* a6 b0)))
(define-fun c7 () Int (+ (* a0 b7) (* a1 b6) (* a2 b5) (* a3 b4) (* a4 b3) (* a5 b2) (* a6 b1)
  (* a7 b0)))
(define-fun c8 () Int (+ (* a0 b8) (* a1 b7) (* a2 b6) (* a3 b5) (* a4 b4) (* a5 b3) (* a6 b2)
  (* a7 b1) (* a8 b0)))
(define-fun c9 () Int (+ (* a0 b9) (* a1 b8) (* a2 b7) (* a3 b6) (* a4 b5) (* a5 b4) (* a6 b3)
  (* a7 b2) (* a8 b1) (* a9 b0)))
(define-fun c10 () Int (+ (* a1 b9) (* a2 b8) (* a3 b7) (* a4 b6) (* a5 b5) (* a6 b4) (* a7 b3)
  (* a8 b2) (* a9 b1)))
(define-fun c11 () Int (+ (* a2 b9) (* a3 b8) (* a4 b7) (* a5 b6) (* a6 b5) (* a7 b4) (* a8 b3)
  (* a9 b2)))
(define-fun c12 () Int (+ (* a3 b9) (* a4 b8) (* a5 b7) (* a6 b6) (* a7 b5) (* a8 b4) (* a9 b3)))
(define-fun c13 () Int (+ (* a4 b9) (* a5 b8) (* a6 b7) (* a7 b6) (* a8 b5) (* a9 b4)))
(define-fun c14 () Int (+ (* a5 b9) (* a6 b8) (* a7 b7) (* a8 b6) (* a9 b5)))
(define-fun c15 () Int (+ (* a6 b9) (* a7 b8) (* a8 b7) (* a9 b6)))
(define-fun c16 () Int (+ (* a7 b9) (* a8 b8) (* a9 b7)))
(define-fun c17 () Int (+ (* a8 b9) (* a9 b8)))
(define-fun c18 () Int (* a9 b9))

; fold
(define-fun folded0 () Int (+ c0 (* h c10)))
(define-fun folded1 () Int (+ c1 (* h c11)))
(define-fun folded2 () Int (+ c2 (* h c12)))
(define-fun folded3 () Int (+ c3 (* h c13)))
(define-fun folded4 () Int (+ c4 (* h c14)))
(define-fun folded5 () Int (+ c5 (* h c15)))
(define-fun folded6 () Int (+ c6 (* h c16)))
(define-fun folded7 () Int (+ c7 (* h c17)))
(define-fun folded8 () Int (+ c8 (* h c18)))

; expect sat. With every limb at its largest, the first coefficient after fold passes 2^64.
(push 1)
(assert (and (= a0 (- two26 1)) (= a1 (- two26 1)) (= a2 (- two26 1)) (= a3 (- two26 1)) (= a4
  (- two26 1)) (= a5 (- two26 1)) (= a6 (- two26 1)) (= a7 (- two26 1)) (= a8 (- two26 1)) (= a9
  (- two21 1)) (= b0 (- two26 1)) (= b1 (- two26 1)) (= b2 (- two26 1)) (= b3 (- two26 1)) (= b4
  (- two26 1)) (= b5 (- two26 1)) (= b6 (- two26 1)) (= b7 (- two26 1)) (= b8 (- two26 1)) (= b9
  (- two21 1))))
(assert (>= folded0 two64))
(check-sat)
(pop 1)

; expect unsat. Coefficient 1 does fit.
(push 1)
(assert (not (below folded1 two64)))
(check-sat)
(pop 1)

; expect unsat. Coefficient 2 does fit.
(push 1)
(assert (not (below folded2 two64)))
(check-sat)
(pop 1)

; expect unsat. Coefficient 3 does fit.
(push 1)
(assert (not (below folded3 two64)))
(check-sat)
(pop 1)

; expect unsat. Coefficient 4 does fit.
(push 1)
(assert (not (below folded4 two64)))
(check-sat)
(pop 1)

; expect unsat. Coefficient 5 does fit.
(push 1)
(assert (not (below folded5 two64)))
(check-sat)
(pop 1)

; expect unsat. Coefficient 6 does fit.
(push 1)
(assert (not (below folded6 two64)))
(check-sat)
(pop 1)

; expect unsat. Coefficient 7 does fit.
(push 1)
(assert (not (below folded7 two64)))
(check-sat)
(pop 1)

; expect unsat. Coefficient 8 does fit.
(push 1)
(assert (not (below folded8 two64)))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c0.
(push 1)
(assert (not (<= 0 c0 (* 1 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c1.
(push 1)
(assert (not (<= 0 c1 (* 2 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c2.
(push 1)
(assert (not (<= 0 c2 (* 3 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c3.
(push 1)
(assert (not (<= 0 c3 (* 4 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c4.
(push 1)
(assert (not (<= 0 c4 (* 5 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c5.
(push 1)
(assert (not (<= 0 c5 (* 6 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c6.
(push 1)
(assert (not (<= 0 c6 (* 7 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c7.
(push 1)
(assert (not (<= 0 c7 (* 8 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c8.
(push 1)
(assert (not (<= 0 c8 (* 9 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c9.
(push 1)
(assert (not (<= 0 c9 (* 10 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c10.
(push 1)
(assert (not (<= 0 c10 (* 9 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c11.
(push 1)
(assert (not (<= 0 c11 (* 8 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c12.
(push 1)
(assert (not (<= 0 c12 (* 7 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c13.
(push 1)
(assert (not (<= 0 c13 (* 6 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c14.
(push 1)
(assert (not (<= 0 c14 (* 5 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c15.
(push 1)
(assert (not (<= 0 c15 (* 4 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c16.
(push 1)
(assert (not (<= 0 c16 (* 3 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c17.
(push 1)
(assert (not (<= 0 c17 (* 2 square))))
(check-sat)
(pop 1)

; expect unsat. Bound (23) on c18.
(push 1)
(assert (not (<= 0 c18 (* 1 square))))
(check-sat)
(pop 1)
