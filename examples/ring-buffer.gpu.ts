// DevicePtr: a ring buffer, with its head and tail as pointers that the host moves and dereferences.
import { device, deviceMalloc, DevicePtr, inspect, Kernel, u32 } from 'gpu-memory-explorer';

const capacity = 16;
using ring = deviceMalloc(device, u32, capacity);
const end = ring.add(capacity);

// A pointer is a value: moving it makes another. It may stand one past the end, as in C++.
const next = (pointer: DevicePtr<typeof u32>) => (pointer.add(1).equals(end) ? ring : pointer.add(1));

let head = ring.add(10);
let tail = head;
for (let job = 1; job <= 9; job++) {
  // These nine writes are made in one turn, so they share one transfer.
  tail.deref().write(job);
  tail = next(tail);
}
inspect('nine jobs queued', { ring, head, tail });

// WebGPU binds only at multiples of 256 bytes, but a kernel takes a pointer at any element.
const square = new Kernel(
  device,
  /* wgsl */ `
  @compute @workgroup_size(1)
  fn square(@builtin(workgroup_id) id: vec3u) { jobs_store(id.x, jobs_load(id.x) * jobs_load(id.x)); }`,
);
square.launch({ workgroups: head.distanceTo(end) }, { jobs: head });
square.launch({ workgroups: ring.distanceTo(tail) }, { jobs: ring });

const results = [];
for (; !head.equals(tail); head = next(head)) results.push(head.deref().read());
console.log('Squares:', (await Promise.all(results)).join(' '));
inspect('all done', { ring, head, tail });
