// Solutions in Java.
#ifndef KF_SOLUTIONS_LANGUAGES_JAVA
#define KF_SOLUTIONS_LANGUAGES_JAVA

#include "check/languages/solution.h"

extern const kf_language kf_java;

#endif
