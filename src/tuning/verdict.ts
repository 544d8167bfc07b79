// Whether a kernel still gives the right answer.
import type { RunBlock } from '../formats/run-block.ts';
import type { Run } from '../kernel/bench/size.ts';
import type { OutputCheck } from '../protocol/results.ts';
import { firstDifference, pairRuns } from './check.ts';
import { Outputs } from './outputs.ts';

/** A run whose output counts as right. */
export class Reference implements Disposable {
  private constructor(
    readonly label: string,
    readonly run: Run,
    readonly outputs: Outputs,
    private readonly block: RunBlock,
  ) {}

  /** @param block says which outputs must agree, and how closely */
  static async of(device: GPUDevice, label: string, run: Run, block: RunBlock): Promise<Reference> {
    return new Reference(label, run, await Outputs.of(device, run), block);
  }

  async check(outputs: Outputs): Promise<OutputCheck> {
    const { device } = outputs;
    const against = this.label;
    const unchecked = (reason: string): OutputCheck => ({ against, verdict: 'unchecked', reason });
    const tolerance = this.block.get('tolerance');
    const names = this.#namesToCompare(outputs);
    if (names.length === 0) return unchecked('they have no output to compare');
    // What a kernel does not write stays as it was, and that is its answer.
    using untouched = names.every((name) => outputs.all.has(name))
      ? undefined
      : await Outputs.before(device, this.run.plan);

    let doubt;
    for (const name of names) {
      const expected = this.outputs.all.get(name)!;
      const actual = outputs.all.get(name) ?? untouched!.all.get(name)!;
      if (!pairRuns(expected, actual)) {
        doubt ??= unchecked(`${name} has another size or type`);
        continue;
      }
      const difference = await firstDifference(device, name, [expected, actual], tolerance);
      if (!difference) continue;
      // A queue that atomics fill is in another order each time, and no less right for it.
      using again = await Outputs.of(device, this.run);
      if (!(await firstDifference(device, name, [expected, again.all.get(name)!], tolerance))) {
        return { against, verdict: 'different', difference };
      }
      doubt = unchecked(`its own ${name} changes from run to run`);
    }
    return doubt ?? { against, verdict: 'same' };
  }

  [Symbol.dispose](): void {
    this.outputs[Symbol.dispose]();
  }

  /** Unless the run block lists it, a binding that is gone from the other's shader was scratch memory, or is renamed. */
  #namesToCompare({ all, plan }: Outputs): string[] {
    const written = [...this.outputs.all.keys()];
    const listed = this.block.get('compare');
    if (listed) return listed.filter((name) => written.includes(name));
    if (all.size === 0) return written;
    const declared = new Set(plan.kernel.entry.shader.bindingsIn().map(({ name }) => name));
    return written.filter((name) => declared.has(name));
  }
}
