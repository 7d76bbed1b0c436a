// The allowance for __shared__ objects lets no other initialiser be skipped in silence.
// compile-error: initialization is not supported
__device__ int next_ticket();

struct Ticket {
  int value;
  __device__ Ticket() : value(next_ticket()) {}
};

__device__ Ticket global_ticket;  // <- here

template <class T>
__global__ void kernel() {
  __shared__ T total = 1;  // <- here
}

int main() { kernel<int><<<1, 1>>>(); }
