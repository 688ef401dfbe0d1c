// Turns the extension that `querent install pi` wrote into one that uses the binary of the npm package.

import { readFileSync } from "node:fs";

const installed = readFileSync(0, "utf8");
const [line, json] = installed.match(/^const QUERENT = (.*);\n/) ?? [];
if (!line || !json) throw new Error("the extension does not start with its set-up");
const setup = JSON.stringify({ ...JSON.parse(json), binary: undefined });

console.log('import { binary as PACKAGED } from "./binary.mjs";');
console.log(`const QUERENT = { ...${setup}, binary: PACKAGED };`);
console.log(installed.slice(line.length));
