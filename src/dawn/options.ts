/** What Dawn starts with, where its own defaults suit a browser and not a profiler. */
export const DAWN_OPTIONS = [
  // Left on, it rounds timestamps to 65.5 µs.
  'disable-dawn-features=timestamp_quantization',
  // Dawn withholds f16 from NVIDIA's Vulkan driver over some conformance tests, so no half-precision kernel would compile.
  'enable-dawn-features=vulkan_enable_f16_on_nvidia',
];
