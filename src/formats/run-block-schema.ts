// The run block's keys. Each description is also the key's help in the editor.
import * as z from 'zod/mini';

const whole = (min: number): z.ZodMiniType<number> => {
  const error = `must be a whole number, ${min} or more`;
  return z.int({ error }).check(z.gte(min, { error }));
};

/** One number stands for a list of one. */
const list = (min: number, most: number): z.ZodMiniType<number[]> => {
  const error = `must be 1 to ${most} whole numbers, as in [64, 64]`;
  return z.pipe(
    z.transform((value) => (typeof value === 'number' ? [value] : value)),
    z.array(whole(min), { error }).check(z.minLength(1, { error }), z.maxLength(most, { error })),
  );
};

const names = (what: string): z.ZodMiniType<string[]> =>
  z.array(z.string({ error: 'must be a name' }), { error: `must be a list of ${what}, as in [a, b]` });

const map = <T extends z.ZodMiniType>(value: T): z.ZodMiniRecord<z.ZodMiniString<string>, T> =>
  z.record(z.string(), value, { error: 'must be a map of names, as in { name: value }' });

const keys = <S extends z.core.$ZodShape>(shape: S): ReturnType<typeof z.strictObject<Optional<S>>> =>
  z.partial(
    z.strictObject(shape, {
      error: (issue) =>
        `${issue.code === 'unrecognized_keys' ? '' : 'must be a map: '}the keys here are ${Object.keys(shape).join(', ')}`,
    }),
  );

type Optional<S extends z.core.$ZodShape> = { [K in keyof S]: z.ZodMiniOptional<S[K]> };

/** What the editor offers as a value: some examples, or names of one kind from the shader. */
interface Completions {
  readonly examples?: readonly string[];
  readonly names?: 'buffers' | 'overrides' | 'entries' | 'defines';
}

const help = <T extends z.ZodMiniType>(schema: T, description: string, completions?: Completions): T =>
  schema.check(z.meta({ description, ...completions }));

const buffer = keys({
  length: help(whole(1), "The number of elements in the binding's runtime-sized array."),
  shape: help(list(1, 3), 'The extents of the array or texture, slowest first, as in `[rows, columns]`.'),
  pitch: help(list(1, 2), 'The bytes from one row to the next, or `[slice, row]`.'),
  align: help(whole(1), 'Rounds the row pitch up to a multiple of this many bytes.'),
  offset: help(whole(0), 'Shifts the data by this many bytes.'),
  format: help(z.string({ error: 'must be a texture format, such as rgba8unorm' }), "A sampled texture's format.", {
    examples: ['rgba8unorm', 'rgba16float', 'rgba32float', 'r32float'],
  }),
  // What these two may be depends on the binding's type, so the planner checks them.
  fill: help(z.unknown(), 'A number, `iota`, `random`, `{ min, max }`, or a map of these by struct member.', {
    examples: ['random', 'iota', '0', '{ min: 0, max: 1 }'],
  }),
  value: help(z.unknown(), 'The contents, written out: a number, a list, or a map by struct member.'),
  file: help(z.string({ error: 'must be a path' }), "A `.npy` or raw binary file, from the shader's folder."),
});

const run = {
  workgroups: help(list(1, 3), 'The dispatch in workgroups, as `[x, y, z]`.'),
  threads: help(list(1, 3), 'The dispatch in invocations, as `[x, y, z]`, rounded up to whole workgroups.'),
  overrides: help(
    map(z.union([z.number(), z.boolean()], { error: 'must be a number, true or false' })),
    "Values for the shader's `override` declarations.",
    { names: 'overrides' },
  ),
  buffers: help(map(buffer), 'The size and the contents of each buffer or texture, by the name of its binding.', {
    names: 'buffers',
  }),
  bytes: help(whole(1), 'The bytes that one dispatch moves, in place of those that are measured.'),
  loopBudget: help(
    whole(1).check(z.lt(2 ** 32, { error: 'must be under 2^32' })),
    'The loop iterations after which one invocation counts as endless. 1,048,576 by default.',
  ),
};

export const entrySchema = keys(run);

const entryName = (): z.ZodMiniString<string> => z.string({ error: 'must be the name of an entry point' });

/** A name alone stands for `{ entry: NAME }`. */
const pass = z.pipe(
  z.transform((value) => (typeof value === 'string' ? { entry: value } : value)),
  keys({
    entry: help(entryName(), "The pass's entry point. It may be left out where the shader has only one.", {
      names: 'entries',
    }),
    shader: help(
      z.string({ error: 'must be a path' }),
      "The file that has the entry point, from this shader's folder.",
    ),
    bind: help(
      map(z.string({ error: 'must be the name of a buffer' })),
      'The buffer that each binding gets, as in `{ src: dst, dst: src }`. By default, the one of its own name.',
      { names: 'buffers' },
    ),
    ...run,
  }),
);

const text = z.union([z.string(), z.number(), z.boolean()]);

const defines = map(
  z.union([text, z.array(text)], { error: 'needs a value: a number, some WGSL, or true for a condition' }),
);

const include = z.pipe(
  z.transform((value) => (typeof value === 'string' ? [value] : value)),
  names('files'),
);

const axis = z.union(
  [
    z.array(z.union([text, z.array(z.number())])).check(z.minLength(1)),
    z.strictObject({ from: z.number(), to: z.number(), step: z.optional(z.number().check(z.positive())) }),
    z.strictObject({ from: z.number().check(z.positive()), to: z.number(), times: z.number().check(z.gt(1)) }),
    text,
  ],
  { error: 'must be a list, { from, to, step } or { from, to, times }' },
);

/** All that is needed of a run block before its shader is expanded. */
export const definesSchema = z.object(
  { defines: z.optional(defines), include: z.optional(include) },
  { error: 'must be a map of keys' },
);

export const runBlockSchema = keys({
  entry: help(entryName(), 'The entry point to run. By default, every compute entry point.', { names: 'entries' }),
  defines: help(defines, 'Values for macros, conditions and placeholders.', { names: 'defines' }),
  include: help(include, 'Files that the host joins to this shader, such as a common prelude.'),
  ...run,
  entries: help(map(entrySchema), 'Keys that hold for one entry point only, by its name.', { names: 'entries' }),
  variants: help(names('entry points'), 'Entry points that do the same job. Each must give the output of the first.'),
  sweep: help(
    map(axis),
    'Runs every combination of some values: of a `const`, an `override`, a define, `workgroup_size`, a setting such as `src.pitch`, or a variable for the arithmetic in other keys.',
    { names: 'overrides' },
  ),
  passes: help(
    z
      .array(pass, { error: 'must be a list of passes' })
      .check(z.maxLength(256, { error: 'is past the limit of 256 passes' })),
    'Entry points to run in order, each on the buffers as the earlier ones left them.',
  ),
  compare: help(names('buffers'), 'The outputs that must agree between runs. By default, all that the kernel writes.'),
  tolerance: help(
    z.number({ error: 'must be a number, such as 1e-4' }).check(z.gte(0, { error: 'must be 0 or more' })),
    'The relative difference within which floats agree. By default 1e-4, and 1e-2 for f16.',
  ),
});

export type BufferSettings = z.infer<typeof buffer>;
export type EntrySettings = z.infer<typeof entrySchema>;
export type PassSettings = z.infer<typeof pass>;
export type SweepAxis = z.infer<typeof axis>;
export type RunBlockData = z.infer<typeof runBlockSchema>;
