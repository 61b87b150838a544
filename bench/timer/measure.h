#include "bench/timer/timer.h"
