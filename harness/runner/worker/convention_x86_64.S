/* The checked call of convention.h, for the System V ABI. */
#ifdef __x86_64__
    .intel_syntax noprefix

/* Every byte differs, so a register that is only half saved, or is swapped with another, shows. */
#define MARK 0x5a3c96e1d2b4870f
#define GUARD_BYTES 256

    .section .rodata
    .balign 16
guard: .quad MARK, ~MARK
marks: .quad MARK + 1, MARK + 2, MARK + 3, MARK + 4, MARK + 5, MARK + 6

    .local own_stack, uses_avx
    .comm own_stack, 8, 8
    .comm uses_avx, 1, 1

/* Sets that bit of the result, unless the last comparison found equality. */
.macro breach_unless_equal bit
    je 1f
    bts eax, 8 + \bit
1:
.endm

    .text
    .globl kf_call_marked
    .type kf_call_marked, @function
kf_call_marked:
    .cfi_startproc
    .irp register, rbx, rbp, r12, r13, r14, r15
    push \register
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset \register, 0
    .endr
    sub rsp, GUARD_BYTES + 8
    .cfi_adjust_cfa_offset GUARD_BYTES + 8
    mov [rip + own_stack], rsp
    mov [rip + uses_avx], cl
    test cl, cl
    jz 1f
    vzeroupper
1:  movdqa xmm0, [rip + guard]
    .set at, 0
    .rept GUARD_BYTES / 16
    movdqa [rsp + at], xmm0
    .set at, at + 16
    .endr
    .set index, 0
    .irp register, rbx, rbp, r12, r13, r14, r15
    mov \register, [rip + marks + 8 * index]
    .set index, index + 1
    .endr

    call rdx

    movzx eax, al
    .set index, 0
    .irp register, rbx, rbp, r12, r13, r14, r15
    cmp \register, [rip + marks + 8 * index]
    breach_unless_equal index
    .set index, index + 1
    .endr
    cmp rsp, [rip + own_stack]
    breach_unless_equal 6
    mov rsp, [rip + own_stack]

    /* The upper halves go first: until they are cleared, SSE instructions are slow. */
    cmp byte ptr [rip + uses_avx], 0
    je 2f
    .irp number, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    vorps ymm0, ymm0, ymm\number
    .endr
    vextractf128 xmm0, ymm0, 1
    vzeroupper
    ptest xmm0, xmm0
    breach_unless_equal 23

2:  movdqa xmm0, [rip + guard]
    pcmpeqb xmm1, xmm1
    .set at, 0
    .rept GUARD_BYTES / 16
    movdqa xmm2, [rsp + at]
    pcmpeqb xmm2, xmm0
    pand xmm1, xmm2
    .set at, at + 16
    .endr
    pmovmskb ecx, xmm1
    cmp ecx, 0xffff
    breach_unless_equal 7

    pushfq
    pop rcx
    test ecx, 0x400 /* the direction flag */
    breach_unless_equal 8
    cld

    /* Eight values overflow the x87 stack unless it is empty, and after MMX code it is full. That
       is far quicker to see than the tags are to store. */
    .rept 8
    fldz
    .endr
    mov ecx, eax
    fnstsw ax
    xchg ecx, eax
    test ecx, 0x40 /* a stack fault */
    jz 3f
    bts eax, 8 + 9
    fnclex
3:  emms

    add rsp, GUARD_BYTES + 8
    .cfi_adjust_cfa_offset -(GUARD_BYTES + 8)
    .irp register, r15, r14, r13, r12, rbp, rbx
    pop \register
    .cfi_adjust_cfa_offset -8
    .endr
    ret
    .cfi_endproc
    .size kf_call_marked, . - kf_call_marked

/* MXCSR is the low half of the word, without its six status flags; the x87's is the high half. */
    .globl kf_float_controls
    .type kf_float_controls, @function
kf_float_controls:
    stmxcsr [rsp - 8]
    fnstcw [rsp - 4]
    mov eax, [rsp - 8]
    and eax, ~0x3f
    movzx ecx, word ptr [rsp - 4]
    shl rcx, 32
    or rax, rcx
    ret

    .globl kf_set_float_controls
    .type kf_set_float_controls, @function
kf_set_float_controls:
    mov [rsp - 8], rdi
    fnclex /* or unmasking an exception that is pending would raise it */
    ldmxcsr [rsp - 8]
    fldcw [rsp - 4]
    ret
#endif
    .section .note.GNU-stack, "", %progbits
