import { root } from './project.js';
import { packageExtension } from './vsix.js';

await packageExtension(root);
