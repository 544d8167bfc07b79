import { CommanderError } from 'commander';
import type { BenchFlags } from './bench.ts';
import { EXIT, printable } from './output.ts';
import type { PitchFlags } from './pitch.ts';
import { command, program, shaderCommand } from './program.ts';

command('pitch', 'work out the pitches, size and offsets of an array')
  .requiredOption('--shape <extents>', 'slowest dimension first, as in 4,2,3')
  .option('--type <type>', 'any WGSL type, or u8, i16, f64 and their like', 'f32')
  .option('--pitch <bytes>', 'the row pitch, or slice,row')
  .option('--align <bytes>', 'round the row pitch up to a multiple of this')
  .option('--at <index>', 'give the byte offset of this element')
  .action(async (options: PitchFlags) => (await import('./pitch.ts')).pitch(options));

shaderCommand('bench <file>', "time a shader's compute entry points against the device's ceiling")
  .option('--entry <name>', 'only this entry point')
  .option('--quick', 'take a few samples, on small default sizes')
  .option('--timeout <seconds>', 'give up after this long', '120')
  .action(async (file: string, options: BenchFlags) => (await import('./bench.ts')).bench(file, options));

try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its own.
  if (!(error instanceof CommanderError)) console.error(`gpumem: ${printable((error as Error).message)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
}
