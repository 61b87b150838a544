#include "plugin/places.h"
