// The types behind surface objects.
#pragma once

#include "driver_types.h"

#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
#define cudaSurfaceTypeCubemap 0x0C
#define cudaSurfaceTypeCubemapLayered 0xFC
#define cudaSurfaceType1DLayered 0xf1
#define cudaSurfaceType2DLayered 0xf2

typedef unsigned long long cudaSurfaceObject_t;

// CUDA 12 removed it.
struct surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
};

enum cudaSurfaceBoundaryMode {
  cudaBoundaryModeZero = 0,
  cudaBoundaryModeClamp = 1,
  cudaBoundaryModeTrap = 2
};

enum cudaSurfaceFormatMode { cudaFormatModeForced = 0, cudaFormatModeAuto = 1 };
