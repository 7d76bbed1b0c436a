// The driver API and NVRTC: results, and the codes of calls that are rejected.
// expect: clean
// may-warn: api-error
// flags: -lcuda -lnvrtc
// seeds: 1
#include <cuda.h>
#include <cudaTypedefs.h>
#include <nvrtc.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

const char* name_of(CUresult result) {
  const char* name = "?";
  cuGetErrorName(result, &name);
  return name;
}
const char* name_of(nvrtcResult result) { return nvrtcGetErrorString(result); }
const char* name_of(cudaError_t error) { return cudaGetErrorName(error); }

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, name_of(__VA_ARGS__))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
// Prints only a failure.
#define DO(...) \
  if (const auto status = (__VA_ARGS__)) printf("line %d: %s\n", __LINE__, name_of(status))

void print(const char* label, CUdeviceptr data, int count) {
  std::vector<unsigned> words(count);
  DO(cuMemcpyDtoH(words.data(), data, 4 * count));
  printf("%s:", label);
  for (const unsigned word : words) printf(" %x", word);
  puts("");
}

CUcontext current() {
  CUcontext context = nullptr;
  DO(cuCtxGetCurrent(&context));
  return context;
}

void contexts() {
  int count;
  CUdevice device;
  CUdeviceptr data;
  SHOW(cuDeviceGetCount(&count));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 99));
  SHOW(cuMemAlloc(&data, 4));
  SHOW(cuCtxSynchronize());
  SHOW(cuCtxPopCurrent(nullptr));
  SHOW(cuDevicePrimaryCtxRelease(0));

  CUcontext primary, own, popped;
  unsigned flags, version;
  int is_active;
  DO(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
  VALUE(is_active);
  DO(cuDevicePrimaryCtxRetain(&primary, 0));
  DO(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
  VALUE(is_active);
  VALUE(current() == nullptr);
  DO(cuCtxCreate(&own, nullptr, CU_CTX_SCHED_YIELD, 0));
  DO(cuCtxGetFlags(&flags));
  DO(cuCtxGetApiVersion(own, &version));
  VALUE(flags);
  VALUE(version);
  DO(cuCtxPushCurrent(primary));
  DO(cuCtxPopCurrent(&popped));
  VALUE(popped == primary && current() == own);

  // The runtime API uses the current context, which frees its memory.
  void* pointer;
  CUcontext owner;
  DO(cudaMalloc(&pointer, 4));
  DO(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)pointer));
  VALUE(owner == own);
  std::thread([] { VALUE(current() == nullptr); }).join();
  DO(cuCtxDestroy(own));
  VALUE(current() == nullptr);
  DO(cudaSetDevice(0));
  VALUE(current() == primary);
  SHOW(cuMemFree((CUdeviceptr)pointer));
  SHOW(cudaGetLastError());
}

void entry_points() {
  void* function;
  CUdriverProcAddressQueryResult found;
  SHOW(cuGetProcAddress("cuNothing", &function, 12000, 0, &found));
  VALUE(found);
  SHOW(cuGetProcAddress("cuLaunchKernelEx", &function, 11000, 0, &found));
  VALUE(found);
  SHOW(cuGetProcAddress("cuInit", &function, 99000, 0, &found));
  SHOW(cudaGetDriverEntryPointByVersion("cuNothing", &function, 12000, 0));
  DO(cuGetProcAddress("cuCtxGetDevice", &function, 13000, 0, &found));
  CUdevice device = -1;
  DO(((PFN_cuCtxGetDevice_v13000)function)(&device, current()));
  VALUE(device);
  const char* text;
  SHOW(cuGetErrorString((CUresult)12345, &text));
  for (const int code : {0, 1, 2, 3, 101, 200, 201, 218, 301, 400, 500, 600, 700, 709, 801}) {
    cuGetErrorString((CUresult)code, &text);
    printf("%d: %s\n", code, text);
  }
}

