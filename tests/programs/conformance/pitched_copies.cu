// 2D, 3D and pitched copies and fills. No output depends on the pitch the runtime picks,
// and row padding is never read.
// expect: clean
// flags: -arch=sm_90
// seeds: 1
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <cstring>

using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

#define CHECK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); exit(1); } \
  } while (0)

static u32 checksum(const u64 *v, int n) {
  u64 h = 1;
  for (int i = 0; i < n; i++) {
    h = (h ^ v[i]) * 0x9e3779b97f4a7c15ull + 1;
    h ^= h >> 29;
  }
  return (u32)(h ^ h >> 32);
}

using Bytes = std::vector<unsigned char>;
constexpr size_t W = 37, H = 6, D = 4; // bytes, rows, slices

static Bytes pattern(size_t n, u32 seed) {
  Bytes v(n);
  for (size_t i = 0; i < n; i++) v[i] = (u32)(i + seed) * 0x9e3779b1u >> 24;
  return v;
}

static void show(const char *what, const Bytes &v) {
  std::vector<u64> wide(v.begin(), v.end());
  printf("%s %08x\n", what, checksum(wide.data(), (int)wide.size()));
}

static void show2D(const char *what, const void *d, size_t pitch) {
  Bytes h(W * H);
  CHECK(cudaMemcpy2D(h.data(), W, d, pitch, W, H, cudaMemcpyDeviceToHost));
  show(what, h);
}

static cudaMemcpy3DParms box(cudaPitchedPtr to, cudaPos toPos, cudaPitchedPtr from,
                             cudaPos fromPos, cudaExtent size, cudaMemcpyKind kind) {
  cudaMemcpy3DParms p = {};
  p.dstPtr = to, p.dstPos = toPos, p.srcPtr = from, p.srcPos = fromPos;
  p.extent = size, p.kind = kind;
  return p;
}
static void copy(const cudaMemcpy3DParms &p) { CHECK(cudaMemcpy3D(&p)); }
static cudaPitchedPtr packed(void *p) { return make_cudaPitchedPtr(p, W, W, H); }

static void show3D(const char *what, cudaPitchedPtr d) {
  Bytes h(W * H * D);
  copy(box(packed(h.data()), {0, 0, 0}, d, {0, 0, 0}, {W, H, D}, cudaMemcpyDeviceToHost));
  show(what, h);
}

__global__ void addPosition(unsigned char *base, size_t pitch) {
  base[(blockIdx.y * H + blockIdx.x) * pitch + threadIdx.x] +=
      threadIdx.x + 3 * blockIdx.x + 50 * blockIdx.y;
}

