import { resolve } from "node:path";
import { buildSync } from "esbuild";

buildSync({
  absWorkingDir: process.argv[2],
  entryPoints: ["src/index.ts"],
  outfile: resolve("extension.mjs"),
  bundle: true,
  format: "esm",
  platform: "node",
  // pi provides its own packages.
  packages: "external",
});
