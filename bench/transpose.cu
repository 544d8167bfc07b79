// The CUDA twin of examples/transpose-padded.wgsl, for timing compute-sanitizer beside a trace.
#include <cstdlib>

__global__ void padded(const float *src, float *dst, unsigned n) {
  __shared__ float tile[32][33];
  unsigned x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (unsigned row = threadIdx.y; row < 32; row += 8) tile[row][threadIdx.x] = src[(y + row) * n + x + threadIdx.x];
  __syncthreads();
  for (unsigned row = threadIdx.y; row < 32; row += 8) dst[(x + row) * n + y + threadIdx.x] = tile[threadIdx.x][row];
}

int main(int, char **argv) {
  unsigned n = atoi(argv[1]);
  float *src, *dst;
  cudaMalloc(&src, sizeof(float) * n * n);
  cudaMalloc(&dst, sizeof(float) * n * n);
  cudaMemset(src, 0, sizeof(float) * n * n);
  padded<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(src, dst, n);
  return cudaDeviceSynchronize();
}
