; Nath and Sarkar, "Reduction Modulo 2^448 - 2^224 - 1": algorithm 2 (sub448) and theorem 2.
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

; The instruction sub of (15) and (16), as functions of t = x - (y + b).
(define-fun difference ((t Int)) Int (ite (>= t 0) t (+ two64 t)))
(define-fun borrow ((t Int)) Int (ite (>= t 0) 0 1))

; The inputs. Below, u, v and z are the paper's h(0), h(1) and h(2), and x.t is the t that gives
; limb x.
(declare-const f0 Int) (declare-const f1 Int) (declare-const f2 Int)
(declare-const f3 Int) (declare-const f4 Int) (declare-const f5 Int)
(declare-const f6 Int) (declare-const g0 Int) (declare-const g1 Int)
(declare-const g2 Int) (declare-const g3 Int) (declare-const g4 Int)
(declare-const g5 Int) (declare-const g6 Int)
(assert (and (below f0 two64) (below f1 two64) (below f2 two64) (below f3 two64) (below f4 two64)
  (below f5 two64) (below f6 two64) (below g0 two64) (below g1 two64) (below g2 two64)
  (below g3 two64) (below g4 two64) (below g5 two64) (below g6 two64)))

; Steps 4-7
(define-fun u0.t () Int (- f0 g0))
(define-fun u0 () Int (difference u0.t))
(define-fun u1.t () Int (- f1 g1 (borrow u0.t)))
(define-fun u1 () Int (difference u1.t))
(define-fun u2.t () Int (- f2 g2 (borrow u1.t)))
(define-fun u2 () Int (difference u2.t))
(define-fun u3.t () Int (- f3 g3 (borrow u2.t)))
(define-fun u3 () Int (difference u3.t))
(define-fun u4.t () Int (- f4 g4 (borrow u3.t)))
(define-fun u4 () Int (difference u4.t))
(define-fun u5.t () Int (- f5 g5 (borrow u4.t)))
(define-fun u5 () Int (difference u5.t))
(define-fun u6.t () Int (- f6 g6 (borrow u5.t)))
(define-fun u6 () Int (difference u6.t))

; Steps 8-16
(define-fun d1 () Int (borrow u6.t))
(define-fun v0.t () Int (- u0 d1))
(define-fun v0 () Int (difference v0.t))
(define-fun v1.t () Int (- u1 0 (borrow v0.t)))
(define-fun v1 () Int (difference v1.t))
(define-fun v2.t () Int (- u2 0 (borrow v1.t)))
(define-fun v2 () Int (difference v2.t))
(define-fun v3.t () Int (- u3 (* two32 d1) (borrow v2.t)))
(define-fun v3 () Int (difference v3.t))
(define-fun v4.t () Int (- u4 0 (borrow v3.t)))
(define-fun v4 () Int (difference v4.t))
(define-fun v5.t () Int (- u5 0 (borrow v4.t)))
(define-fun v5 () Int (difference v5.t))
(define-fun v6.t () Int (- u6 0 (borrow v5.t)))
(define-fun v6 () Int (difference v6.t))

; Steps 17-23
(define-fun d2 () Int (borrow v6.t))
(define-fun z0.t () Int (- v0 d2))
(define-fun z0 () Int (difference z0.t))
(define-fun z1.t () Int (- v1 0 (borrow z0.t)))
(define-fun z1 () Int (difference z1.t))
(define-fun z2.t () Int (- v2 0 (borrow z1.t)))
(define-fun z2 () Int (difference z2.t))
(define-fun z3.t () Int (- v3 (* two32 d2) (borrow z2.t)))
(define-fun z3 () Int (difference z3.t))
(define-fun z4 () Int v4)
(define-fun z5 () Int v5)
(define-fun z6 () Int v6)

; expect sat. The second correction has work to do for some input.
(push 1)
(assert (= d2 1))
(check-sat)
(pop 1)

; expect unsat. Step 22 never borrows.
(push 1)
(assert (not (= (borrow z3.t) 0)))
(check-sat)
(pop 1)

; expect unsat. Theorem 2: every limb of the output fits 64 bits.
(push 1)
(assert (not (and (below z0 two64) (below z1 two64) (below z2 two64) (below z3 two64)
  (below z4 two64) (below z5 two64) (below z6 two64))))
(check-sat)
(pop 1)

; expect unsat. Theorem 2: the output is f - g plus 0, p or 2p.
(push 1)
(assert (not (= (seven-limbs z0 z1 z2 z3 z4 z5 z6) (+ (- (seven-limbs f0 f1 f2 f3 f4 f5 f6)
  (seven-limbs g0 g1 g2 g3 g4 g5 g6)) (* p (+ d1 d2))))))
(check-sat)
(pop 1)

; expect sat. Against the printed proof, step 13 can borrow with no borrow coming in.
(push 1)
(assert (= (seven-limbs f0 f1 f2 f3 f4 f5 f6) 0))
(assert (= (seven-limbs g0 g1 g2 g3 g4 g5 g6) (- two448 1)))
(assert (and (= (borrow v2.t) 0) (= (borrow v3.t) 1)))
(check-sat)
(pop 1)