void memory() {
  CUdeviceptr data, other, first;
  size_t size, pitch;
  SHOW(cuMemAlloc(&data, 0));
  SHOW(cuMemFree(0));
  SHOW(cuMemAllocPitch(&data, &pitch, 10, 10, 3));
  DO(cuMemAlloc(&data, 64));
  DO(cuMemsetD32(data, 0x11223344, 16));
  DO(cuMemsetD16(data + 2, 0xabcd, 2));
  DO(cuMemsetD2D8(data + 16, 8, 0xff, 3, 2));
  SHOW(cuMemsetD32(data + 2, 0, 1));
  SHOW(cuMemsetD32(data, 0, 1 << 28));
  const unsigned tile[2][3] = {{1, 2, 3}, {4, 5, 6}};
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = tile, copy.srcPitch = 12, copy.srcXInBytes = 4;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE, copy.dstDevice = data, copy.dstPitch = 16, copy.dstY = 2;
  copy.WidthInBytes = 8, copy.Height = 2;
  DO(cuMemcpy2D(&copy));
  print("fills and copies", data, 16);

  DO(cuMemGetAddressRange(&first, &size, data + 9));
  VALUE(first == data && size == 64);
  SHOW(cuMemGetAddressRange(&first, &size, (CUdeviceptr)tile));
  void* pinned;
  DO(cuMemAllocManaged(&other, 8, CU_MEM_ATTACH_GLOBAL));
  DO(cuMemAllocHost(&pinned, 8));
  for (const CUdeviceptr address : {data, other, (CUdeviceptr)pinned, (CUdeviceptr)tile}) {
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    int type = 9, is_managed = 0, ordinal = 9;
    void *values[] = {&type, &is_managed, &ordinal}, *host;
    DO(cuPointerGetAttributes(3, names, values, address));
    printf("type %d, managed %d, device %d, %s\n", type, is_managed, ordinal,
           name_of(cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, address)));
  }

  CUstream stream;
  DO(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  DO(cuCtxSynchronize());
  void* to[] = {(void*)data, (void*)(data + 8)};
  const void* from[] = {tile[1], tile[0]};
  size_t sizes[] = {8, 4};
  cudaMemcpyAttributes how{cudaMemcpySrcAccessOrderStream};
  DO(cudaMemcpyBatchAsync(to, from, sizes, 2, how, stream));
  DO(cuStreamSynchronize(stream));
  print("batch", data, 3);
  DO(cuStreamDestroy(stream));
  DO(cuMemFreeHost(pinned));
  DO(cuMemFree(other));
  DO(cuMemFree(data));
  SHOW(cuMemFree(data));
}

__global__ void count_up(unsigned* out) { out[threadIdx.x] = threadIdx.x + 0xe7e7e7e7; }

void virtual_memory() {
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t page, size;
  DO(cuMemGetAllocationGranularity(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  VALUE(page);
  CUdeviceptr base, first;
  CUmemGenericAllocationHandle a, b;
  SHOW(cuMemAddressReserve(&base, 1000, 0, 0, 0));
  SHOW(cuMemCreate(&a, 1000, &kind, 0));
  DO(cuMemAddressReserve(&base, 8 * page, 0, 0, 0));
  DO(cuMemCreate(&a, page, &kind, 0));
  DO(cuMemCreate(&b, 2 * page, &kind, 0));
  SHOW(cuMemMap(base, page, 0, b, 0));
  SHOW(cuMemMap(base + 4096, page, 0, a, 0));
  SHOW(cuMemSetAccess(base, page, &access, 1));
  DO(cuMemMap(base, page, 0, a, 0));
  SHOW(cuMemMap(base, 2 * page, 0, b, 0));
  DO(cuMemMap(base + page, 2 * page, 0, b, 0));
  unsigned long long flags;
  DO(cuMemGetAccess(&flags, &kind.location, base));
  VALUE(flags);
  SHOW(cuMemsetD8(base, 0, 4));
  DO(cuMemSetAccess(base, 3 * page, &access, 1));
  DO(cuMemGetAddressRange(&first, &size, base + page + 8));
  VALUE((first - base) / page * 10 + size / page);
  DO(cuPointerGetAttribute(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, base + page));
  VALUE(size / page);

  // A pointer runs from one mapping into the next, and memory keeps its contents at another address.
  count_up<<<1, 4>>>((unsigned*)(base + page) - 2);
  print("across", base + page - 8, 4);
  SHOW(cuMemUnmap(base + page, page));
  DO(cuMemUnmap(base, page));
  DO(cuMemMap(base + 3 * page, page, 0, a, 0));
  DO(cuMemSetAccess(base + 3 * page, page, &access, 1));
  DO(cuMemRelease(a));
  DO(cuMemRelease(b));
  print("moved", base + 4 * page - 8, 2);
  SHOW(cuMemAddressFree(base, 8 * page));
  SHOW(cuMemUnmap(base + page, 3 * page));
  SHOW(cuMemAddressFree(base, 8 * page));
}

const char* const source = R"(
#include "sub/factor.h"
typedef long long int64_t;
namespace std { template <class T> struct remove_const { typedef T type; }; }
namespace one { __device__ int value = 1; }
namespace two { __constant__ int value[2] = {2, 3}; }
extern "C" { __device__ int calls; }
template <class T, int N> __global__ void scale(T* data, char add, int64_t times) {
  __shared__ typename std::remove_const<T>::type tile[N];
  tile[threadIdx.x] = threadIdx.x * factor() * times + add + one::value + two::value[1] + OFFSET;
  __syncthreads();
  data[threadIdx.x] = tile[N - 1 - threadIdx.x];
  atomicAdd(&calls, 1);
}
extern "C" __global__ void __launch_bounds__(128) fetch(int* out, cudaTextureObject_t texture) {
#ifdef __CUDACC_RTC__
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 1) * 255 + __CUDA_ARCH__;
#endif
}
)";

