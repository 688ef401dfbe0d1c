import { join } from "node:path";
import { buildSync } from "esbuild";

const from = (file) => ({
  entryPoints: [join(process.argv[2], "src", file)],
  bundle: true,
  platform: "node",
  // pi provides its own packages.
  packages: "external",
  minifyWhitespace: true,
});

const [rest] = buildSync({ ...from("index.ts"), format: "cjs", write: false }).outputFiles;
buildSync({
  ...from("entry.ts"),
  format: "esm",
  define: { SOURCE: JSON.stringify(`"use strict";${rest.text}`) },
  outfile: "extension.mjs",
});
