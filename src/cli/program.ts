import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };

export const program = new Command('gpumem')
  .description("Shows where a WebGPU kernel's bytes live, and how fast it runs.")
  .version(manifest.version)
  .exitOverride();

/** Every command prints text for people, or one JSON document. Its code loads only when it runs. */
export const command = (usage: string, description: string): Command =>
  program.command(usage).description(description).option('--json', 'print one JSON document and nothing else');

/** A command that reads a shader file, or the shaders in the strings of a JS, TS, HTML, Rust or C++ file. */
export const shaderCommand = (usage: string, description: string): Command =>
  command(usage, description)
    .option('--shader <name>', "only this one of a host file's shaders, by its variable or number")
    .option('--config <file>', "a YAML run block, whose keys replace those of the shader's own")
    .option('-D, --define <name[=value]>', 'set a macro, condition or placeholder', (one, all?: string[]) => [
      ...(all ?? []),
      one,
    ]);
