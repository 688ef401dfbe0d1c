// Prints the package.json of the main npm package or, given a system, of the one with its binary.
//   node packaging/manifest.ts VERSION [SYSTEM]

import main from "./npm/package.json" with { type: "json" };

/** Those that the workflow builds, as Node names them. */
const SYSTEMS = ["darwin-arm64", "linux-arm64", "linux-x64", "win32-x64"];

const [version, system] = process.argv.slice(2);
const nameFor = (system: string) => `${main.name}-${system}`;

function ofMain() {
  const optionalDependencies = Object.fromEntries(SYSTEMS.map((it) => [nameFor(it), version]));
  return { ...main, version, optionalDependencies };
}

/** It names no `libc`, since the Linux binary needs none. */
function ofSystem(system: string) {
  const [os, cpu] = system.split("-");
  return {
    name: nameFor(system),
    version,
    description: `Querent's binary for ${system}. Install the package ${main.name}, and not this one.`,
    license: main.license,
    os: [os],
    cpu: [cpu],
    // Yarn otherwise keeps it in a zip file, from which it cannot run.
    preferUnplugged: true,
  };
}

console.log(JSON.stringify(system ? ofSystem(system) : ofMain(), null, 2));
