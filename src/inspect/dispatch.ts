import { encodePass } from '../device/dispatch.ts';
import { submit } from '../device/submit.ts';
import { Inputs } from '../kernel/bench/inputs.ts';
import type { Run } from '../kernel/bench/size.ts';
import { u32 } from '../layout/builtins.ts';
import { Layout } from '../layout/layout.ts';
import { type ElementType, scalar, type ScalarName, vec } from '../layout/types.ts';
import { bytesOfTexture, type TexturePlan } from '../plan/textures.ts';
import { type AllocationReport, type BlockId, type Recording, wholeOf } from '../protocol/snapshots.ts';
import { blocksOf } from './blocks.ts';

/** A buffer or a texture of a run. */
interface Resource extends Pick<AllocationReport, 'name' | 'bytes' | 'layout' | 'offset'> {
  readonly writes: boolean;
  copyTo(block: BlockId): Promise<void>;
}

/** A kernel's buffers and textures before and after one dispatch. One that it never writes has one block for both. */
export async function recordDispatch(device: GPUDevice, { plan, pipeline }: Run): Promise<Recording> {
  using inputs = await Inputs.create(device, plan);
  const blocks = blocksOf(device);
  const buffers = plan.buffers.map(({ report: { name, bytes, layout, offset }, writes }): Resource => ({
    ...{ name, bytes, layout, offset, writes },
    copyTo: (block) => blocks.write(block, 0, inputs.bound.get(name)!),
  }));
  // WebGPU cannot copy a multisampled texture.
  const textures = plan.textures
    .filter(({ multisampled }) => !multisampled)
    .map((texture): Resource => {
      const { name, size, bytesPerRow, writes } = texture;
      const [width, height, depth] = size;
      const layout = new Layout(texelType(texture.format), depth > 1 ? [depth, height, width] : [height, width], {
        pitch: bytesPerRow,
      });
      const copyTo = (block: BlockId): Promise<void> =>
        submit(device, (encoder) => {
          const rows = { buffer: blocks.get(block).buffer, bytesPerRow, rowsPerImage: height };
          encoder.copyTextureToBuffer(inputs.resources.get(name) as { texture: GPUTexture }, rows, [...size]);
        });
      return { name, bytes: bytesOfTexture(texture), layout: layout.toJSON(), offset: 0, writes, copyTo };
    });
  const resources = [...buffers, ...textures];

  async function keep(earlier: Record<number, BlockId> = {}): Promise<Record<number, BlockId>> {
    const kept = { ...earlier };
    for (const [id, resource] of resources.entries()) {
      if (!kept[id] || resource.writes)
        await resource.copyTo((kept[id] = blocks.create(resource.name, resource.bytes)));
    }
    return kept;
  }
  const before = await keep();
  await submit(device, (encoder) => encodePass(encoder, [inputs.dispatch(pipeline)]));
  const after = await keep(before);

  const allocations = resources.map(({ name, bytes, layout, offset }, id): AllocationReport => ({
    id,
    name,
    space: 'device',
    bytes,
    layout,
    offset,
  }));
  const values = allocations.map(wholeOf);
  const snapshots = [
    { label: 'Before', values, blocks: before },
    { label: 'After', values, blocks: after },
  ];
  return { allocations, snapshots };
}

/** A texel as it is stored: a normalised channel is an integer, and channels that share a word stay in it. */
function texelType(format: TexturePlan['format']): ElementType {
  const [, channels, bits, kind] = /^(r|rg|rgba|bgra|depth)(8|16|32)([usf])/.exec(format) ?? [];
  if (!channels) return u32;
  const lane = scalar(`${kind === 's' ? 'i' : kind}${bits}` as ScalarName);
  return channels.length === 2 || channels.length === 4 ? vec(channels.length, lane) : lane;
}
