; Nath and Sarkar, "Kummer versus Montgomery Face-off over Prime Order Fields", appendix A: the
; Karatsuba product and the first phase of reduction.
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

; The inputs, within (5) and (6).
(declare-const a0 Int) (declare-const a1 Int) (declare-const a2 Int)
(declare-const a3 Int) (declare-const a4 Int) (declare-const a5 Int)
(declare-const a6 Int) (declare-const a7 Int) (declare-const a8 Int)
(declare-const a9 Int) (declare-const a10 Int) (declare-const a11 Int)
(declare-const a12 Int) (declare-const a13 Int) (declare-const a14 Int)
(declare-const a15 Int) (declare-const a16 Int) (declare-const a17 Int)
(declare-const b0 Int) (declare-const b1 Int) (declare-const b2 Int)
(declare-const b3 Int) (declare-const b4 Int) (declare-const b5 Int)
(declare-const b6 Int) (declare-const b7 Int) (declare-const b8 Int)
(declare-const b9 Int) (declare-const b10 Int) (declare-const b11 Int)
(declare-const b12 Int) (declare-const b13 Int) (declare-const b14 Int)
(declare-const b15 Int) (declare-const b16 Int) (declare-const b17 Int)
(assert (and (below a0 two29) (below a1 two30) (below a2 two29) (below a3 two29) (below a4 two29)
  (below a5 two29) (below a6 two29) (below a7 two29) (below a8 two29) (below a9 two29)
  (below a10 two29) (below a11 two29) (below a12 two29) (below a13 two29) (below a14 two29)
  (below a15 two29) (below a16 two29) (below a17 two28)))
(assert (and (below b0 two29) (below b1 two30) (below b2 two29) (below b3 two29) (below b4 two29)
  (below b5 two29) (below b6 two29) (below b7 two29) (below b8 two29) (below b9 two29)
  (below b10 two29) (below b11 two29) (below b12 two29) (below b13 two29) (below b14 two29)
  (below b15 two29) (below b16 two29) (below b17 two28)))

; R = U W, by (9) and (10)
(define-fun r0 () Int (* a0 b0))
(define-fun r1 () Int (+ (* a0 b1) (* a1 b0)))
(define-fun r2 () Int (+ (* a0 b2) (* a1 b1) (* a2 b0)))
(define-fun r3 () Int (+ (* a0 b3) (* a1 b2) (* a2 b1) (* a3 b0)))
(define-fun r4 () Int (+ (* a0 b4) (* a1 b3) (* a2 b2) (* a3 b1) (* a4 b0)))
(define-fun r5 () Int (+ (* a0 b5) (* a1 b4) (* a2 b3) (* a3 b2) (* a4 b1) (* a5 b0)))
(define-fun r6 () Int (+ (* a0 b6) (* a1 b5) (* a2 b4) (* a3 b3) (* a4 b2) (* a5 b1) (* a6 b0)))
(define-fun r7 () Int (+ (* a0 b7) (* a1 b6) (* a2 b5) (* a3 b4) (* a4 b3) (* a5 b2) (* a6 b1)
  (* a7 b0)))
(define-fun r8 () Int (+ (* a0 b8) (* a1 b7) (* a2 b6) (* a3 b5) (* a4 b4) (* a5 b3) (* a6 b2)
  (* a7 b1) (* a8 b0)))
(define-fun r9 () Int (+ (* a1 b8) (* a2 b7) (* a3 b6) (* a4 b5) (* a5 b4) (* a6 b3) (* a7 b2)
  (* a8 b1)))
