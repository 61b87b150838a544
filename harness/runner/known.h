#include "runner/saved.h"
