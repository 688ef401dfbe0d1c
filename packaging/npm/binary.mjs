import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const system = `${process.platform}-${process.arch}`;
const name = process.platform === "win32" ? "querent.exe" : "querent";

export const binary = fileURLToPath(new URL(`bin/${system}/${name}`, import.meta.url));

if (!existsSync(binary)) {
  throw new Error(`This package has no Querent for ${system}; build one with cargo install.`);
}
