// The file that pi loads. A file that imports pi's packages by name goes through Babel, whose start
// takes a third of a second, so this one first looks for them in the running pi.

import { readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { ExtensionFactory } from "@earendil-works/pi-coding-agent";
import { setup } from "./setup.ts";

/** The rest of the extension as CommonJS. As a string it is one token to Babel. */
declare const SOURCE: string;

type Packages = Record<string, unknown>;

const TUI = "@earendil-works/pi-tui";
const AI = "@earendil-works/pi-ai";
const AGENT = "@earendil-works/pi-coding-agent";

/** What pi's npm build has already loaded to hand to extensions. Other builds have no such file. */
async function packagesOfRunningPi(): Promise<Packages | undefined> {
  try {
    const chunks = join(dirname(realpathSync(process.argv[1] ?? "")), "chunks");
    const file = readdirSync(chunks).find((name) => /^virtual-modules-\w+\.js$/.test(name));
    if (!file) return undefined;
    const { VIRTUAL_MODULES: packages } = await import(pathToFileURL(join(chunks, file)).href);
    return [TUI, AI, AGENT].every((name) => packages[name]) ? packages : undefined;
  } catch {
    return undefined;
  }
}

/** Node cannot find these, upon which pi runs this file again, through Babel. */
async function packagesByName(): Promise<Packages> {
  return {
    [TUI]: await import("@earendil-works/pi-tui"),
    [AI]: await import("@earendil-works/pi-ai"),
    [AGENT]: await import("@earendil-works/pi-coding-agent"),
  };
}

function factoryWith(packages: Packages): ExtensionFactory {
  const bundle = { exports: {} as { default: ExtensionFactory } };
  const require = (name: string): unknown => packages[name] ?? process.getBuiltinModule(name);
  new Function("QUERENT", "require", "module", SOURCE)(setup, require, bundle);
  return bundle.exports.default;
}

/** Node keeps a module that it has loaded, so `/reload` would not see an upgrade. */
function followingUpgrades(factory: ExtensionFactory): ExtensionFactory {
  const file = fileURLToPath(import.meta.url);
  const loaded = statSync(file).ctimeMs;
  return async (pi) => {
    const changed = statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? loaded;
    if (changed === loaded) return factory(pi);
    return (await import(`${pathToFileURL(file)}?${changed}`)).default(pi);
  };
}

const running = await packagesOfRunningPi();

export default running
  ? followingUpgrades(factoryWith(running))
  : factoryWith(await packagesByName());