static void planes(cudaStream_t stream) {
  unsigned char *a, *b, *pinned;
  size_t pitchA, pitchB = 41; // a hand-made pitch need not be aligned
  CHECK(cudaMallocPitch(&a, &pitchA, W, H));
  CHECK(cudaMalloc(&b, pitchB * (H - 1) + W)); // the last row has no padding
  printf("2d.pitch fits=%d aligned=%d\n", pitchA >= W, pitchA % 16 == 0);
  Bytes source = pattern(50 * H, 1);

  CHECK(cudaMemcpy2D(a, pitchA, source.data(), 50, W, H, cudaMemcpyHostToDevice));
  show2D("2d.upload", a, pitchA);
  addPosition<<<H, W>>>(a, pitchA);
  show2D("2d.kernel", a, pitchA);
  CHECK(cudaMemset2D(b, pitchB, 0x1ab, W, H));
  show2D("2d.memset_low_byte", b, pitchB);
  CHECK(cudaMemcpy2D(b + pitchB + 3, pitchB, a + 2 * pitchA + 5, pitchA, 11, 4,
                     cudaMemcpyDeviceToDevice));
  show2D("2d.window", b, pitchB);
  CHECK(cudaMemcpy2D(b + W - 1, pitchB, source.data(), 1, 1, H, cudaMemcpyDefault));
  show2D("2d.column_default_kind", b, pitchB);
  CHECK(cudaMemset2D(a + pitchA + 1, pitchA, 0, 7, 3));
  show2D("2d.memset_window", a, pitchA);
  CHECK(cudaMemcpy2D(a, pitchA, source.data(), 50, 0, H, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy2D(a, pitchA, source.data(), 50, W, 0, cudaMemcpyHostToDevice));
  show2D("2d.empty_copies", a, pitchA);

  Bytes gaps(45 * H, 0xee);
  CHECK(cudaMemcpy2D(gaps.data(), 45, a, pitchA, W, H, cudaMemcpyDeviceToHost));
  show("2d.download_keeps_gaps", gaps);
  CHECK(cudaMemcpy2D(gaps.data() + 2, 45, source.data(), 50, 9, H, cudaMemcpyHostToHost));
  show("2d.host_to_host", gaps);
  Bytes row(W);
  CHECK(cudaMemcpy(row.data(), a + 4 * pitchA, W, cudaMemcpyDeviceToHost));
  show("2d.row_by_memcpy", row);

  CHECK(cudaMallocHost(&pinned, W * H));
  memcpy(pinned, source.data(), W * H);
  CHECK(cudaMemcpy2DAsync(a, pitchA, pinned, W, W, H, cudaMemcpyHostToDevice, stream));
  CHECK(cudaMemset2DAsync(a + 30, pitchA, 0x55, 7, H, stream));
  CHECK(cudaMemcpy2DAsync(pinned, W, a, pitchA, W, H, cudaMemcpyDeviceToHost, stream));
  CHECK(cudaStreamSynchronize(stream));
  show("2d.async", Bytes(pinned, pinned + W * H));
  CHECK(cudaFreeHost(pinned));
  CHECK(cudaFree(a));
  CHECK(cudaFree(b));
}

static void volumes(cudaStream_t stream) {
  cudaPitchedPtr a, b;
  const cudaExtent whole = {W, H, D};
  const cudaPos origin = {0, 0, 0};
  CHECK(cudaMalloc3D(&a, whole));
  CHECK(cudaMalloc3D(&b, whole));
  printf("3d.shape fits=%d xsize=%zu ysize=%zu\n", a.pitch >= W, a.xsize, a.ysize);
  Bytes source = pattern(W * H * D, 2);

  copy(box(a, origin, packed(source.data()), origin, whole, cudaMemcpyHostToDevice));
  show3D("3d.upload", a);
  addPosition<<<dim3(H, D), W>>>((unsigned char *)a.ptr, a.pitch);
  show3D("3d.kernel", a);
  CHECK(cudaMemset3D(b, 0x11, whole));
  show3D("3d.memset", b);
  CHECK(cudaMemset3D(b, 0x22, {5, 2, 3}));
  show3D("3d.memset_corner", b);
  copy(box(b, {20, 1, 2}, a, {3, 2, 1}, {17, 4, 2}, cudaMemcpyDeviceToDevice));
  show3D("3d.box", b);
  copy(box(b, {0, 0, 1}, make_cudaPitchedPtr(source.data(), 10, 10, 3), {1, 1, 1}, {8, 2, 3},
           cudaMemcpyDefault));
  show3D("3d.other_slice_height", b);

  Bytes gaps(W * H * D, 0xee);
  copy(box(packed(gaps.data()), {1, 1, 1}, a, {30, 3, 2}, {7, 3, 2}, cudaMemcpyDeviceToHost));
  show("3d.download_keeps_gaps", gaps);

  cudaMemcpy3DParms later = box(a, {0, 5, 0}, b, origin, {W, 1, D}, cudaMemcpyDeviceToDevice);
  CHECK(cudaMemset3DAsync(b, 0x33, {9, H, 2}, stream));
  CHECK(cudaMemcpy3DAsync(&later, stream));
  CHECK(cudaStreamSynchronize(stream));
  show3D("3d.async", a);
  CHECK(cudaFree(a.ptr));
  CHECK(cudaFree(b.ptr));
}

int main() {
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  planes(stream);
  volumes(stream);
  CHECK(cudaStreamDestroy(stream));
  return 0;
}
