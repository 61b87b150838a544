#include "runner/worker/failure.h"
