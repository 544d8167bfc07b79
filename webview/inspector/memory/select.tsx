import type { JSX } from 'preact';

interface SelectProps<T> {
  readonly label: string;
  readonly options: readonly (readonly [value: T, text: string])[];
  readonly chosen: T;
  readonly onChoose: (value: T) => void;
}

export function Select<T>({ label, options, chosen, onChoose }: SelectProps<T>): JSX.Element {
  return (
    <select
      aria-label={label}
      title={label}
      value={options.findIndex(([value]) => value === chosen)}
      onChange={({ currentTarget }) => onChoose(options[currentTarget.selectedIndex]![0])}
    >
      {options.map(([, text], i) => (
        <option value={i}>{text}</option>
      ))}
    </select>
  );
}
