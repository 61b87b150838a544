/* Linked ahead of a timed implementation, to start it KF_PADDING bytes into a cache line. */
    .text
    .balign 64
    .skip 64 + KF_PADDING
    .section .note.GNU-stack, "", %progbits
