// Prints the licence notices of everything that is compiled or bundled into the binary.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { inflateSync } from "node:zlib";

interface Work {
  name: string;
  texts: string[];
}

interface Crate {
  name: string;
  version: string;
  source: string | null;
  license: string | null;
  authors: string[];
  repository: string | null;
  manifest_path: string;
}

const NOTICE = /^(licen[cs]e|copying|copyright|notice|unlicense)(?!.*\.(rs|[cm]?[jt]s|map)$)/i;
const NOT_SHIPPED = /(^|[\\/])(node_modules|tests?|benches|examples)[\\/]/;

const cargo = (...args: string[]) =>
  execFileSync("cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: 1 << 28 });
const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));

/** Nested files count, since they cover vendored code such as Oniguruma. */
function work(name: string, folder: string, licence: unknown, credit: unknown[]): Work {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile() && NOTICE.test(file.name))
    .map((file) => join(file.parentPath, file.name))
    .filter((path) => !NOT_SHIPPED.test(path.slice(folder.length)));
  const texts = files.sort().map((path) => readFileSync(path, "utf8"));
  if (texts.length === 0 && !licence) throw new Error(`${name} names no licence`);
  const declared = [
    `Under ${licence}. Its package has no licence file.`,
    ...credit.filter(Boolean),
  ];
  return {
    name: licence ? `${name} (${licence})` : name,
    texts: texts.length > 0 ? texts : [declared.join("\n")],
  };
}

function shippedCrates(): Crate[] {
  const systems = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
  ];
  const targets = systems.map((system) => `--target=${system}`);
  const tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", ...targets);
  const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const all: Crate[] = JSON.parse(cargo("metadata", "--format-version=1")).packages;
  return all.filter((crate) => crate.source && used.has(`${crate.name} v${crate.version}`));
}

/** The form's libraries and fonts. The bundler itself is not shipped. */
function libraries(): Work[] {
  const locked: Record<string, unknown> = readJson("crates/web/package-lock.json").packages;
  const folders = Object.keys(locked).filter((path) => path && !path.includes("esbuild"));
  return folders.map((path) => {
    const folder = join("crates/web", path);
    if (!existsSync(folder)) throw new Error(`${folder} is missing; run npm ci in crates/web`);
    const { name, version, license, author, homepage } = readJson(join(folder, "package.json"));
    return work(`${name} ${version}`, folder, license, [author?.name ?? author, homepage]);
  });
}

/** two-face ships these deflated, in bincode: a list for its syntaxes, then one for its themes. */
function syntaxes(twoFace: string): Work[] {
  const bytes = inflateSync(readFileSync(join(twoFace, "generated/acknowledgements_full.bin")));
  let at = 0;
  const take = (length: number) => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  const count = () => Number(take(8).readBigUInt64LE());
  const licence = (): Work => {
    take(4);
    const texts = [take(count()).toString()];
    return { name: `Syntax definitions: ${basename(dirname(take(count()).toString()))}`, texts };
  };
  const list = () => Array.from({ length: count() }, licence);
  const [ofSyntaxes] = [list(), list()];
  if (at !== bytes.length) throw new Error("two-face has changed the format of its notices");
  return ofSyntaxes;
}

/** The Linux binary is static. The LGPL asks that its user can link it with another glibc. */
function glibc(): Work[] {
  if (process.platform !== "linux") return [];
  const version = execFileSync("getconf", ["GNU_LIBC_VERSION"], { encoding: "utf8" }).trim();
  const system = readFileSync("/etc/os-release", "utf8").match(/^PRETTY_NAME="(.*)"/m)?.[1];
  const name = [
    `${version} (LGPL-2.1-or-later), from ${system}, whose source package glibc has its source.`,
    "To link Querent with another copy of it, run scripts/package in Querent's source.",
  ];
  return [
    { name: name.join("\n"), texts: [readFileSync("/usr/share/common-licenses/LGPL-2.1", "utf8")] },
  ];
}

const works = shippedCrates().flatMap((crate) => {
  const [name, folder] = [`${crate.name} ${crate.version}`, dirname(crate.manifest_path)];
  const own = work(name, folder, crate.license, [...crate.authors, crate.repository]);
  return crate.name === "two-face" ? [own, ...syntaxes(folder)] : [own];
});
const byText = new Map<string, Set<string>>();
for (const { name, texts } of [...works, ...libraries(), ...glibc()]) {
  for (const text of texts.map((it) => it.replaceAll("\r\n", "\n").trim())) {
    byText.set(text, (byText.get(text) ?? new Set()).add(name));
  }
}
console.log(
  "Querent includes the Rust standard library (MIT OR Apache-2.0), SQLite (public domain)",
);
console.log(
  "and the works below. The crates and npm packages are in their registries, by these names.",
);
for (const [text, names] of byText) {
  console.log(`\n${"=".repeat(80)}\n${[...names].join("\n")}\n${"-".repeat(80)}\n${text}`);
}
