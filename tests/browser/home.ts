import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { type Browser, chromium } from "playwright-core";

const BUILT = join(process.env.CARGO_TARGET_DIR ?? "target", "debug/querent");
export const BINARY = resolve(process.env.QUERENT ?? BUILT);

/**
 * Chromium draws its address bar's pop-ups as pages, which costs a second in each new window. This
 * flag replaces Playwright's own list, so the rest are those of that list which matter here.
 */
const UNWANTED = [
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
  "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades",
  "LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding",
  "PreconnectToSearch,ThirdPartyStoragePartitioning",
];

/** A test file may add to these before its first page. */
export const BROWSER_ARGS = [`--disable-features=${UNWANTED}`, "--disable-gpu"];

/** Debian's Chromium without its windows and tabs, which takes two fifths less processor time. */
const HEADLESS_SHELL = process.env.CHROMIUM_SHELL ?? `${process.env.CHROMIUM}-headless-shell`;
export const executablePath = existsSync(HEADLESS_SHELL) ? HEADLESS_SHELL : process.env.CHROMIUM;

/** Below the ports that the system hands out, so that nothing takes one while its server is down. */
const FIRST_PORT = 12_000;
const PORTS_PER_PROCESS = 100;

let ownPorts: Promise<number> | undefined;
let portsGiven = 0;
let browser: Promise<Browser> | undefined;

export async function closeBrowser() {
  await (await browser)?.close();
}

/** Polls until `probe` gives something. The limit only ends a hang; it measures nothing. */
export async function eventually(probe) {
  const start = Date.now();
  // Many probes start a process, so they slow down on a machine that is already slow.
  for (; ; await pause(Math.min(25 + (Date.now() - start) / 4, 250))) {
    const found = await probe();
    if (found) return found;
    assert(Date.now() < start + 30_000, `gave up waiting for ${probe}`);
  }
}

/** Waits until the page has drawn what the last input changed, and has run its effects. */
async function nextPaint(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

function isRunning(pid) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}

export async function listen(port) {
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}

/** Listening on the first port of a range keeps other test processes out of that range. */
async function claimPorts() {
  for (let first = FIRST_PORT; ; first += PORTS_PER_PROCESS) {
    const claim = await listen(first).catch(() => undefined);
    if (claim?.unref()) return first;
  }
}

export async function freePort() {
  ownPorts ??= claimPorts();
  for (;;) {
    const port = (await ownPorts) + 1 + (portsGiven++ % (PORTS_PER_PROCESS - 1));
    const probe = await listen(port).catch(() => undefined);
    if (probe) return once(probe.close(), "close").then(() => port);
  }
}

/** A scratch HOME with a project in it and a port of its own, cleared away with the test. */
export async function home(test, settings = "", env = {}) {
  const port = await freePort();
  const made = new Home(port, env);
  made.write("~/querent/config.toml", `web.port = ${port}\n${settings}`);
  made.write(".git/HEAD", "ref: refs/heads/tides\n");
  test.after(() => made.clear());
  return made;
}

class Home {
  root = mkdtempSync(join(tmpdir(), "querent-test-"));
  children = [];
  contexts = [];
  /** Each holds the process id of a program that runs in a pty. */
  pidFiles = [];
  files = 0;
  project = "harbour";

  constructor(port, env) {
    this.port = port;
    const { PATH } = process.env;
    this.env = {
      PATH,
      HOME: this.root,
      QUERENT_HOME: this.path("~/querent"),
      TERM: "xterm",
      ...env,
    };
  }

  path(name) {
    return name.startsWith("~/")
      ? join(this.root, name.slice(2))
      : join(this.root, this.project, name);
  }

