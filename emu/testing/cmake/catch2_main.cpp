// The main function that Catch2 leaves to its users before version 3.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
