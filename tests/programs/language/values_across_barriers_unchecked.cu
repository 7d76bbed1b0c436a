// Correct: the same without checks, where the loops over threads run in index order and may be vectorised.
// expect: clean
// flags: --checks none
#include "values_across_barriers.cu"
