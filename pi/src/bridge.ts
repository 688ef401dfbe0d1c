import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { toJson } from "./json.ts";
import type { FromBridge, ToBridge } from "./protocol.generated.ts";
import { setup } from "./setup.ts";

/** How long a bridge has to save its drafts before it is killed. */
const STOP_TIMEOUT_MS = 2000;
const MAX_ERROR_LENGTH = 1000;

export type Send = (message: ToBridge) => void;

/** The bridge's message of one type, such as `BridgeMessage<"frame">`. */
export type BridgeMessage<Type extends FromBridge["type"]> = Extract<FromBridge, { type: Type }>;

interface BridgeListener {
  onMessage(message: FromBridge): void;
  /** The process ended although `stop` was not called. */
  onCrash(reason: string): void;
}

/**
 * One `querent bridge` process, spoken to in JSON lines. Its failures go to `onCrash`, because an
 * uncaught error would end pi.
 */
export class Bridge {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<void>;
  private listener: BridgeListener | undefined;
  private partialLine = "";
  private errorText = "";

  constructor(listener: BridgeListener) {
    this.listener = listener;
    this.child = spawn(setup.binary, ["bridge"], { windowsHide: true });
    this.child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.read(chunk));
    this.child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      this.errorText = (this.errorText + chunk).slice(-MAX_ERROR_LENGTH);
    });
    // A write fails only if the process has ended, which the "close" handler reports.
    this.child.stdin.on("error", () => {});
    this.child.on("error", (error) => {
      this.errorText = `cannot start ${setup.binary} (${error.message}); run \`querent install pi\` again`;
    });
    this.closed = new Promise((resolve) => {
      this.child.on("close", (code, signal) => {
        const ending = `it ended with ${signal ?? `code ${code}`}`;
        this.listener?.onCrash(this.errorText.trim() || ending);
        resolve();
      });
    });
  }

  send(message: ToBridge): void {
    this.child.stdin.write(`${toJson(message)}\n`);
  }

  /** Resolves once the process has saved its drafts and exited. */
  async stop(): Promise<void> {
    this.listener = undefined;
    this.child.stdin.end();
    const killTimer = setTimeout(() => this.child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    await this.closed;
    clearTimeout(killTimer);
  }

  private read(chunk: string): void {
    const lines = (this.partialLine + chunk).split("\n");
    this.partialLine = lines.pop() ?? "";
    try {
      for (const line of lines) this.listener?.onMessage(JSON.parse(line));
    } catch (error) {
      // The two sides no longer agree on the state, so this is handled as a crash.
      this.errorText = String(error);
      this.child.kill("SIGKILL");
    }
  }
}
