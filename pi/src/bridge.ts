import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { promisify } from "node:util";
import type { FromBridge, ToBridge } from "./protocol.generated.ts";
import { setup } from "./setup.ts";

const GRACE_MS = 2000;
const COMMAND_PATIENCE_MS = 5000;

export interface Listener {
  message(message: FromBridge): void;
  /** The process is gone without having been asked to go. */
  died(reason: string): void;
}

/** One `querent bridge` process. Nothing that it does, or fails to do, is thrown at pi. */
export class Bridge {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<void>;
  private listener: Listener | undefined;
  private unfinishedLine = "";
  private complaint = "";

  constructor(listener: Listener) {
    this.listener = listener;
    this.child = spawn(setup.binary, ["bridge"], { windowsHide: true });
    this.child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.read(chunk));
    this.child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      this.complaint = (this.complaint + chunk).slice(-1000);
    });
    // A write to a dead process is reported by "close".
    this.child.stdin.on("error", () => {});
    this.child.on("error", (error) => {
      this.complaint = `cannot start ${setup.binary} (${error.message}); run \`querent install pi\` again`;
    });
    this.closed = new Promise((resolve) => {
      this.child.on("close", (code, signal) => {
        this.listener?.died(this.complaint.trim() || `it ended with ${signal ?? `code ${code}`}`);
        resolve();
      });
    });
  }

  send(message: ToBridge): void {
    this.child.stdin.write(`${toJson(message)}\n`);
  }

  /** Resolves once it has saved its drafts and gone. */
  async stop(): Promise<void> {
    this.listener = undefined;
    this.child.stdin.end();
    const impatience = setTimeout(() => this.child.kill("SIGKILL"), GRACE_MS);
    await this.closed;
    clearTimeout(impatience);
  }

  private read(chunk: string): void {
    const lines = (this.unfinishedLine + chunk).split("\n");
    this.unfinishedLine = lines.pop() ?? "";
    try {
      for (const line of lines) this.listener?.message(JSON.parse(line));
    } catch (error) {
      this.complaint = String(error);
      this.child.kill("SIGKILL");
    }
  }
}

/** Runs one short command. It rejects if that fails. */
export function runQuerent(
  args: string[],
  cwd: string,
): Promise<{ stdout: string; stderr: string }> {
  return promisify(execFile)(setup.binary, args, {
    cwd,
    timeout: COMMAND_PATIENCE_MS,
    windowsHide: true,
  });
}

/** JSON that Rust can read: half of a surrogate pair is not text. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    typeof part === "string" ? part.toWellFormed() : part,
  );
}
