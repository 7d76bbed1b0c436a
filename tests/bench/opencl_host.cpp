// Host for the OpenCL twins: `opencl_host NAME [scale]`, run in the directory that holds NAME.cl.
// Build: g++ -std=c++17 -O2 opencl_host.cpp -o opencl_host -lOpenCL
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <fstream>
#include <iterator>
#include <string>

#include "problems.h"

// Owned by main, so that they are released before the OpenCL library is torn down.
static cl::Context* context;
static cl::CommandQueue* queue;
static cl::Kernel* kernel;

template <class T>
cl::Buffer upload(std::vector<T>& host) {
  return {*context, CL_MEM_COPY_HOST_PTR, host.size() * sizeof(T), host.data()};
}

template <class T>
void download(const cl::Buffer& buffer, std::vector<T>& host) {
  queue->enqueueReadBuffer(buffer, CL_TRUE, 0, host.size() * sizeof(T), host.data());
}

template <class... Args>
void launch(cl::NDRange threads, cl::NDRange block, const Args&... args) {
  cl_uint index = 0;
  (kernel->setArg(index++, args), ...);
  queue->enqueueNDRangeKernel(*kernel, cl::NullRange, threads, block);
}

template <class Launches>
double timed(Launches launches) {
  queue->finish();
  return secondsOf([&] {
    launches();
    queue->finish();
  });
}

static double run(Saxpy& p) {
  cl::Buffer x = upload(p.x), y = upload(p.out);
  double seconds = timed([&] { launch(p.n, p.block, p.n, p.a, x, y); });
  download(y, p.out);
  return seconds;
}

static double run(Matmul& p) {
  cl::Buffer a = upload(p.a), b = upload(p.b), c = upload(p.out);
  cl::NDRange threads(p.n, p.n), block(p.tile, p.tile);
  double seconds = timed([&] { launch(threads, block, p.n, a, b, c); });
  download(c, p.out);
  return seconds;
}

// Reduce, Histogram and Scan: one input, one output, one element a thread.
template <class Problem>
double run(Problem& p) {
  cl::Buffer in = upload(p.in), out = upload(p.out);
  double seconds = timed([&] { launch(p.n, p.block, in, out); });
  download(out, p.out);
  return seconds;
}

static double run(Stencil& p) {
  cl::Buffer from = upload(p.in), to = upload(p.in);
  cl::NDRange threads(p.n, p.n), block(p.tile, p.tile);
  double seconds = timed([&] {
    for (int step = 0; step < p.launches; step++, std::swap(from, to)) launch(threads, block, p.n, from, to);
  });
  download(from, p.out);
  return seconds;
}

static double run(Transpose& p) {
  cl::Buffer in = upload(p.in), out = upload(p.out);
  cl::NDRange threads(p.n, p.n / p.tile * p.rows), block(p.tile, p.rows);
  double seconds = timed([&] { launch(threads, block, p.n, in, out); });
  download(out, p.out);
  return seconds;
}

static double run(Spmv& p) {
  cl::Buffer start = upload(p.start), column = upload(p.column);
  cl::Buffer value = upload(p.value), x = upload(p.x), y = upload(p.out);
  double seconds = timed([&] { launch(p.n, p.block, p.n, start, column, value, x, y); });
  download(y, p.out);
  return seconds;
}

// PoCL specialises a kernel on the work-group size and also on whether the launch is under
// 65535 threads wide, so its warm-up must be on the same side of that limit as the timed launch.
template <class Problem>
int measure(double scale, bool pocl) {
  bool wide = pocl && Problem::sizeFor(scale) >= 65535;
  return benchmark<Problem>(run, scale, wide ? 65536 : Problem::smallest);
}

int main(int argc, char** argv) try {
  std::string name = argc > 1 ? argv[1] : "";
  std::ifstream file(name + ".cl");
  if (!file) throw std::runtime_error("usage: opencl_host NAME [scale], next to NAME.cl");
  double scale = parseScale(argv[2]);

  std::vector<cl::Platform> platforms;
  std::vector<cl::Device> devices;
  cl::Platform::get(&platforms);
  platforms.at(0).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  bool pocl = platforms[0].getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language";
  cl::Context ownContext(devices.at(0));
  cl::CommandQueue ownQueue(ownContext, devices[0]);
  cl::Program program(ownContext, std::string(std::istreambuf_iterator<char>(file), {}), true);
  cl::Kernel ownKernel(program, name.c_str());
  context = &ownContext, queue = &ownQueue, kernel = &ownKernel;

  if (name == Saxpy::name) return measure<Saxpy>(scale, pocl);
  if (name == Matmul::name) return measure<Matmul>(scale, pocl);
  if (name == Reduce::name) return measure<Reduce>(scale, pocl);
  if (name == Histogram::name) return measure<Histogram>(scale, pocl);
  if (name == Scan::name) return measure<Scan>(scale, pocl);
  if (name == Stencil::name) return measure<Stencil>(scale, pocl);
  if (name == Transpose::name) return measure<Transpose>(scale, pocl);
  if (name == Spmv::name) return measure<Spmv>(scale, pocl);
  throw std::runtime_error("unknown workload " + name);
} catch (const cl::Error& error) {
  std::fprintf(stderr, "OpenCL error %d in %s\n", error.err(), error.what());
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
