// Found in place of the compiler's header: SIMDe's portable intrinsics under their real names.
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/arm/neon.h>
