#include "Python.h"

struct _inittab fuelgauge_further_modules[1];
