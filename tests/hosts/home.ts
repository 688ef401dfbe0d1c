import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { eventually, LIMIT } from "./eventually.ts";

const BUILT = join(process.env.CARGO_TARGET_DIR ?? "target", "debug/querent");
export const BINARY = resolve(process.env.QUERENT ?? BUILT);

/** A scratch HOME with a project in it, and a tmux server that has only this environment. */
export class Home {
  root = mkdtempSync(join(tmpdir(), "querent-host-"));
  project = join(this.root, "harbour");
  env: Record<string, string> = {
    PATH: [dirname(BINARY), dirname(process.execPath), "/usr/local/bin:/usr/bin:/bin"].join(":"),
    HOME: this.root,
    TMPDIR: join(this.root, "tmp"),
    LANG: "C.UTF-8",
    SHELL: "/bin/sh",
  };

  constructor() {
    const networks = Object.keys(networkInterfaces());
    assert.deepEqual(networks, ["lo"], "hosts run only offline; use scripts/test-hosts");
    mkdirSync(this.project);
    mkdirSync(join(this.root, "tmp"));
  }

  write(name: string, contents: string | object) {
    const path = join(this.root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof contents === "string" ? contents : JSON.stringify(contents));
  }

  run(program: string, args: string[]) {
    const options = { cwd: this.project, env: this.env, stdio: "pipe", timeout: 60_000 } as const;
    return execFileSync(program, args, options).toString();
  }

  /** Runs a command that has no terminal, not even the one in which the tests were started. */
  async runDetached([program = "", ...args]: string[], env: Record<string, string>) {
    const child = spawn(program, args, {
      cwd: this.project,
      env: { ...this.env, ...env },
      stdio: ["ignore", "ignore", "pipe"],
      detached: true,
      timeout: LIMIT,
      killSignal: "SIGKILL",
    });
    let errors = "";
    child.stderr.on("data", (text) => {
      errors += text;
    });
    const [code] = await once(child, "exit");
    child.stderr.destroy();
    assert.equal(code, 0, errors);
  }

  querent(...args: string[]) {
    return this.run(BINARY, args);
  }

  pending(): { id: string; title: string; askerWaiting: boolean }[] {
    return JSON.parse(this.querent("list", "--json"));
  }

  tmux(...args: string[]) {
    return this.run("tmux", ["-S", join(this.root, "tmux"), "-f", "/dev/null", ...args]);
  }

  /** Runs a command in a tmux session of its own. */
  open(...command: string[]) {
    const size = ["-x", "120", "-y", "60"];
    const id = this.tmux("new-session", "-dP", "-F", "#{pane_id}", ...size, ...command);
    return new Pane(this, id.trim());
  }

  panes() {
    const ids = this.tmux("list-panes", "-a", "-F", "#{pane_id}").trim().split("\n");
    return ids.map((id) => new Pane(this, id));
  }

  screens() {
    const shown = (pane: Pane) =>
      `=== pane ${pane.id}\n${pane.screen().replace(/\n{3,}/g, "\n\n")}`;
    return this.panes().map(shown).join("\n");
  }
}

export class Pane {
  home: Home;
  id: string;

  constructor(home: Home, id: string) {
    this.home = home;
    this.id = id;
  }

  screen() {
    return this.home.tmux("capture-pane", "-p", "-t", this.id);
  }

  shows(text: string | RegExp) {
    return typeof text === "string" ? this.screen().includes(text) : text.test(this.screen());
  }

  sees(text: string | RegExp) {
    return eventually(`${text} in pane ${this.id}`, () => this.shows(text));
  }

  press(key: string) {
    this.home.tmux("send-keys", "-t", this.id, key);
  }

  type(text: string) {
    this.home.tmux("send-keys", "-t", this.id, "-l", text);
  }

  hasFocus() {
    return this.home.tmux("display", "-p", "-t", this.id, "#{pane_active}").trim() === "1";
  }

  /** The other panes of its window. */
  neighbours() {
    const ids = this.home.tmux("list-panes", "-t", this.id, "-F", "#{pane_id}").trim().split("\n");
    return ids.filter((id) => id !== this.id).map((id) => new Pane(this.home, id));
  }

  /** Closes the terminal, and waits for its program to end. */
  async close() {
    const pid = this.home.tmux("display", "-p", "-t", this.id, "#{pane_pid}").trim();
    this.home.tmux("kill-pane", "-t", this.id);
    await eventually(`pane ${this.id}'s program to end`, () => !existsSync(`/proc/${pid}`));
  }

  closes() {
    const isGone = () => !this.home.panes().some(({ id }) => id === this.id);
    return eventually(`pane ${this.id} to close`, isGone);
  }
}