(define-fun r10 () Int (+ (* a2 b8) (* a3 b7) (* a4 b6) (* a5 b5) (* a6 b4) (* a7 b3) (* a8 b2)))
(define-fun r11 () Int (+ (* a3 b8) (* a4 b7) (* a5 b6) (* a6 b5) (* a7 b4) (* a8 b3)))
(define-fun r12 () Int (+ (* a4 b8) (* a5 b7) (* a6 b6) (* a7 b5) (* a8 b4)))
(define-fun r13 () Int (+ (* a5 b8) (* a6 b7) (* a7 b6) (* a8 b5)))
(define-fun r14 () Int (+ (* a6 b8) (* a7 b7) (* a8 b6)))
(define-fun r15 () Int (+ (* a7 b8) (* a8 b7)))
(define-fun r16 () Int (* a8 b8))

; S = V Z
(define-fun s0 () Int (* a9 b9))
(define-fun s1 () Int (+ (* a9 b10) (* a10 b9)))
(define-fun s2 () Int (+ (* a9 b11) (* a10 b10) (* a11 b9)))
(define-fun s3 () Int (+ (* a9 b12) (* a10 b11) (* a11 b10) (* a12 b9)))
(define-fun s4 () Int (+ (* a9 b13) (* a10 b12) (* a11 b11) (* a12 b10) (* a13 b9)))
(define-fun s5 () Int (+ (* a9 b14) (* a10 b13) (* a11 b12) (* a12 b11) (* a13 b10) (* a14 b9)))
(define-fun s6 () Int (+ (* a9 b15) (* a10 b14) (* a11 b13) (* a12 b12) (* a13 b11) (* a14 b10)
  (* a15 b9)))
(define-fun s7 () Int (+ (* a9 b16) (* a10 b15) (* a11 b14) (* a12 b13) (* a13 b12) (* a14 b11)
  (* a15 b10) (* a16 b9)))
(define-fun s8 () Int (+ (* a9 b17) (* a10 b16) (* a11 b15) (* a12 b14) (* a13 b13) (* a14 b12)
  (* a15 b11) (* a16 b10) (* a17 b9)))
(define-fun s9 () Int (+ (* a10 b17) (* a11 b16) (* a12 b15) (* a13 b14) (* a14 b13) (* a15 b12)
  (* a16 b11) (* a17 b10)))
(define-fun s10 () Int (+ (* a11 b17) (* a12 b16) (* a13 b15) (* a14 b14) (* a15 b13) (* a16 b12)
  (* a17 b11)))
(define-fun s11 () Int (+ (* a12 b17) (* a13 b16) (* a14 b15) (* a15 b14) (* a16 b13) (* a17 b12)))
(define-fun s12 () Int (+ (* a13 b17) (* a14 b16) (* a15 b15) (* a16 b14) (* a17 b13)))
(define-fun s13 () Int (+ (* a14 b17) (* a15 b16) (* a16 b15) (* a17 b14)))
(define-fun s14 () Int (+ (* a15 b17) (* a16 b16) (* a17 b15)))
(define-fun s15 () Int (+ (* a16 b17) (* a17 b16)))
(define-fun s16 () Int (* a17 b17))

; T = (U + V)(W + Z), where x and y are the limbs of the two sums
(define-fun x0 () Int (+ a0 a9))
(define-fun x1 () Int (+ a1 a10))
(define-fun x2 () Int (+ a2 a11))
(define-fun x3 () Int (+ a3 a12))
(define-fun x4 () Int (+ a4 a13))
(define-fun x5 () Int (+ a5 a14))
(define-fun x6 () Int (+ a6 a15))
(define-fun x7 () Int (+ a7 a16))
(define-fun x8 () Int (+ a8 a17))
(define-fun y0 () Int (+ b0 b9))
(define-fun y1 () Int (+ b1 b10))
(define-fun y2 () Int (+ b2 b11))
(define-fun y3 () Int (+ b3 b12))
(define-fun y4 () Int (+ b4 b13))
(define-fun y5 () Int (+ b5 b14))
(define-fun y6 () Int (+ b6 b15))
(define-fun y7 () Int (+ b7 b16))
(define-fun y8 () Int (+ b8 b17))
(define-fun t0 () Int (* x0 y0))
(define-fun t1 () Int (+ (* x0 y1) (* x1 y0)))
(define-fun t2 () Int (+ (* x0 y2) (* x1 y1) (* x2 y0)))
(define-fun t3 () Int (+ (* x0 y3) (* x1 y2) (* x2 y1) (* x3 y0)))
(define-fun t4 () Int (+ (* x0 y4) (* x1 y3) (* x2 y2) (* x3 y1) (* x4 y0)))
(define-fun t5 () Int (+ (* x0 y5) (* x1 y4) (* x2 y3) (* x3 y2) (* x4 y1) (* x5 y0)))
(define-fun t6 () Int (+ (* x0 y6) (* x1 y5) (* x2 y4) (* x3 y3) (* x4 y2) (* x5 y1) (* x6 y0)))
(define-fun t7 () Int (+ (* x0 y7) (* x1 y6) (* x2 y5) (* x3 y4) (* x4 y3) (* x5 y2) (* x6 y1)
  (* x7 y0)))
