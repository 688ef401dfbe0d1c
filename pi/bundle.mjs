import { join } from "node:path";
import { buildSync } from "esbuild";

buildSync({
  entryPoints: [join(process.argv[2], "src/index.ts")],
  outfile: "extension.mjs",
  bundle: true,
  format: "esm",
  platform: "node",
  // pi provides its own packages.
  packages: "external",
  minifyWhitespace: true,
});
