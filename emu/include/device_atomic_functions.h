/* Older programs include this; device_functions.h has all that it declared. */
#include "device_functions.h"
