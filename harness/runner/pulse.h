#include "runner/worker/pulse.h"
