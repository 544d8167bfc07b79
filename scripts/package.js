// npm run package [-- all | TARGET...]
import { fail, root } from './project.js';
import { packageExtension, TARGETS } from './vsix.js';

const all = Object.keys(TARGETS);
const named = process.argv.slice(2).flatMap((name) => (name === 'all' ? all : name));
const targets = named.length > 0 ? named : [`${process.platform}-${process.arch}`];
const unknown = targets.find((target) => !all.includes(target));
if (unknown) fail(`Dawn is not built for "${unknown}". Choose from: all, ${all.join(', ')}.`);

for (const target of targets) await packageExtension(root, target);
