; Nath and Sarkar, "Reduction Modulo 2^448 - 2^224 - 1", appendix A: the reduction (17)-(19) needs a
; fourth step.
; Each question is marked with the answer that it must get.
(set-logic ALL)
(define-fun two224 () Int 26959946667150639794667015087019630673637144422540572481103610249216)
(define-fun two448 () Int (* two224 two224))
(define-fun two672 () Int (* two448 two224))
(define-fun p () Int (- two448 two224 1))
(define-fun below ((x Int) (limit Int)) Bool (and (<= 0 x) (< x limit)))
(define-fun fold ((x Int)) Int (+ (mod x two448) (* (+ two224 1) (div x two448))))

; The input has 14 limbs.
(declare-const z Int)
(assert (below z (* two448 two448)))
(define-fun after17 () Int (+ (mod z two672) (* (+ two448 two224) (div z two672))))
(define-fun after18 () Int (fold after17))
(define-fun after19 () Int (fold after18))

; expect sat. The counterexample: z = 2^672 - 1 still has 449 bits after three steps.
(push 1)
(assert (= z (- two672 1)))
(assert (>= after19 two448))
(check-sat)
(pop 1)

; expect unsat. The three steps do keep the residue.
(push 1)
(assert (not (= z (+ after19 (* p (+ (* two224 (div z two672)) (div after17 two448)
  (div after18 two448)))))))
(check-sat)
(pop 1)

; expect unsat. They leave at most one bit too many.
(push 1)
(assert (not (below after19 (* 2 two448))))
(check-sat)
(pop 1)

; expect unsat. A fourth step always finishes.
(push 1)
(assert (not (below (fold after19) two448)))
(check-sat)
(pop 1)