(define-fun t8 () Int (+ (* x0 y8) (* x1 y7) (* x2 y6) (* x3 y5) (* x4 y4) (* x5 y3) (* x6 y2)
  (* x7 y1) (* x8 y0)))
(define-fun t9 () Int (+ (* x1 y8) (* x2 y7) (* x3 y6) (* x4 y5) (* x5 y4) (* x6 y3) (* x7 y2)
  (* x8 y1)))
(define-fun t10 () Int (+ (* x2 y8) (* x3 y7) (* x4 y6) (* x5 y5) (* x6 y4) (* x7 y3) (* x8 y2)))
(define-fun t11 () Int (+ (* x3 y8) (* x4 y7) (* x5 y6) (* x6 y5) (* x7 y4) (* x8 y3)))
(define-fun t12 () Int (+ (* x4 y8) (* x5 y7) (* x6 y6) (* x7 y5) (* x8 y4)))
(define-fun t13 () Int (+ (* x5 y8) (* x6 y7) (* x7 y6) (* x8 y5)))
(define-fun t14 () Int (+ (* x6 y8) (* x7 y7) (* x8 y6)))
(define-fun t15 () Int (+ (* x7 y8) (* x8 y7)))
(define-fun t16 () Int (* x8 y8))

; H, by (12)
(define-fun h0 () Int (+ r0 (* 2 s0) (* 2 (- t9 r9 s9))))
(define-fun h1 () Int (+ r1 (* 2 s1) (* 2 (- t10 r10 s10))))
(define-fun h2 () Int (+ r2 (* 2 s2) (* 2 (- t11 r11 s11))))
(define-fun h3 () Int (+ r3 (* 2 s3) (* 2 (- t12 r12 s12))))
(define-fun h4 () Int (+ r4 (* 2 s4) (* 2 (- t13 r13 s13))))
(define-fun h5 () Int (+ r5 (* 2 s5) (* 2 (- t14 r14 s14))))
(define-fun h6 () Int (+ r6 (* 2 s6) (* 2 (- t15 r15 s15))))
(define-fun h7 () Int (+ r7 (* 2 s7) (* 2 (- t16 r16 s16))))
(define-fun h8 () Int (+ r8 (* 2 s8)))
(define-fun h9 () Int (+ r9 (* 2 s9) (- t0 r0 s0)))
(define-fun h10 () Int (+ r10 (* 2 s10) (- t1 r1 s1)))
(define-fun h11 () Int (+ r11 (* 2 s11) (- t2 r2 s2)))
(define-fun h12 () Int (+ r12 (* 2 s12) (- t3 r3 s3)))
(define-fun h13 () Int (+ r13 (* 2 s13) (- t4 r4 s4)))
(define-fun h14 () Int (+ r14 (* 2 s14) (- t5 r5 s5)))
(define-fun h15 () Int (+ r15 (* 2 s15) (- t6 r6 s6)))
(define-fun h16 () Int (+ r16 (* 2 s16) (- t7 r7 s7)))
(define-fun h17 () Int (- t8 r8 s8))

