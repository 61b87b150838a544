#include "runner/worker/worker.h"
