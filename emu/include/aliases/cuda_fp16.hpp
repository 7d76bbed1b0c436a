// CUDA has the definitions of cuda_fp16.h in a file of this name, and some projects include it.
#pragma once

#include "cuda_fp16.h"
