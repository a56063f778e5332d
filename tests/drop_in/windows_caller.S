/* call_as_windows(function, arguments): calls with six arguments by the Windows convention.
 * Returns 0 if every register that the callee must keep was kept. */
	.text
	.globl call_as_windows
call_as_windows:
.irp r, rbx, rbp, r12, r13, r14, r15
	push %\r
.endr
	sub $8, %rsp
	push 40(%rsi)
	push 32(%rsi)
	sub $32, %rsp
	mov %rdi, %rax
	mov (%rsi), %rcx
	mov 8(%rsi), %rdx
	mov 16(%rsi), %r8
	mov 24(%rsi), %r9
.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	mov $\n, %ebx
	movq %rbx, %xmm\n
	punpcklqdq %xmm\n, %xmm\n
.endr
.irp r, rbx, rbp, rdi, rsi, r12, r13, r14, r15
	mov $0x5eed, %\r
.endr
	call *%rax
	xor %eax, %eax
.irp r, rbx, rbp, rdi, rsi, r12, r13, r14, r15
	xor $0x5eed, %\r
	or %\r, %rax
.endr
.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
.rept 2
	movq %xmm\n, %rcx
	xor $\n, %rcx
	or %rcx, %rax
	psrldq $8, %xmm\n
.endr
.endr
	add $56, %rsp
.irp r, r15, r14, r13, r12, rbp, rbx
	pop %\r
.endr
	ret

	.section .note.GNU-stack, "", %progbits
