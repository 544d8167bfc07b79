import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { HostApi, KernelRun } from '../../../src/protocol/panel.ts';
import type { Guess } from '../../../src/protocol/results.ts';
import { settingName } from '../../../src/protocol/summary.ts';
import { Field, Section } from '../controls.tsx';
import { attempt } from '../model/attempt.ts';
import { parseGuess, textOf } from './guess-text.ts';

/** Every value that the run block left open. One that the user changes stays, and the rest are guessed around it. */
export function Guesses({ run, host }: { run: KernelRun; host: HostApi }): JSX.Element | null {
  const [typed, setTyped] = useState(new Map<string, string>());
  const edits = (run.edits ?? []) as readonly Guess[];
  const rows = [...edits, ...run.result.guesses].map((guess) => {
    const name = settingName(guess.path);
    const text = typed.get(name) ?? textOf(guess.value);
    const isTyped = text !== textOf(guess.value);
    const { value, error } = attempt(() => parseGuess(text, guess.path, guess.value));
    return {
      name,
      text,
      isTyped,
      isEdit: isTyped || edits.includes(guess),
      error,
      setting: { path: guess.path, value },
    };
  });
  if (rows.length === 0) return null;
  const isLive = run.origin === 'shader';
  const isChanged = rows.some(({ isTyped }) => isTyped);

  const submit = (event: Event): void => {
    event.preventDefault();
    if (rows.some(({ error }) => error)) return;
    host.rerunWith(
      run.id,
      rows.flatMap(({ isEdit, setting }) => (isEdit ? setting : [])),
    );
  };
  return (
    <Section title="Guesses">
      <form onSubmit={submit}>
        <div class="fields guess-fields">
          {rows.map(({ name, text, isEdit, error }) => (
            <Field
              key={name}
              label={name}
              hint={isEdit ? 'yours' : ''}
              value={text}
              error={error && `for ${name}, ${error}`}
              disabled={!isLive}
              onInput={(value) => setTyped(new Map(typed).set(name, value))}
            />
          ))}
        </div>
        {isLive && (
          <div class="buttons">
            <button type="submit" class={isChanged ? 'primary' : 'secondary'}>
              Run With These
            </button>
            <button
              type="button"
              class="secondary"
              disabled={isChanged}
              title={isChanged ? 'Run with your changes first' : 'Put these values into a run block in the shader'}
              onClick={() => host.writeGuesses(run.id)}
            >
              Write Run Block
            </button>
            {edits.length > 0 && (
              <button type="button" class="link" onClick={() => host.rerunWith(run.id, [])}>
                Guess all again
              </button>
            )}
          </div>
        )}
      </form>
    </Section>
  );
}
