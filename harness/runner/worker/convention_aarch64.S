/* The checked call of convention.h, for AAPCS64. Of v8 to v15 only the low halves must be kept. */
#ifdef __aarch64__

#define GUARD_BYTES 256
#define SAVED_BYTES 160

    .local own_stack
    .comm own_stack, 8, 8

/* Every byte differs, so a register that is only half saved shows. Each gets its own number added. */
.macro load_mark
    ldr x9, =0x5a3c96e1d2b4870f
.endm

/* Sets that bit of the result, unless the last comparison found equality. */
.macro breach_unless_equal bit
    cset w11, ne
    orr w0, w0, w11, lsl 8 + \bit
.endm

.macro kept_registers operation
    \operation x29, x30, [sp]
    \operation x19, x20, [sp, 16]
    \operation x21, x22, [sp, 32]
    \operation x23, x24, [sp, 48]
    \operation x25, x26, [sp, 64]
    \operation x27, x28, [sp, 80]
    \operation d8, d9, [sp, 96]
    \operation d10, d11, [sp, 112]
    \operation d12, d13, [sp, 128]
    \operation d14, d15, [sp, 144]
.endm

    .text
    .globl kf_call_marked
    .type kf_call_marked, %function
kf_call_marked:
    .cfi_startproc
    .cfi_undefined x30 /* a trace of the stack ends here */
    sub sp, sp, SAVED_BYTES
    kept_registers stp
    sub sp, sp, GUARD_BYTES
    mov x10, sp
    adrp x11, own_stack
    str x10, [x11, :lo12:own_stack]
    load_mark
    .rept GUARD_BYTES / 16
    stp x9, x9, [x10], 16
    .endr
    .irp number, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
    add x\number, x9, \number
    .endr
    .irp number, 8, 9, 10, 11, 12, 13, 14, 15
    add x10, x9, \number
    fmov d\number, x10
    .endr

    blr x2

    and w0, w0, 0xff
    load_mark
    .irp number, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
    sub x10, x\number, x9
    cmp x10, \number
    breach_unless_equal (\number-19)
    .endr
    .irp number, 8, 9, 10, 11, 12, 13, 14, 15
    fmov x10, d\number
    sub x10, x10, x9
    cmp x10, \number
    breach_unless_equal (\number+3)
    .endr
    adrp x10, own_stack
    ldr x10, [x10, :lo12:own_stack]
    cmp sp, x10
    breach_unless_equal 19
    mov sp, x10
    cmp x9, x9
    .rept GUARD_BYTES / 16
    ldp x12, x13, [x10], 16
    ccmp x12, x9, 0, eq
    ccmp x13, x9, 0, eq
    .endr
    breach_unless_equal 20

    add sp, sp, GUARD_BYTES
    kept_registers ldp
    add sp, sp, SAVED_BYTES
    ret
    .cfi_endproc
    .size kf_call_marked, . - kf_call_marked

    .globl kf_float_controls
    .type kf_float_controls, %function
kf_float_controls:
    mrs x0, fpcr
    ret

    .globl kf_set_float_controls
    .type kf_set_float_controls, %function
kf_set_float_controls:
    msr fpcr, x0
    ret
#endif
    .section .note.GNU-stack, "", %progbits
