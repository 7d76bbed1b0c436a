#include "model/gpu.h"

#include "catch.h"

using warpsan::gpu_for;

TEST_CASE("an architecture gets the newest card that is no newer") {
  CHECK(gpu_for(80).multiprocessors == 108);
  CHECK(gpu_for(90).multiprocessors == 132);
  CHECK(gpu_for(87).arch == 86);
  CHECK(gpu_for(13).arch == 35);
  CHECK(gpu_for(121).arch == 120);
}

TEST_CASE("occupancy is limited by blocks, whole warps and shared memory") {
  const warpsan::Gpu& a100 = gpu_for(80);
  CHECK(a100.occupancy(1, 0) == 32);
  CHECK(a100.occupancy(256, 0) == 8);
  CHECK(a100.occupancy(65, 0) == 21);
  CHECK(a100.occupancy(32, 40 << 10) == 4);
  CHECK(a100.occupancy(32, (40 << 10) + 1) == 3);
  CHECK(a100.occupancy(32, 163 << 10) == 1);
  CHECK(a100.occupancy(32, (163 << 10) + 1) == 0);
  CHECK(a100.occupancy(1025, 0) == 0);
  CHECK(gpu_for(70).occupancy(32, 48 << 10) == 2);
  CHECK(gpu_for(86).occupancy(1024, 0) == 1);
}
