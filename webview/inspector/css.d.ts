// esbuild gathers imported stylesheets into one file beside the script.
declare module '*.css';
