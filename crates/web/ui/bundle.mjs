import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const ui = process.argv[2];
const fonts = "node_modules/@fontsource/instrument-serif/files/instrument-serif-latin-400";

const options = {
  outdir: ".",
  nodePaths: [resolve("node_modules")],
  external: ["*.woff2"],
  tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
  bundle: true,
  minify: true,
  target: "es2022",
};
// This also writes on-demand.js, which is loaded when needed, and chunk.js with what the two share.
buildSync({
  ...options,
  entryPoints: { form: join(ui, "src/main.tsx") },
  format: "esm",
  splitting: true,
  chunkNames: "[name]",
});
buildSync({
  ...options,
  entryPoints: {
    frame: join(ui, "src/content/inside-frame.ts"),
    review: join(ui, "src/review/styles.css"),
    device: join(ui, "src/device/page.ts"),
    languages: join(ui, "src/content/grammars.ts"),
    worker: join(ui, "src/device/worker.ts"),
  },
});

const served = {
  "form.js": "form.js",
  "chunk.js": "chunk.js",
  "on-demand.js": "on-demand.js",
  "form.css": "form.css",
  "review.css": "review.css",
  "device.js": "device.js",
  "device.css": "device.css",
  "languages.js": "languages.js",
  "chart.js": "node_modules/chart.js/dist/chart.umd.min.js",
  "mermaid.js": "node_modules/mermaid/dist/mermaid.min.js",
  "serif.woff2": `${fonts}-normal.woff2`,
  "serif-italic.woff2": `${fonts}-italic.woff2`,
  "icon.svg": join(ui, "icon.svg"),
  "icon-192.png": join(ui, "device/icon-192.png"),
  "icon-512.png": join(ui, "device/icon-512.png"),
};
for (const [name, source] of Object.entries(served)) {
  writeFileSync(`${name}.gz`, gzipSync(readFileSync(source), { level: 9 }));
}