std::string image_of(nvrtcProgram program) {
  size_t size = 0;
  DO(nvrtcGetPTXSize(program, &size));
  std::string image(size, ' ');
  DO(nvrtcGetPTX(program, &image[0]));
  VALUE(strlen(image.c_str()) + 1 == size);
  return image;
}

std::string compile(const char* text, std::vector<const char*> options) {
  nvrtcProgram program;
  DO(nvrtcCreateProgram(&program, text, "part.cu", 0, nullptr, nullptr));
  const nvrtcResult result = nvrtcCompileProgram(program, options.size(), options.data());
  size_t size;
  DO(nvrtcGetProgramLogSize(program, &size));
  std::string log(size, ' ');
  DO(nvrtcGetProgramLog(program, &log[0]));
  printf("%s, log: %s\n", name_of(result), size == 1 ? "empty" : log.find("part.cu") == 0 ? "names it" : "other");
  const std::string image = result == NVRTC_SUCCESS ? image_of(program) : "";
  DO(nvrtcDestroyProgram(&program));
  return image;
}

void launches(CUmodule module, CUfunction scale, CUdeviceptr data) {
  char add = 1;
  long long times = 1;
  void* arguments[] = {&data, &add, &times};
  DO(cuLaunchKernel(scale, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  print("launch", data, 4);
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 2000, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cuLaunchKernel(scale, 0, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cuLaunchKernel(scale, 1, 1, 1, 4, 1, 1, 100000, nullptr, arguments, nullptr));
  SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  struct {
    CUdeviceptr data;
    char add;
    long long times;
  } packed{data, 2, 3};
  size_t size = sizeof packed, offset;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  const CUlaunchConfig config{1, 1, 1, 4, 1, 1};
  DO(cuLaunchKernelEx(&config, scale, nullptr, extra));
  print("packed", data, 4);
  SHOW(cuLaunchKernelEx(&config, scale, arguments, extra));

  CUgraph graph;
  CUgraphNode fill, kernel;
  CUgraphExec executable;
  DO(cuGraphCreate(&graph, 0));
  const CUDA_MEMSET_NODE_PARAMS sevens{data, 0, 7, 4, 5, 1};
  DO(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &sevens, current()));
  CUDA_KERNEL_NODE_PARAMS node{scale, 1, 1, 1, 4, 1, 1, 0, arguments}, back;
  DO(cuGraphAddKernelNode(&kernel, graph, &fill, 1, &node));
  DO(cuGraphKernelNodeGetParams(kernel, &back));
  VALUE(back.func == scale && back.blockDimX == 4);
  DO(cuGraphInstantiate(&executable, graph, 0));
  add = 16;
  DO(cuGraphExecKernelNodeSetParams(executable, kernel, &node));
  DO(cuGraphLaunch(executable, nullptr));
  print("graph", data, 5);
  DO(cuGraphExecDestroy(executable));
  DO(cuGraphDestroy(graph));

  DO(cuFuncGetParamInfo(scale, 2, &offset, &size));
  VALUE(offset * 100 + size);
  SHOW(cuFuncGetParamInfo(scale, 3, &offset, &size));
  CUfunction fetch;
  SHOW(cuModuleGetFunction(&fetch, module, "scale"));
  DO(cuModuleGetFunction(&fetch, module, "fetch"));
  int shared, threads, grid, block;
  DO(cuFuncGetAttribute(&shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, scale));
  DO(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, fetch));
  DO(cuOccupancyMaxPotentialBlockSize(&grid, &block, fetch, nullptr, 0, 0));
  printf("shared %d, threads %d, block %d\n", shared, threads, block);

  const unsigned char texels[] = {1, 2, 3, 4, 0, 255, 255, 0};
  const CUDA_ARRAY_DESCRIPTOR shape{4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY};
  DO(cuArrayCreate(&resource.res.array.hArray, &shape));
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = texels, copy.srcPitch = 4;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = resource.res.array.hArray;
  copy.WidthInBytes = 4, copy.Height = 2;
  DO(cuMemcpy2D(&copy));
  const CUDA_TEXTURE_DESC sampling{};
  CUtexObject texture;
  DO(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  void* fetch_arguments[] = {&data, &texture};
  DO(cuLaunchCooperativeKernel(fetch, 1, 1, 1, 4, 1, 1, 0, nullptr, fetch_arguments));
  print("texture", data, 4);
  DO(cuTexObjectDestroy(texture));
  DO(cuArrayDestroy(resource.res.array.hArray));
}

void programs(CUdeviceptr data) {
  const char *header = "inline int factor() { return 16; }", *header_name = "sub/factor.h", *name;
  const char* const options[] = {"--gpu-architecture=compute_80", "-DOFFSET=0x100", "-default-device", "--std=c++17"};
  nvrtcProgram program;
  DO(nvrtcCreateProgram(&program, source, "scale.cu", 1, &header, &header_name));
  const char* const expressions[] = {"scale<int, 2 + 2>", "&one::value", "&two::value"};
  for (const char* expression : expressions) DO(nvrtcAddNameExpression(program, expression));
  SHOW(nvrtcGetLoweredName(program, expressions[0], &name));
  SHOW(nvrtcCompileProgram(program, 4, options));
  SHOW(nvrtcAddNameExpression(program, "fetch"));
  SHOW(nvrtcGetLoweredName(program, "fetch", &name));
  std::vector<std::string> symbols;
  for (const char* expression : expressions) {
    DO(nvrtcGetLoweredName(program, expression, &name));
    puts(symbols.emplace_back(name).c_str());
  }
  size_t size = 1;
  SHOW(nvrtcGetCUBINSize(program, &size));
  VALUE(size);
  const std::string image = image_of(program);
  DO(nvrtcDestroyProgram(&program));
  SHOW(nvrtcDestroyProgram(&program));

  CUmodule module, again;
  CUfunction scale;
  CUdeviceptr variable;
  SHOW(cuModuleLoad(&module, "no such file"));
  DO(cuModuleLoadData(&module, image.c_str()));
  DO(cuModuleLoadDataEx(&again, image.c_str(), 0, nullptr, nullptr));
  DO(cuModuleGetFunction(&scale, module, symbols[0].c_str()));
  DO(cuModuleGetGlobal(&variable, &size, module, symbols[2].c_str()));
  print("two::value", variable, size / 4);
  DO(cuMemsetD32(variable + 4, 0x1000, 1));
  SHOW(cuModuleGetGlobal(&variable, &size, module, "value"));
  launches(module, scale, data);
  for (const CUmodule each : {module, again}) {
    DO(cuModuleGetGlobal(&variable, nullptr, each, "calls"));
    print("calls", variable, 1);
    DO(cuModuleUnload(each));
  }
}

void links(CUdeviceptr data) {
  compile("__global__ void k() { nothing(); }", {});
  compile("", {"--no-such-option"});
  compile("", {"-arch=sm_11111"});
  std::string user = compile("__device__ int twice(int); extern \"C\" __global__ void k(int* p) { *p = twice(21); }", {"-dc"});
  std::string helper = compile("__device__ int twice(int x) { return 2 * x; }", {"-rdc=true"});
  CUlinkState link;
  void* image;
  size_t size;
  DO(cuLinkCreate(0, nullptr, nullptr, &link));
  for (std::string* part : {&user, &helper})
    DO(cuLinkAddData(link, CU_JIT_INPUT_PTX, &(*part)[0], part->size(), "part", 0, nullptr, nullptr));
  DO(cuLinkComplete(link, &image, &size));
  cudaLibrary_t library;
  cudaKernel_t kernel;
  DO(cudaLibraryLoadData(&library, image, nullptr, nullptr, 0, nullptr, nullptr, 0));
  DO(cudaLibraryGetKernel(&kernel, library, "k"));
  void* arguments[] = {&data};
  DO(cudaLaunchKernel((const void*)kernel, 1, 1, arguments, 0, nullptr));
  print("linked", data, 1);
  DO(cudaLibraryUnload(library));
  DO(cuLinkDestroy(link));

  char log[4096] = "";
  CUjit_option names[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)sizeof log};
  CUmodule module;
  SHOW(cuModuleLoadDataEx(&module, user.c_str(), 2, names, values));
  VALUE(strstr(log, "twice") != nullptr);
  SHOW(cuModuleLoadData(&module, "neither an image nor PTX"));

  CUfunction own;
  DO(cudaGetFuncBySymbol(&own, (const void*)count_up));
  DO(cuLaunchKernel(own, 1, 1, 1, 2, 1, 1, 0, nullptr, arguments, nullptr));
  print("compiled in", data, 2);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  contexts();
  entry_points();
  memory();
  virtual_memory();
  CUdeviceptr data;
  DO(cuMemAlloc(&data, 64));
  programs(data);
  links(data);
  DO(cuMemFree(data));
}
