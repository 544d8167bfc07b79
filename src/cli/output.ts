export const EXIT = { done: 0, found: 1, couldNotRun: 2 } as const;

export interface OutputFlags {
  readonly json?: boolean;
}

export function print<T>({ json }: OutputFlags, document: T, toText: (document: T) => string): void {
  console.log(json ? JSON.stringify(document, null, 2) : printable(toText(document)));
}

/** Text from a user's file must not steer the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
