#include "runner/worker/call.h"
