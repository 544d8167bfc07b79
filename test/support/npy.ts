/** A .npy file as NumPy writes one, from the text of its header's fields. */
export function npyFile(descr, shape, data, { fortran = false, version = 1 } = {}) {
  const fields = `{'descr': ${descr}, 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': ${shape}, }`;
  const start = version === 1 ? 10 : 12;
  const text = Buffer.from(fields, version === 3 ? 'utf8' : 'latin1');
  const header = Buffer.alloc(64 * Math.ceil((start + text.length + 1) / 64), ' ');
  header.write(`\x93NUMPY${String.fromCharCode(version)}\0`, 'latin1');
  header.writeUIntLE(header.length - start, 8, start - 8);
  text.copy(header, start);
  header.write('\n', header.length - 1);
  return Buffer.concat([header, new Uint8Array(data.buffer)]);
}
