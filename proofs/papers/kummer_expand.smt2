; Karati and Sarkar, "Kummer for Genus One over Prime Order Fields", section 4.7: multe does not
; overflow in radix 2^26.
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

; The coefficients of polyMult, within (23).
(declare-const c0 Int) (declare-const c1 Int) (declare-const c2 Int)
(declare-const c3 Int) (declare-const c4 Int) (declare-const c5 Int)
(declare-const c6 Int) (declare-const c7 Int) (declare-const c8 Int)
(declare-const c9 Int) (declare-const c10 Int) (declare-const c11 Int)
(declare-const c12 Int) (declare-const c13 Int) (declare-const c14 Int)
(declare-const c15 Int) (declare-const c16 Int) (declare-const c17 Int)
(declare-const c18 Int)
(assert (and (<= 0 c0 (* 1 square)) (<= 0 c1 (* 2 square)) (<= 0 c2 (* 3 square)) (<= 0 c3
  (* 4 square)) (<= 0 c4 (* 5 square)) (<= 0 c5 (* 6 square)) (<= 0 c6 (* 7 square)) (<= 0 c7
  (* 8 square)) (<= 0 c8 (* 9 square)) (<= 0 c9 (* 10 square)) (<= 0 c10 (* 9 square)) (<= 0 c11
  (* 8 square)) (<= 0 c12 (* 7 square)) (<= 0 c13 (* 6 square)) (<= 0 c14 (* 5 square)) (<= 0 c15
  (* 4 square)) (<= 0 c16 (* 3 square)) (<= 0 c17 (* 2 square)) (<= 0 c18 (* 1 square))))

; expand, by table 9
(define-fun s0 () Int 0)
(define-fun d10 () Int (mod (+ c10 s0) two26))
(define-fun s1 () Int (div (+ c10 s0) two26))
(define-fun d11 () Int (mod (+ c11 s1) two26))
(define-fun s2 () Int (div (+ c11 s1) two26))
(define-fun d12 () Int (mod (+ c12 s2) two26))
(define-fun s3 () Int (div (+ c12 s2) two26))
(define-fun d13 () Int (mod (+ c13 s3) two26))
(define-fun s4 () Int (div (+ c13 s3) two26))
(define-fun d14 () Int (mod (+ c14 s4) two26))
(define-fun s5 () Int (div (+ c14 s4) two26))
(define-fun d15 () Int (mod (+ c15 s5) two26))
(define-fun s6 () Int (div (+ c15 s5) two26))
(define-fun d16 () Int (mod (+ c16 s6) two26))
(define-fun s7 () Int (div (+ c16 s6) two26))
(define-fun d17 () Int (mod (+ c17 s7) two26))
(define-fun s8 () Int (div (+ c17 s7) two26))
(define-fun d18 () Int (mod (+ c18 s8) two26))
(define-fun s9 () Int (div (+ c18 s8) two26))
(define-fun d19 () Int s9)

; fold
(define-fun folded0 () Int (+ c0 (* h d10)))
(define-fun folded1 () Int (+ c1 (* h d11)))
(define-fun folded2 () Int (+ c2 (* h d12)))
(define-fun folded3 () Int (+ c3 (* h d13)))
(define-fun folded4 () Int (+ c4 (* h d14)))
(define-fun folded5 () Int (+ c5 (* h d15)))
(define-fun folded6 () Int (+ c6 (* h d16)))
(define-fun folded7 () Int (+ c7 (* h d17)))
(define-fun folded8 () Int (+ c8 (* h d18)))
(define-fun folded9 () Int (+ c9 (* h d19)))

; expect sat. expand has work to do for some input.
(push 1)
(assert (> d19 0))
(check-sat)
(pop 1)

; expect unsat. expand itself does not overflow.
(push 1)
(assert (not (and (below (+ c10 s0) two64) (below (+ c11 s1) two64) (below (+ c12 s2) two64) (below
  (+ c13 s3) two64) (below (+ c14 s4) two64) (below (+ c15 s5) two64) (below (+ c16 s6) two64)
  (below (+ c17 s7) two64) (below (+ c18 s8) two64))))
(check-sat)
(pop 1)

; expect unsat. expand keeps the value of the upper half.
(push 1)
(assert (not (= (+ c10 (* two26 (+ c11 (* two26 (+ c12 (* two26 (+ c13 (* two26 (+ c14 (* two26 (+
  c15 (* two26 (+ c16 (* two26 (+ c17 (* two26 c18)))))))))))))))) (+ d10 (* two26 (+ d11 (* two26
  (+ d12 (* two26 (+ d13 (* two26 (+ d14 (* two26 (+ d15 (* two26 (+ d16 (* two26 (+ d17 (* two26 (+
  d18 (* two26 d19)))))))))))))))))))))
(check-sat)
(pop 1)

; expect unsat. A 32-bit multiplier can apply h.
(push 1)
(assert (not (and (below d10 two32) (below d11 two32) (below d12 two32) (below d13 two32)
  (below d14 two32) (below d15 two32) (below d16 two32) (below d17 two32) (below d18 two32)
  (below d19 two32))))
(check-sat)
(pop 1)

; expect unsat. Every coefficient after fold fits 64 bits.
(push 1)
(assert (not (and (below folded0 two64) (below folded1 two64) (below folded2 two64)
  (below folded3 two64) (below folded4 two64) (below folded5 two64) (below folded6 two64)
  (below folded7 two64) (below folded8 two64) (below folded9 two64))))
(check-sat)
(pop 1)
