// What every package resolves to while the declarations are written.
export {};
