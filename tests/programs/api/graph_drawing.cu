// cudaGraphDebugDotPrint draws every node and edge, and a child graph as a cluster.
// expect: clean
// seeds: 1
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>

__global__ void first_step() {}

int occurrences(const std::string& text, const std::string& word) {
  int count = 0;
  for (size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) ++count;
  return count;
}

int main() {
  cudaGraph_t graph, child;
  cudaGraphNode_t kernel, node;
  cudaGraphCreate(&graph, 0);
  cudaGraphCreate(&child, 0);
  cudaGraphAddEmptyNode(&node, child, nullptr, 0);
  const cudaKernelNodeParams launch = {reinterpret_cast<void*>(first_step), dim3(1), dim3(1)};
  cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch);
  cudaGraphAddChildGraphNode(&node, graph, &kernel, 1, child);
  cudaGraphAddEmptyNode(&node, graph, &kernel, 1);

  char path[] = "/tmp/graph-XXXXXX";
  close(mkstemp(path));
  const cudaError_t status = cudaGraphDebugDotPrint(graph, path, 0);
  std::ostringstream drawing;
  drawing << std::ifstream(path).rdbuf();
  unlink(path);

  const std::string text = drawing.str();
  const bool ok = status == cudaSuccess && text.rfind("digraph", 0) == 0 && occurrences(text, "->") == 2 &&
                  occurrences(text, "first_step") == 1 && occurrences(text, "label=") == 4 &&
                  occurrences(text, "subgraph cluster") == 1;
  puts(ok ? "ok" : text.c_str());
}
