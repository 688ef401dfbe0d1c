import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const { outputFiles, metafile } = buildSync({
  entryPoints: [join(process.argv[2], "src/index.ts")],
  bundle: true,
  format: "cjs",
  platform: "node",
  // pi provides its own packages.
  packages: "external",
  supported: { "dynamic-import": false },
  minifyWhitespace: true,
  metafile: true,
  write: false,
});

// pi runs Babel over any file that imports its packages, the first time that it loads it. As a
// string, the bundle is one token to Babel, which more than halves that load.
const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
const names = [...new Set(imports.map(({ path }) => JSON.stringify(path)))];
const lines = [
  ...names.map((name, index) => `import * as package${index} from ${name};`),
  `const packages = {${names.map((name, index) => `${name}: package${index}`).join(", ")}};`,
  `const source = ${JSON.stringify(`"use strict";${outputFiles[0].text}`)};`,
  "const bundle = {};",
  'new Function("QUERENT", "require", "module", source)(QUERENT, (name) => packages[name], bundle);',
  "export default bundle.exports.default;",
];
writeFileSync("extension.mjs", `${lines.join("\n")}\n`);
