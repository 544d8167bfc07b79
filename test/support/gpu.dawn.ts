import { create } from 'webgpu';
import { DAWN_OPTIONS } from '../../src/dawn/options.ts';

// Exported from a module so that it stays alive: Dawn crashes if this is collected while a device lives.
export const gpu = create(DAWN_OPTIONS);
