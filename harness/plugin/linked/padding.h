/* Goes ahead of a timed implementation, to start it KF_PADDING bytes after a cache line does. It
   also starts the constants on a page, so that the length of a name moves no address after them. It
   is compiled with the user's flags, so it is in the oldest C. */
#define KF_QUOTE(text) #text
#define KF_SKIP(bytes) ".skip 64 + " KF_QUOTE(bytes)
__asm__(".pushsection .text; .balign 64; " KF_SKIP(KF_PADDING) "; .popsection");
__asm__(".pushsection .rodata; .balign 4096; .skip 64; .popsection");
#undef KF_SKIP
#undef KF_QUOTE
