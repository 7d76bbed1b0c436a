// For builds of Catch2 2 that ship no main().
#define CATCH_CONFIG_MAIN
#include "catch.h"
