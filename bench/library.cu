// The CUDA twins of the jobs in library.ts. It reads one job a line, and answers each with its median milliseconds.
#include <cublas_v2.h>

#include <algorithm>
#include <cub/cub.cuh>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

constexpr size_t WORDS = 1 << 28, SCRATCH_BYTES = 6 * WORDS;
constexpr int WARM_UPS = 5, SAMPLES = 21;

// The sizes that follow a job's name.
struct Sizes {
  size_t a, b, c;
};

struct Noise {
  unsigned *words;
  __device__ void operator()(size_t i) const {
    unsigned long long mixed = (i + 1) * 0x9e3779b97f4a7c15;
    words[i] = ((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9) >> 32;
  }
};

struct HalfAndAdd {
  __device__ float operator()(float x, float y) const { return x / 2 + y; }
};

float medianMs(const std::function<int()> &job) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  std::vector<float> times;
  for (int run = -WARM_UPS; run < SAMPLES; run++) {
    cudaEventRecord(start);
    int status = job();
    cudaEventRecord(end);
    if (status || cudaEventSynchronize(end)) throw std::runtime_error("a CUDA call failed");
    if (run >= 0) cudaEventElapsedTime(&times.emplace_back(), start, end);
  }
  std::sort(times.begin(), times.end());
  return times[SAMPLES / 2];
}

int main() {
  unsigned *x, *y;
  void *scratch;
  cudaMalloc(&x, 4 * WORDS);
  cudaMalloc(&y, 4 * WORDS);
  cudaMalloc(&scratch, SCRATCH_BYTES);
  cub::DeviceFor::Bulk(WORDS, Noise{x});
  float *xs = (float *)x, *ys = (float *)y, one = 1, zero = 0;
  size_t room = SCRATCH_BYTES;
  cublasHandle_t blas;
  cublasCreate(&blas);
  constexpr auto ON_DEVICE = cudaMemcpyDeviceToDevice;

  std::map<std::string, std::function<int(Sizes)>> jobs = {
      {"copy", [&](Sizes s) { return cudaMemcpyAsync(y, x, 4 * s.a, ON_DEVICE); }},
      {"fill", [&](Sizes s) { return cudaMemsetAsync(y, 1, 4 * s.a); }},
      {"axpy", [&](Sizes s) { return cub::DeviceTransform::Transform(cuda::std::tuple{xs, ys}, ys, s.a, HalfAndAdd{}); }},
      {"reduce", [&](Sizes s) { return cub::DeviceReduce::Sum(scratch, room, xs, ys, s.a); }},
      {"scan", [&](Sizes s) { return cub::DeviceScan::InclusiveSum(scratch, room, x, y, s.a); }},
      {"sort", [&](Sizes s) { return cub::DeviceRadixSort::SortKeys(scratch, room, x, y, s.a); }},
      // Rows, their bytes, and the destination's pitch.
      {"rows", [&](Sizes s) { return cudaMemcpy2DAsync(y, s.c, x, s.b, s.b, s.a, ON_DEVICE); }},
      // The words along an edge, which has one more at each end in the source, and the source's pitch.
      {"interior",
       [&](Sizes s) {
         cudaMemcpy3DParms box{};
         box.srcPtr = {x, s.b, 4 * (s.a + 2), s.a + 2};
         box.srcPos = {4, 1, 1};
         box.dstPtr = {y, 4 * s.a, 4 * s.a, s.a};
         box.extent = {4 * s.a, s.a, s.a};
         box.kind = ON_DEVICE;
         return cudaMemcpy3DAsync(&box);
       }},
      // The source's rows and columns. cuBLAS counts columns first, so they are the result's rows and columns to it.
      {"transpose",
       [&](Sizes s) {
         return cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, s.a, s.b, &one, xs, s.b, &zero, ys, s.a, ys, s.a);
       }},
  };

  for (std::string line, name; std::getline(std::cin, line);) {
    Sizes sizes{};
    std::istringstream(line) >> name >> sizes.a >> sizes.b >> sizes.c;
    std::cout << medianMs([&] { return jobs.at(name)(sizes); }) << std::endl;
  }
}
