/** The file's text. A shader comes as plain WGSL, with its includes and macros expanded. */
declare const text: string;
export default text;
