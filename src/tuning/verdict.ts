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
    const wanted = this.block.get('compare') ?? [...this.outputs.all.keys()];
    const names = wanted.filter((name) => this.outputs.all.has(name) && outputs.all.has(name));
    if (names.length === 0) return unchecked('they have no output to compare');

    let doubt;
    for (const name of names) {
      const [expected, actual] = [this.outputs.all.get(name)!, outputs.all.get(name)!];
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
}
