// Every thread writes one word, in a function that the kernel's file does not know.
// expect: data-race
// flags: parts/apply.cu
using Function = void (*)(int*);
void launch(const Function& symbol);

__device__ void store(int* word) {
  *word = threadIdx.x;  // <- here
}
__device__ Function function = store;

int main() { launch(function); }
