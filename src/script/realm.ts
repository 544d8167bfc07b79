/** What running a script needs from the engine's home. */
export interface Realm {
  /** Runs a classic script in the engine's own global scope. */
  run(code: string): void;
  /** From now on, an exception or a rejection that nothing handles goes to `listener`, and does not end the home. */
  onUncaught(listener: (error: unknown) => void): void;
}
