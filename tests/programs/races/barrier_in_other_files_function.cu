// The kernel's checks assume that it has no warp barrier, and the function that it is given has one.
// expect: unsupported
// says: -rdc=true
// flags: parts/apply.cu
using Function = void (*)(int*);
void launch(const Function& symbol);

__device__ void store_in_turns(int* word) {
  if (threadIdx.x == 0) *word = 0;
  __syncwarp();
  if (threadIdx.x == 1) *word = 1;
}
__device__ Function function = store_in_turns;

int main() { launch(function); }
