import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const { version, optionalDependencies } = require("./package.json");
const system = `${process.platform}-${process.arch}`;
const name = `querent-${system}`;

function findManifest() {
  try {
    const path = require.resolve(`${name}/package.json`);
    return require(path).version === version ? path : undefined;
  } catch {
    return undefined;
  }
}

const manifest = findManifest();
if (!manifest) {
  throw new Error(
    name in optionalDependencies
      ? `Querent's binary is in the package ${name}@${version}, which is missing. Install that, or install querent again without --omit=optional.`
      : `Querent has no package for ${system}; build it with cargo install.`,
  );
}

export const binary = join(
  dirname(manifest),
  `querent${process.platform === "win32" ? ".exe" : ""}`,
);
