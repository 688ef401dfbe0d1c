// Run by scripts/record. tmux runs the programs, xterm.js draws their screens, and sharp encodes them.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { chromium } from "playwright-core";

const require = createRequire(resolve("target/record/package.json"));
const sharp = require("sharp");

const BINARY = resolve(process.env.QUERENT ?? "");
const EXAMPLE = resolve("examples/project-setup.json");
const COLUMNS = 88;
const THEME = {
  background: "#121317",
  foreground: "#e4e4e7",
  red: "#f08080",
  green: "#6cc793",
  yellow: "#e5c07b",
  blue: "#82aaff",
  magenta: "#b39ddb",
  cyan: "#5fd1c1",
  brightBlack: "#8b8f98",
};

/** The keys to press, what the screen then shows, and for how many milliseconds. */
const STEPS: [string[], string, number][] = [
  [["Down"], "❯ 2. Postgres", 900],
  [["Up"], "❯ 1. SQLite", 700],
  [["Enter"], "verifyPasskey", 2000],
  [["Down"], "github.exchange", 1600],
  [["-l", "SSO"], "SSO", 400],
  [["-l", " only"], "SSO only", 1200],
  [["Enter"], "on every push", 1800],
  [["C-a"], "submit", 2200],
  [["Enter"], "Storage: SQLite", 3500],
];

const home = mkdtempSync(join(tmpdir(), "querent-record-"));
const project = join(home, "shop");
const env = {
  PATH: `${dirname(BINARY)}:${process.env.PATH}`,
  HOME: home,
  QUERENT_HOME: join(home, "querent"),
  LANG: "C.UTF-8",
  COLORTERM: "truecolor",
  PI_OFFLINE: "1",
};
const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
const tmux = (...args: string[]) =>
  run("tmux", "-u", "-S", join(home, "tmux"), "-f", join(home, "tmux.conf"), ...args);

async function eventually(what: string, holds: () => boolean) {
  for (const start = Date.now(); !holds(); await pause(100)) {
    if (Date.now() > start + 60_000) throw new Error(`gave up on ${what}:\n${screen()}`);
  }
}

const screen = () => tmux("capture-pane", "-p");
const shows = (text: string) => eventually(text, () => screen().includes(text));
/** The panel's top line is dashed until it takes keys, and then solid. */
const takesKeys = () => eventually("the panel", () => /^─.* ─$/m.test(screen()));

async function press(keys: string[], expected: string) {
  // Sooner after the last key, this one could count as that key being held.
  await pause(700);
  tmux("send-keys", ...keys);
  await shows(expected);
  await pause(300);
}

/** Opens a terminal, and returns a function that takes its picture. */
async function terminal(rows: number, command: string) {
  tmux("new-session", "-d", "-x", `${COLUMNS}`, "-y", `${rows}`, command);
  const page = await browser.newPage({ deviceScaleFactor: 1.5 });
  await page.setContent(`<style>body, .xterm-viewport { background: ${THEME.background} !important }</style>
    <main style="width: fit-content; padding: 14px"></main>`);
  await page.addStyleTag({ path: require.resolve("@xterm/xterm/css/xterm.css") });
  await page.addScriptTag({ path: require.resolve("@xterm/xterm") });
  const options = {
    cols: COLUMNS,
    rows,
    theme: THEME,
    fontFamily: "DejaVu Sans Mono",
    drawBoldTextInBrightColors: false,
  };
  await page.evaluate(`window.term = new Terminal(${JSON.stringify(options)});
    term.open(document.querySelector("main"))`);
  return async () => {
    const lines = tmux("capture-pane", "-peN").replace(/\n$/, "").replaceAll("\n", "\r\n");
    await page.evaluate(`term.reset(); new Promise((drawn) =>
      term.write(${JSON.stringify(lines)}, () => requestAnimationFrame(drawn)))`);
    return page.locator("main").screenshot();
  };
}

const save = (name: string, png: Buffer) =>
  sharp(png).png({ palette: true }).toFile(`docs/images/${name}.png`);

async function recordDemo() {
  const picture = await terminal(15, "PS1='$ ' sh");
  await press(["-l", "querent demo"], "$ querent demo");
  const [frames, delay] = [[await picture()], [700]];
  await press(["Enter"], "Which database");
  await takesKeys();
  for (const [keys, expected, shownFor] of [[[], "SQLite", 2200], ...STEPS] as typeof STEPS) {
    await press(keys, expected);
    frames.push(await picture());
    delay.push(shownFor);
  }
  // It starts at a question, for viewers that show only the first frame.
  const rotated = <T>(all: T[]) => [...all.slice(1), ...all.slice(0, 1)];
  await sharp(rotated(frames), { join: { animated: true } })
    .gif({ delay: rotated(delay), dither: 0 })
    .toFile("docs/images/demo.gif");
}

async function capturePi() {
  await eventually("the model", () => existsSync(join(agent, "models.json")));
  run(BINARY, "install", "pi");
  const prompt = "Set up the project, with sign-in and CI.";
  const picture = await terminal(24, `pi --provider scripted --model script '${prompt}'`);
  await shows("Which database");
  await takesKeys();
  await press(["Enter"], "verifyPasskey");
  await save("panel", await picture());
}

async function captureForm() {
  const { id } = JSON.parse(run(BINARY, "list", "--json"))[0];
  const page = await browser.newPage({
    viewport: { width: 900, height: 700 },
    deviceScaleFactor: 1.5,
    colorScheme: "dark",
  });
  await page.goto(run(BINARY, "open", "--print", id).trim());
  await page.getByText("verifyPasskey").first().waitFor();
  await pause(1000);
  await save("form", await page.screenshot());
}

const agent = join(home, ".pi/agent");
for (const folder of [project, agent]) mkdirSync(folder, { recursive: true });
// pi prints a warning without these.
writeFileSync(
  join(home, "tmux.conf"),
  "set -g extended-keys on\nset -gq extended-keys-format csi-u",
);
writeFileSync(join(agent, "settings.json"), JSON.stringify({ quietStartup: true, theme: "dark" }));
run(BINARY, "config", "web.port", "0");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const model = spawn("node", ["packaging/model.ts", agent, EXAMPLE]);
try {
  await recordDemo();
  await capturePi();
  await captureForm();
} finally {
  model.kill();
  await browser.close();
  tmux("kill-server");
  // pi writes its session as it ends. Without its folder, the form's server stops by itself.
  await pause(2000);
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
