import which from 'which';

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** macOS has no `code` on PATH until the user adds it. */
const COMMANDS = ['code', 'code-insiders', '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'];

/** The command that opens desktop VS Code, if it is installed and has a screen to open on. */
export const findDesktop = () =>
  hasDisplay ? COMMANDS.map((command) => which.sync(command, { nothrow: true })).find(Boolean) : undefined;
