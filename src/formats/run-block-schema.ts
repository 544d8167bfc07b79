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

const buffer = keys({
  length: whole(1),
  shape: list(1, 3),
  pitch: list(1, 2),
  align: whole(1),
  offset: whole(0),
  format: z.string({ error: 'must be a texture format, such as rgba8unorm' }),
  // What these two may be depends on the binding's type, so the planner checks them.
  fill: z.unknown(),
  value: z.unknown(),
});

const run = {
  workgroups: list(1, 3),
  threads: list(1, 3),
  overrides: map(z.union([z.number(), z.boolean()], { error: 'must be a number, true or false' })),
  buffers: map(buffer),
  bytes: whole(1),
  loopBudget: whole(1).check(z.lt(2 ** 32, { error: 'must be under 2^32' })),
};

const entrySettings = keys(run);

const text = z.union([z.string(), z.number(), z.boolean()]);

const defines = map(
  z.union([text, z.array(text)], { error: 'needs a value: a number, some WGSL, or true for a condition' }),
);

/** All that is needed of a run block before its shader is expanded. */
export const definesSchema = z.object({ defines: z.optional(defines) }, { error: 'must be a map of keys' });

export const runBlockSchema = keys({
  entry: z.string({ error: 'must be the name of an entry point' }),
  defines,
  ...run,
  entries: map(entrySettings),
});

export type BufferSettings = z.infer<typeof buffer>;
export type EntrySettings = z.infer<typeof entrySettings>;
export type RunBlockData = z.infer<typeof runBlockSchema>;
