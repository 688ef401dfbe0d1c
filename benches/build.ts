// Times a clean release build of the last release and of this checkout, and says what takes the time.
// Name `released` or `checkout` to build only that one. The checkout's build stays in its target folder.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const RELEASE = "5a3fd9d";
const LISTED = 12;

/** A row of `cargo build --timings`. */
interface Unit {
  name: string;
  target: string;
  duration: number;
}

interface Seconds {
  wall: number;
  cpu: number;
}

function build(title: string, sources: string, target: string): Seconds {
  const shell = (line: string) =>
    execFileSync("bash", ["-euo", "pipefail", "-c", line], {
      cwd: sources,
      env: { ...process.env, CARGO_TARGET_DIR: target, LC_ALL: "C", TIMEFORMAT: "%R %U %S" },
      stdio: ["ignore", "pipe", "inherit"],
    }).toString();
  shell("cargo fetch --locked --quiet && cargo clean --release --quiet");
  const times = shell("{ time cargo build --release --locked --timings --quiet 2>&3; } 3>&2 2>&1");
  const [wall = 0, user = 0, system = 0] = times.split(" ").map(Number);
  const cpu = user + system;
  const size = statSync(join(target, "release/querent")).size / 2 ** 20;
  console.log(`${title}: ${wall.toFixed(0)} s, ${cpu.toFixed(0)} s of CPU, ${size.toFixed(1)} MiB`);
  printSlowest(readFileSync(join(target, "cargo-timings/cargo-timing.html"), "utf8"));
  return { wall, cpu };
}

function printSlowest(report: string) {
  const rows = report.match(/const UNIT_DATA = (\[.*?\n\]);/s)?.[1];
  if (!rows) throw new Error("Cargo has changed the format of its timings");
  const units = (JSON.parse(rows) as Unit[]).sort((a, b) => b.duration - a.duration);
  const print = (seconds: number, what: string) =>
    console.log(`${seconds.toFixed(0).padStart(6)} s  ${what}`);
  for (const { name, target, duration } of units.splice(0, LISTED)) print(duration, name + target);
  const rest = units.reduce((sum, { duration }) => sum + duration, 0);
  print(rest, `${units.length} others`);
}

function buildRelease() {
  const sources = mkdtempSync(join(tmpdir(), "querent-release-"));
  try {
    const archive = execFileSync("git", ["archive", RELEASE], { maxBuffer: 1 << 28 });
    execFileSync("tar", ["-x", "-C", sources], { input: archive });
    return build(RELEASE, sources, join(sources, "target"));
  } finally {
    rmSync(sources, { recursive: true });
  }
}

const only = process.argv[2];
const target = resolve(process.env.CARGO_TARGET_DIR ?? "target");
const then = only !== "checkout" && buildRelease();
const now = only !== "released" && build("This checkout", ".", target);
if (then && now) {
  const share = (kind: keyof Seconds) => `${((100 * now[kind]) / then[kind]).toFixed(0)}%`;
  console.log(`It takes ${share("wall")} of the release's time, and ${share("cpu")} of its CPU.`);
}
