export const EXIT = { done: 0, found: 1, couldNotRun: 2 } as const;

export interface OutputFlags {
  readonly json?: boolean;
}

export function print<T>({ json }: OutputFlags, document: T, toText: (document: T) => string): void {
  console.log(json ? JSON.stringify(document, null, 2) : printable(toText(document)));
}

/** Text from a user's file must not steer the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');

/** Rows of cells in aligned columns. */
export function table(rows: readonly (readonly string[])[], indent = ''): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, cell.length)));
  return rows.map((row) => (indent + row.map((cell, i) => cell.padEnd(widths[i]!)).join('  ')).trimEnd()).join('\n');
}
