#include "runner/worker/convention.h"
