// What IPython adds to Python: !shell, %magic and help?. As in IPython, these escapes are known by
// their place in a logical line, which goes on while a bracket or a string is open, or after a \.
#ifndef KF_SOLUTIONS_SOURCES_IPYTHON
#define KF_SOLUTIONS_SOURCES_IPYTHON

// A copy, to be freed, with None in place of each escape. Lines keep their numbers.
char *kf_without_escapes(const char *source);

#endif
