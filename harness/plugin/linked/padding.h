/* Goes ahead of a timed implementation, to start it KF_PADDING bytes after a cache line does. It is
   compiled with the user's flags, so it is in the oldest C. */
#define KF_QUOTE(text) #text
#define KF_SKIP(bytes) ".skip 64 + " KF_QUOTE(bytes)
__asm__(".pushsection .text; .balign 64; " KF_SKIP(KF_PADDING) "; .popsection");
#undef KF_SKIP
#undef KF_QUOTE
