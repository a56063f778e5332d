/* Where the ROM hands over, and the two functions of libc that a driver may use. They are in
 * assembly because a compiler would turn their loops back into calls to themselves. */
#include "machine.h"

    .section .entry, "ax"
    movq $0, PAGE_DIRECTORY         /* unmap the first large page */
    mov %cr3, %rax
    mov %rax, %cr3
    mov $STACK_TOP, %esp
    call harness_main

    mov $BOCHS_SHUTDOWN, %dx
    lea password(%rip), %rsi
    mov $password_end - password, %ecx
    rep outsb
    hlt
password:
    .ascii "Shutdown"
password_end:

    .text
    .globl memcpy
memcpy:
    mov %rdi, %rax
    mov %rdx, %rcx
    rep movsb
    ret

    .globl memset
memset:
    mov %rdi, %r8
    mov %esi, %eax
    mov %rdx, %rcx
    rep stosb
    mov %r8, %rax
    ret

    .section .note.GNU-stack, "", @progbits