; expect sat. With every limb at its largest, some column passes 2^63.
(push 1)
(assert (and (= a0 (- two29 1)) (= a1 (- two30 1)) (= a2 (- two29 1)) (= a3 (- two29 1)) (= a4
  (- two29 1)) (= a5 (- two29 1)) (= a6 (- two29 1)) (= a7 (- two29 1)) (= a8 (- two29 1)) (= a9
  (- two29 1)) (= a10 (- two29 1)) (= a11 (- two29 1)) (= a12 (- two29 1)) (= a13 (- two29 1)) (=
  a14 (- two29 1)) (= a15 (- two29 1)) (= a16 (- two29 1)) (= a17 (- two28 1)) (= b0 (- two29 1)) (=
  b1 (- two30 1)) (= b2 (- two29 1)) (= b3 (- two29 1)) (= b4 (- two29 1)) (= b5 (- two29 1)) (= b6
  (- two29 1)) (= b7 (- two29 1)) (= b8 (- two29 1)) (= b9 (- two29 1)) (= b10 (- two29 1)) (= b11
  (- two29 1)) (= b12 (- two29 1)) (= b13 (- two29 1)) (= b14 (- two29 1)) (= b15 (- two29 1)) (=
  b16 (- two29 1)) (= b17 (- two28 1))))
(assert (or (> (* 2 h0) two64) (> (* 2 h1) two64) (> (* 2 h2) two64) (> (* 2 h3) two64) (> (* 2 h4)
  two64) (> (* 2 h5) two64) (> (* 2 h6) two64) (> (* 2 h7) two64) (> (* 2 h8) two64) (> (* 2 h9)
  two64) (> (* 2 h10) two64) (> (* 2 h11) two64) (> (* 2 h12) two64) (> (* 2 h13) two64) (>
  (* 2 h14) two64) (> (* 2 h15) two64) (> (* 2 h16) two64) (> (* 2 h17) two64)))
(check-sat)
(pop 1)

; Products of sums are multiplied out first, so that Karatsuba's cancellation shows.

; expect unsat. Column 0 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h0 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 1 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h1 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 2 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h2 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 3 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h3 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 4 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h4 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 5 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h5 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 6 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h6 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 7 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h7 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 8 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h8 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 9 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h9 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 10 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h10 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 11 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h11 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 12 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h12 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 13 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h13 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 14 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h14 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 15 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h15 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 16 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h16 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; expect unsat. Column 17 is not negative, and is below 2^63.14.
(push 1)
(assert (not (below h17 column-limit)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)

; What is folded: V Z, and the columns of F that stand at limb 18 and above.
(define-fun multiple () Int (* 2 (+ (* (nine-limbs a9 a10 a11 a12 a13 a14 a15 a16 a17) (nine-limbs
  b9 b10 b11 b12 b13 b14 b15 b16 b17)) (nine-limbs (- t9 r9 s9) (- t10 r10 s10) (- t11 r11 s11)
  (- t12 r12 s12) (- t13 r13 s13) (- t14 r14 s14) (- t15 r15 s15) (- t16 r16 s16) 0))))

; expect unsat. H is congruent to A B.
(push 1)
(assert (not (= (- (* (+ (nine-limbs a0 a1 a2 a3 a4 a5 a6 a7 a8) (* two261 (nine-limbs a9 a10 a11
  a12 a13 a14 a15 a16 a17))) (+ (nine-limbs b0 b1 b2 b3 b4 b5 b6 b7 b8) (* two261 (nine-limbs b9 b10
  b11 b12 b13 b14 b15 b16 b17)))) (+ (nine-limbs h0 h1 h2 h3 h4 h5 h6 h7 h8) (* two261 (nine-limbs
  h9 h10 h11 h12 h13 h14 h15 h16 h17))) (* p multiple)) 0)))
(check-sat-using (then (using-params simplify :som true :som_blowup 1000000) smt))
(pop 1)