  write(name, contents, mode) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), contents, { mode });
    return this.path(name);
  }

  run(...args) {
    return execFileSync(BINARY, args, {
      cwd: this.path(""),
      env: this.env,
      stdio: "pipe",
    }).toString();
  }

  /** What a command prints, whatever its exit code. */
  attempt(...args) {
    const options = { cwd: this.path(""), env: this.env, encoding: "utf8" };
    const { stdout, stderr } = spawnSync(BINARY, args, options);
    return stdout || stderr;
  }

  start(args, program = BINARY) {
    const child = spawn(program, args, { cwd: this.path(""), env: this.env });
    this.children.push(child);
    const job = { child, out: "", err: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => {
      job.out += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text) => {
      job.err += text;
    });
    job.ended = once(child, "close").then(([code]) => code);
    return job;
  }

  pending() {
    return JSON.parse(this.run("list", "--json"));
  }

  /** Makes an interview's stored answers unreadable. */
  async damage(id) {
    const { DatabaseSync } = await import("node:sqlite");
    const store = new DatabaseSync(this.path("~/querent/querent.db"), { timeout: 10_000 });
    const own = "interview = (SELECT number FROM interviews WHERE id = ?)";
    store.prepare(`UPDATE entries SET question = '{' WHERE ${own}`).run(id);
    store.close();
  }

  async asking(request, start) {
    const before = this.pending().map(({ id }) => id);
    const job = start(this.write(`request${this.files++}.json`, JSON.stringify(request)));
    job.id = (await eventually(() => this.pending().find(({ id }) => !before.includes(id)))).id;
    job.result = async () => {
      await job.ended;
      return job.out.trimEnd();
    };
    return job;
  }

  ask(request, ...flags) {
    return this.asking(request, (file) => this.start(["ask", file, "--ui", "browser", ...flags]));
  }

  /** Makes a call that nobody waits for, and gives its result. */
  leave(request) {
    const file = this.write(`request${this.files++}.json`, JSON.stringify(request));
    return JSON.parse(this.attempt("ask", file, "--no-wait", "--json"));
  }

  /** A shell command, in a pty that `script` provides. */
  inTerminal(command) {
    const pidFile = this.path(`~/terminal${this.files++}.pid`);
    this.pidFiles.push(pidFile);
    const line = `echo $$ >'${pidFile}'; stty cols 200 rows 40; ${command}`;
    const args =
      process.platform === "darwin"
        ? ["-q", "/dev/null", "sh", "-c", line]
        : ["-qefc", line, "/dev/null"];
    const job = this.start(args, "script");
    job.sees = (text) =>
      eventually(() => job.out.includes(text) || stripVTControlCharacters(job.out).includes(text));
    // The panel's top line is dashed until it takes keys, and then solid.
    job.armed = (text) =>
      eventually(() => {
        const drawn = stripVTControlCharacters(job.out);
        const sinceDashes = drawn.slice(drawn.lastIndexOf("╌") + 1);
        return drawn.includes(text) && /(\d|done|left) ─/.test(sinceDashes);
      });
    job.send = (keys) => job.child.stdin.write(keys);
    return job;
  }

  async askInTerminal(request) {
    const job = await this.asking(request, (file) => this.inTerminal(`'${BINARY}' ask '${file}'`));
    await job.armed("keys");
    return job;
  }

  link(id) {
    return this.run("open", "--print", ...(id ? [id] : [])).trim();
  }

  server() {
    return JSON.parse(readFileSync(this.path("~/querent/web/server.json"), "utf8"));
  }

  /** Opens a link, and notes the page's requests and errors. */
  async visit(link, options = {}) {
    browser ??= chromium.launch({
      executablePath,
      args: BROWSER_ARGS,
    });
    const context = await (await browser).newContext(options);
    this.contexts.push(context);
    const page = Object.assign(await context.newPage(), { asked: [], errors: [] });
    page.on("request", (request) => page.asked.push(request));
    page.on("pageerror", (error) => page.errors.push(error));
    page.sees = (text) => page.getByText(text).first().waitFor();
    page.press = (name) => page.getByRole("button", { name, exact: true }).click();
    page.shows = (name) => page.getByRole("heading", { name }).waitFor();
    page.send = async (name) => {
      await page.getByRole("radio", { name }).click();
      await page.press("Send");
    };
    page.armed = () => page.waitForFunction(() => document.activeElement?.matches("[data-stop]"));
    page.keys = async (...keys) => {
      for (const key of keys) {
        await page.keyboard.press(key);
        await nextPaint(page);
      }
    };
    page.focusIs = (name) =>
      eventually(() =>
        page.evaluate(
          (it) =>
            (document.activeElement.ariaLabel ?? document.activeElement.textContent).includes(it),
          name,
        ),
      );
    await page.goto(link);
    return page;
  }

  async open(id, options) {
    const page = await this.visit(this.link(id), options);
    if (id) await page.armed();
    return page;
  }

  /** Without its folder, the server stops by itself. */
  async clear() {
    await Promise.all(this.contexts.map((context) => context.close()));
    const killed = this.children.filter((child) => child.kill("SIGKILL"));
    await Promise.all(killed.map((child) => once(child, "exit")));
    // These get a hang-up when their pty closes, and pi still writes files after that.
    const pids = this.pidFiles.filter(existsSync).map((file) => readFileSync(file, "utf8").trim());
    await eventually(() => !pids.some(isRunning));
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
