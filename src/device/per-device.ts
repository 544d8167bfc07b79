/** Wraps `make` so that it runs once for each device, and keeps its result for as long as the device lives. */
export function perDevice<T>(make: (device: GPUDevice) => T): (device: GPUDevice) => T {
  const made = new WeakMap<GPUDevice, T>();
  return (device) => {
    if (!made.has(device)) made.set(device, make(device));
    return made.get(device)!;
  };
}
