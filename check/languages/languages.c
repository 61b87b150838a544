#include "check/languages/languages.h"

#include "check/languages/c.h"
#include "check/languages/cpp.h"
#include "check/languages/java.h"
#include "check/languages/javascript.h"
#include "check/languages/kotlin.h"
#include "check/languages/python.h"
#include "check/languages/swift.h"

// C comes before C++, and JavaScript last, since their entry points are told apart in this order.
const kf_language *const kf_languages[] = {&kf_python, &kf_kotlin, &kf_swift,      &kf_java,
                                           &kf_c,      &kf_cpp,    &kf_javascript, NULL};
