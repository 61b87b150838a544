// Solutions in Java.
#ifndef KF_SOLUTIONS_LANGUAGES_JAVA
#define KF_SOLUTIONS_LANGUAGES_JAVA

#include "solutions/languages/solution.h"

extern const kf_language kf_java;

#endif
