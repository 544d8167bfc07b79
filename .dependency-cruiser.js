/** What each folder of src/ builds on. It may also import whatever those build on. */
const layers = {
  layout: [],
  measure: [],
  device: ['layout'],
  formats: ['layout'],
  wgsl: ['layout'],
  source: ['wgsl', 'protocol'],
  host: ['source'],
  protocol: ['formats', 'measure'],
  memory: ['device'],
  plan: ['wgsl', 'formats', 'protocol'],
  kernel: ['memory', 'plan'],
  algorithms: ['kernel'],
  trace: ['kernel'],
  inspect: ['tuning', 'algorithms'],
  suite: ['algorithms'],
  tuning: ['trace'],
  script: ['trace', 'inspect'],
  engine: ['script', 'suite', 'tuning'],
  dawn: ['engine'],
  structs: ['source', 'plan'],
  cli: ['host', 'dawn', 'structs'],
};

const below = (layer) => [layer, ...layers[layer].flatMap(below)];
const folders = (names) => `^src/(${names.join('|')})/`;
/** Scripts import the library whole. */
const allowed = (layer) => [folders(below(layer)), ...(layer === 'script' ? ['^src/index'] : [])];
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    ...Object.keys(layers).map((layer) =>
      rule(`${layer}-layer`, { path: folders([layer]) }, { path: '^(src|webview)/', pathNot: allowed(layer) }),
    ),
    rule(
      'extension-reaches-the-gpu-through-the-protocol',
      { path: '^src/extension/' },
      { path: [folders(['device', 'memory', 'kernel', 'algorithms', 'engine', 'cli']), '^webview/'] },
    ),
    rule('webview-has-no-host', { path: '^webview/' }, { path: folders(['host', 'dawn', 'cli', 'extension']) }),
    rule(
      'node-only-in-hosts',
      { pathNot: folders(['host', 'dawn', 'cli', 'extension']) },
      { dependencyTypes: ['core'] },
    ),
    rule('vscode-only-in-the-extension', { pathNot: '^src/extension/' }, { path: '(^|/)vscode(/|$)' }),
    rule('charts-only-in-the-webview', { pathNot: '^webview/' }, { path: '/chart\\.js/' }),
    rule('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
