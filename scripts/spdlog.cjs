// Stands in for code-server's native logger, which is not compiled here. Output channels are files that it writes.
const { appendFileSync, mkdirSync } = require('node:fs');
const { dirname } = require('node:path');

exports.setFlushOn = () => {};

exports.createAsyncRotatingLogger = async (_name, path) => {
  mkdirSync(dirname(path), { recursive: true });
  let raw = false;
  const logger = { clearFormatters: () => (raw = true), setPattern() {}, setLevel() {}, flush() {}, drop() {} };
  for (const level of ['trace', 'debug', 'info', 'warn', 'error', 'critical']) {
    logger[level] = (text) => appendFileSync(path, raw ? text : `${new Date().toISOString()} [${level}] ${text}\n`);
  }
  return logger;
};
