import { CommanderError, Option } from 'commander';
import { FileError } from '../source/errors.ts';
import type { BenchFlags } from './bench.ts';
import type { CompareFlags } from './compare.ts';
import type { LayoutFlags } from './layout.ts';
import { EXIT, printable } from './output.ts';
import type { PitchFlags } from './pitch.ts';
import { command, program, shaderCommand } from './program.ts';
import type { RunFlags } from './run.ts';
import type { SuiteFlags } from './suite.ts';
import type { TraceFlags } from './trace.ts';

const THRESHOLD = ['--threshold <percent>', 'a slowdown counts beyond both this and the noise', '3'] as const;

shaderCommand('layout <file>', "print the offsets, sizes and padding of a shader's structs and buffers")
  .option('--name <name>', 'only this struct, alias or variable')
  .addOption(
    new Option('--host <language>', 'print the matching host declarations').choices(['typescript', 'c', 'rust']),
  )
  .action(async (file: string, options: LayoutFlags) => (await import('./layout.ts')).layout(file, options));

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
  .option('--baseline <file>', 'run this older version too, and exit 1 if the shader is slower or its output differs')
  .option(...THRESHOLD)
  .addOption(new Option('--csv', 'print a row for each result').conflicts('json'))
  .option('--timeout <seconds>', 'give up after this long', '120')
  .action(async (file: string, options: BenchFlags) => (await import('./bench.ts')).bench(file, options));

command('compare <before> <after>', 'compare two outputs of bench --json, and exit 1 on a regression')
  .option(...THRESHOLD)
  .option('--force', 'compare results from different adapters or inputs')
  .action(async (before: string, after: string, options: CompareFlags) =>
    (await import('./compare.ts')).compare(before, after, options),
  );

shaderCommand('trace <file>', "count a shader's sectors and bank conflicts, and find its overruns and races")
  .option('--entry <name>', 'only this entry point')
  .option('--model <name>', 'count for this hardware: nvidia or wave64', 'nvidia')
  .option('--warp <lanes>', "change the model's warp width")
  .option('--sector-bytes <bytes>', "change the model's sector size")
  .option('--banks <count>', "change the model's banks of workgroup memory")
  .option('--timeout <seconds>', 'give up after this long', '120')
  .action(async (file: string, options: TraceFlags) => (await import('./trace.ts')).trace(file, options));

command('run <file>', 'run a *.gpu.ts script, and print what it inspected and measured')
  .option('--quick', 'have bench() take a few samples')
  .option('--timeout <seconds>', 'give up after this long', '120')
  .action(async (file: string, options: RunFlags) => (await import('./run.ts')).run(file, options));

command('suite', "check and time the library's algorithms, and chart this device's bandwidth")
  .option('--quick', 'take a few samples, on small sizes')
  .option('--timeout <seconds>', 'give up after this long', '120')
  .action(async (options: SuiteFlags) => (await import('./suite.ts')).suite(options));

try {
  await program.parseAsync();
} catch (error) {
  const message =
    error instanceof FileError
      ? (await import('./files.ts')).describeProblems(error.problems)
      : (error as Error).message;
  // Commander has already printed its own.
  if (!(error instanceof CommanderError)) console.error(`gpumem: ${printable(message)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
}
