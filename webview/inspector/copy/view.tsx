import type { JSX } from 'preact';
import type { Store } from '../store.ts';

export function CopyView({ store }: { store: Store }): JSX.Element {
  return <p>{store.view.value}</p>;
}
