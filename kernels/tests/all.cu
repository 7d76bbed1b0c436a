// All tests as one translation unit, because Catch2's header takes longer to compile than most of them.
#include "bicgstab.cu"
#include "histogram.cu"
#include "matrix_market.cu"
#include "pipeline.cu"
#include "radix_sort.cu"
#include "reduce.cu"
#include "scan.cu"
#include "work_queue.cu"
