import { create } from 'webgpu';

// Exported from a module so that it stays alive: Dawn crashes if this is collected while a device lives.
export const gpu = create([]);
