import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { AdapterReport } from '../../src/protocol/results.ts';
import { sentence } from './model/wording.ts';

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface IconButtonProps {
  readonly icon: string;
  readonly label: string;
  readonly disabled?: boolean;
  readonly onClick: () => void;
}

/** Stays focusable when disabled, so that stepping to the end of a range does not drop the keyboard's place. */
export function IconButton({ icon, label, disabled = false, onClick }: IconButtonProps): JSX.Element {
  return (
    <button
      class="icon"
      title={label}
      aria-label={label}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

interface ChoicesProps<T> {
  readonly kind: 'tab' | 'radio';
  readonly label: string;
  readonly options: readonly T[];
  readonly chosen: T;
  readonly onChoose: (option: T) => void;
  readonly children: (option: T) => ComponentChildren;
}

/** One of several, as a single tab stop with the arrow keys between them. */
export function Choices<T>({ kind, label, options, chosen, onChoose, children }: ChoicesProps<T>): JSX.Element {
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = options.indexOf(chosen);
    const wanted = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    const next = (wanted + options.length) % options.length;
    onChoose(options[next]!);
    ((event.currentTarget as Element).children[next] as HTMLElement).focus();
  };
  return (
    <div class={`${kind}s`} role={kind === 'tab' ? 'tablist' : 'radiogroup'} aria-label={label} onKeyDown={onKeyDown}>
      {options.map((option) => (
        <button
          role={kind}
          {...{ [kind === 'tab' ? 'aria-selected' : 'aria-checked']: option === chosen }}
          tabIndex={option === chosen ? 0 : -1}
          onClick={() => onChoose(option)}
        >
          {children(option)}
        </button>
      ))}
    </div>
  );
}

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

interface FieldProps {
  readonly label: string;
  readonly hint: string;
  readonly value: string;
  readonly placeholder?: string;
  readonly error?: string;
  readonly disabled?: boolean;
  readonly onInput: (text: string) => void;
}

/** A text field of a `.fields` grid, which gives its error the whole width of the next row. */
export function Field({ label, hint, error, onInput, ...input }: FieldProps): JSX.Element {
  const id = useId();
  return (
    <>
      <label class="field">
        <span>
          {label} <small>{hint}</small>
        </span>
        <input
          {...input}
          type="text"
          spellcheck={false}
          autocomplete="off"
          aria-label={label}
          aria-description={hint}
          aria-invalid={error !== undefined}
          aria-describedby={error && id}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      </label>
      {error && (
        <p class="field-error" id={id} role="alert">
          <Icon name="error" /> {sentence(error)}
        </p>
      )}
    </>
  );
}

export function Section(props: {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section aria-label={props.title}>
      <div class="heading">
        <h2>{props.title}</h2>
        {props.actions}
      </div>
      {props.children}
    </section>
  );
}

export function Note({ icon, children }: { icon: 'info' | 'warning'; children: ComponentChildren }): JSX.Element {
  return (
    <p class="note" role="note">
      <Icon name={icon} /> <span>{children}</span>
    </p>
  );
}

/** What a view shows before it has anything to show. */
export function Welcome(props: { icon: string; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="welcome">
      <Icon name={props.icon} />
      <h1>{props.title}</h1>
      {props.children}
    </div>
  );
}

export function AdapterBadge({ adapter: { name, software } }: { adapter: AdapterReport }): JSX.Element {
  return (
    <span class="adapter">
      <Icon name={software ? 'warning' : 'chip'} /> {software ? `${name}: software adapter` : name}
    </span>
  );
}

/** A table of names and values. Those with no value are left out. */
export function Facts({ facts }: { facts: Record<string, string | false | undefined> }): JSX.Element {
  return (
    <dl class="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
