#include "solutions/languages/languages.h"

#include "solutions/languages/c.h"
#include "solutions/languages/cpp.h"
#include "solutions/languages/java.h"
#include "solutions/languages/javascript.h"
#include "solutions/languages/kotlin.h"
#include "solutions/languages/python.h"
#include "solutions/languages/swift.h"

// C comes before C++, and JavaScript last, since their entry points are told apart in this order.
const kf_language *const kf_languages[] = {&kf_python, &kf_kotlin, &kf_swift,      &kf_java,
                                           &kf_c,      &kf_cpp,    &kf_javascript, NULL};
