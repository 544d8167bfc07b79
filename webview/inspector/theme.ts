import { signal } from '@preact/signals';

const VARIABLES = {
  text: '--gm-text',
  muted: '--gm-muted',
  background: '--gm-background',
  rule: '--gm-rule',
  data: '--gm-data',
  focus: '--vscode-focusBorder',
  padding: '--gm-row-padding',
  slicePadding: '--gm-slice-padding',
  font: '--gm-font',
  mono: '--gm-mono',
};

/** The page's colours and fonts, which a canvas cannot take from CSS by name. */
export type Theme = Readonly<typeof VARIABLES>;

function readTheme(): Theme {
  const style = getComputedStyle(document.body);
  const values = Object.entries(VARIABLES).map(([name, variable]) => [name, style.getPropertyValue(variable)]);
  return Object.fromEntries(values) as Theme;
}

export const currentTheme = signal(readTheme());

// VS Code applies a theme by rewriting the variables on the root element.
new MutationObserver(() => (currentTheme.value = readTheme())).observe(document.documentElement, {
  attributeFilter: ['style'],
});
