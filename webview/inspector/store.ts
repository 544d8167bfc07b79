import { batch, computed, signal } from '@preact/signals';
import type { HostApi, KernelRun, PanelApi, PanelState, Subject } from '../../src/protocol/panel.ts';
import type { BufferReport } from '../../src/protocol/results.ts';
import { Sketch } from './model/sketch.ts';

/** Most subjects have a view of their own name. */
export type View =
  'throughput' | 'layout' | 'pointers' | Exclude<Subject['kind'], 'run' | 'bandwidth' | 'calculator' | 'buffers'>;

/** The buffers of one kernel. */
interface Shelf {
  readonly title: string;
  readonly sketches: readonly Sketch[];
}

/** The buffer to open on: the largest, which is where the kernel's time goes. */
export const mainBuffer = (buffers: readonly BufferReport[]): BufferReport | undefined =>
  buffers.toSorted((a, b) => b.bytes - a.bytes)[0];

/** Everything that the views show, and what the extension can ask of them. */
export class Store implements PanelApi {
  readonly state = signal<PanelState>({ runs: [] });
  readonly view = signal<View>('throughput');
  /** A new value for each request, even of the same subject. */
  readonly subject = signal<Subject | undefined>(undefined);
  readonly calculator = Sketch.calculator();
  readonly shelf = signal<Shelf>({ title: '', sketches: [] });
  /** What the Layout and Pointers views draw. */
  readonly sketch = signal(this.calculator);
  readonly #result = signal<Extract<Subject, { kind: 'run' | 'bandwidth' }> | undefined>(undefined);

  /** The run that the Throughput view leads with. Undefined where it leads with the device's bandwidth. */
  readonly run = computed<KernelRun | undefined>(() => {
    const { runs, bandwidth } = this.state.value;
    const result = this.#result.value;
    if (result?.kind === 'bandwidth' && bandwidth) return undefined;
    return runs.find(({ id }) => result?.kind === 'run' && id === result.id) ?? runs.at(-1);
  });

  constructor(readonly host: HostApi) {}

  update(changed: Partial<PanelState>): void {
    const before = JSON.stringify(this.run.value?.result.buffers);
    batch(() => {
      this.state.value = { ...this.state.value, ...changed };
      if (JSON.stringify(this.run.value?.result.buffers) !== before) this.#shelveRun();
    });
  }

  show(subject: Subject): void {
    batch(() => {
      this.subject.value = { ...subject };
      if (subject.kind === 'calculator' || subject.kind === 'buffers') {
        if (subject.kind === 'buffers') this.#shelve(subject.title, subject.buffers);
        else this.sketch.value = this.calculator;
        this.view.value = 'layout';
      } else if (subject.kind === 'run' || subject.kind === 'bandwidth') {
        this.#result.value = subject;
        this.#shelveRun();
        this.view.value = 'throughput';
      } else this.view.value = subject.kind;
    });
  }

  /** Opens the Layout view on a buffer of the run on show. */
  explore(buffer: BufferReport): void {
    batch(() => {
      this.#shelveRun();
      this.sketch.value = this.shelf.value.sketches.find((sketch) => sketch.buffer!.name === buffer.name)!;
      this.view.value = 'layout';
    });
  }

  #shelveRun(): void {
    const run = this.run.value;
    if (run) this.#shelve(run.result.entry, run.result.buffers);
  }

  /** A buffer that has not changed keeps its edits and its pointers, through reruns and from kernel to kernel. */
  #shelve(title: string, buffers: readonly BufferReport[]): void {
    const kept = new Map(this.shelf.value.sketches.map((sketch) => [JSON.stringify(sketch.buffer), sketch]));
    const sketches = buffers.map((buffer) => kept.get(JSON.stringify(buffer)) ?? Sketch.ofBuffer(buffer));
    this.shelf.value = { title, sketches };
    if (sketches.includes(this.sketch.value)) return;
    this.sketch.value = sketches.find((_, i) => buffers[i] === mainBuffer(buffers)) ?? this.calculator;
  }
}
