#include "runner/worker/script.h"
