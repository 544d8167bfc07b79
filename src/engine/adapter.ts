import type { AdapterReport, Runtime } from '../protocol/results.ts';

/** Not every software adapter says that it is a fallback. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render|\bwarp\b|software/i;

export function reportAdapter({ adapterInfo: info }: GPUDevice, runtime: Runtime): AdapterReport {
  const { vendor, architecture, device, description } = info;
  const software = info.isFallbackAdapter || SOFTWARE.test([architecture, device, description].join(' '));
  return { name: nameOf(info), vendor, architecture, software, runtime };
}

/** A browser tells only the vendor and the architecture. Dawn gives the model too, in lower case with hyphens. */
function nameOf({ vendor, architecture, device }: GPUAdapterInfo): string {
  if (architecture === 'swiftshader') return 'SwiftShader';
  const words = (/^(0x[\da-f]+)?$/i.test(device) ? `${vendor} ${architecture}` : device)
    .split(/[-\s]+/)
    .filter(Boolean);
  // Model numbers and the likes of NVIDIA, AMD and RTX are capitals.
  const spell = (word: string): string =>
    /\d|^(nvidia|.{1,3})$/.test(word) && !/^(pro|max|arc)$/.test(word)
      ? word.toUpperCase()
      : word[0]!.toUpperCase() + word.slice(1);
  return words.map(spell).join(' ') || 'Unnamed GPU';
}
