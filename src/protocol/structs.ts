export const HOST_LANGUAGES = { typescript: 'TypeScript', c: 'C/C++', rust: 'Rust' } as const;

export type HostLanguage = keyof typeof HOST_LANGUAGES;

/** One line of a type's outline. */
export interface Row {
  /** A `group` is made of the deeper rows after it, and `rest` stands for the elements of an array that are not listed. */
  readonly kind: 'value' | 'group' | 'rest' | 'padding';
  readonly depth: number;
  /** As in `at` or `[0]`. Empty for padding. */
  readonly name: string;
  /** As in `particles[0].at`. */
  readonly path: string;
  readonly type: string;
  /** From the start of the outermost type. */
  readonly offset: number;
  /** Undefined where it is set at run time. */
  readonly size?: number;
  readonly align?: number;
  readonly stride?: number;
  /** The size of each scalar in a value. */
  readonly lane?: number;
  /** Which member of the outermost struct it lies in or after. */
  readonly member: number;
}

/** The struct, alias or variable at the cursor. */
export interface StructReport {
  readonly file: string;
  /** As in `struct Particle`. */
  readonly signature: string;
  readonly verdict: string;
  readonly notes: readonly { readonly text: string; readonly isWarning?: boolean }[];
  readonly rows: readonly Row[];
  /** The member that the cursor is on. */
  readonly member?: number;
  /** The bytes that another order of the members would save. */
  readonly saving?: number;
  readonly canDeclare: boolean;
}

export interface StructState {
  readonly struct?: StructReport | null;
}

export interface StructSubject {
  readonly kind: 'struct';
}

/** Each is about the struct on show. */
export interface StructRequests {
  copyDeclaration(language: HostLanguage): unknown;
  reorderMembers(): unknown;
  revealMember(member: number): unknown;
}
