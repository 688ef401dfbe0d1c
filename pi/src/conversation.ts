import type {
  AgentToolResult,
  ExtensionAPI,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { Attention } from "./attention.ts";
import { Bridge } from "./bridge.ts";
import { Dialogs } from "./dialogs.ts";
import type { Details, FromBridge, Image, Mode, ToBridge, ToolCall } from "./protocol.generated.ts";
import { Screen } from "./screen.ts";
import { setup } from "./setup.ts";

export const MESSAGE_TYPE = "querent-answers";

/** A bridge that keeps dying is given up on after this many deaths in this time. */
const MOST_DEATHS = 3;
const DEATH_WINDOW_MS = 10_000;
const ABORT_PATIENCE_MS = 2000;

/** `shaped` are the details as a replaced tool would give them. */
export type Result = AgentToolResult<Details | undefined> & { shaped?: object | null };
type Message = Extract<FromBridge, { type: "message" }>;

interface Waiting {
  call: ToolCall;
  update(details: Details): void;
  resolve(result: Result): void;
}

/** One pi session's calls. It runs a bridge only while something is outstanding. */
export class Conversation {
  private readonly pi: ExtensionAPI;
  private readonly ctx: ExtensionContext;
  private readonly mode: Mode;
  private readonly surface: Screen | Dialogs;
  private readonly attention: Attention;
  private readonly waiting = new Map<number, Waiting>();
  /** Endings given to pi that are not in its session yet, with the message that carries each. */
  private readonly inFlight = new Map<string, Message | undefined>();
  private bridge: Bridge | undefined;
  private deaths: number[] = [];
  private callCount = 0;
  private interrupted = false;

  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    this.pi = pi;
    this.ctx = ctx;
    this.mode = ctx.mode === "tui" ? "panel" : ctx.mode === "rpc" ? "dialogs" : "headless";
    const send = (message: ToBridge): void => this.bridge?.send(message);
    this.surface = this.mode === "panel" ? new Screen(ctx.ui, send) : new Dialogs(ctx.ui, send);
    this.attention = new Attention(pi, ctx);
  }

  /** Brings back open questions and unread answers. */
  resume(unstarted: ToolCall[]): void {
    if (!this.bridge) this.start(unstarted);
  }

  /** The sample questionnaire's result. The model has no part in it. */
  async demo(): Promise<Result> {
    const result = await this.ask(null, "", undefined, () => {});
    if (result.details?.ended) this.delivered(result.details.ended);
    return result;
  }

  async ask(
    tool: string | null,
    args: string,
    signal: AbortSignal | undefined,
    update: Waiting["update"],
  ): Promise<Result> {
    const call = {
      number: ++this.callCount,
      tool,
      arguments: args,
      interrupted: this.interrupted && tool !== null,
    };
    const abort = (): void => {
      this.bridge?.send({ type: "abort", call: call.number });
      // pi's abort waits for this call, so it must end even if the bridge hangs.
      setTimeout(() => this.fail(call.number, "The run was stopped."), ABORT_PATIENCE_MS).unref();
    };
    const result = new Promise<Result>((resolve) => {
      this.waiting.set(call.number, { call, update, resolve });
    });
    if (this.bridge) this.bridge.send({ type: "ask", call });
    else this.start();
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    return result.finally(() => signal?.removeEventListener("abort", abort));
  }

  toggle(): void {
    if (this.bridge) this.bridge.send({ type: "toggle" });
    else this.ctx.ui.notify("No questions are waiting.", "info");
  }

  /** pi reads a steering message only once every call of this turn has returned. */
  chatSent(steers: boolean): void {
    this.interrupted ||= steers && this.waiting.size > 0;
    this.bridge?.send({ type: "chat", interrupts: steers });
  }

  turnStarted(): void {
    this.interrupted = false;
  }

  /** pi has put this interview's ending in the session. */
  delivered(id: string): void {
    if (this.inFlight.delete(id)) this.bridge?.send({ type: "delivered", id });
  }

  /** An abort empties pi's queue, answers and all. They go in again, without waking the model. */
  runEnded(): void {
    if (this.ctx.hasPendingMessages()) return;
    for (const [id, message] of this.inFlight) {
      if (message) this.post({ ...message, wakes: false });
      else this.delivered(id);
    }
  }

  async close(): Promise<void> {
    this.surface.close();
    this.attention.follow(null);
    this.failCalls("pi closed this session while the questions were open.");
    await this.stopBridge();
  }

  private start(unstarted: ToolCall[] = []): void {
    try {
      this.bridge = new Bridge({
        message: (message) => this.receive(message),
        died: (reason) => this.recover(reason),
      });
    } catch (error) {
      this.recover(String(error));
      return;
    }
    this.bridge.send({
      type: "hello",
      protocol: setup.protocol,
      conversation: this.ctx.sessionManager.getSessionId(),
      folder: this.ctx.cwd,
      mode: this.mode,
      calls: [...this.waiting.values()].map(({ call }) => call),
      unstarted,
    });
    this.surface.connected();
  }

  private receive(message: FromBridge): void {
    switch (message.type) {
      case "asking":
        this.waiting.get(message.call)?.update(message.details);
        break;
      case "returned": {
        const { details, isError, shaped } = message;
        if (details.ended) this.inFlight.set(details.ended, undefined);
        this.waiting
          .get(message.call)
          ?.resolve({ content: contentOf(message), details, isError, shaped });
        this.waiting.delete(message.call);
        break;
      }
      case "message":
        // A restarted bridge offers again what its forerunner had already handed over.
        if (!this.inFlight.has(message.details.ended ?? "")) this.post(message);
        break;
      case "notice":
        this.ctx.ui.notify(`Querent: ${message.text}`, message.warns ? "warning" : "info");
        break;
      case "attention":
        this.attention.follow(message.wanted);
        break;
      case "codes":
        this.attention.write(message.codes, message.restoreTitle);
        break;
      case "idle":
        if (this.waiting.size === 0) void this.stopBridge();
        break;
      default:
        this.surface.show(message);
    }
  }

  private post(message: Message): void {
    const { details, wakes } = message;
    const joinsRun = !this.ctx.isIdle();
    if (details.ended) this.inFlight.set(details.ended, message);
    this.pi.sendMessage(
      { customType: MESSAGE_TYPE, content: contentOf(message), display: true, details },
      { deliverAs: "steer", triggerTurn: wakes || joinsRun },
    );
    // Otherwise pi has appended it already, and tells extensions nothing.
    if (details.ended && !wakes && !joinsRun) this.delivered(details.ended);
  }

  private recover(reason: string): void {
    this.bridge = undefined;
    this.surface.show({ type: "clear" });
    this.attention.follow(null);
    const now = Date.now();
    this.deaths = [...this.deaths.filter((at) => now - at < DEATH_WINDOW_MS), now];
    if (this.deaths.length < MOST_DEATHS) {
      this.start();
      return;
    }
    this.deaths = [];
    if (this.waiting.size === 0) this.ctx.ui.notify(`Querent stopped: ${reason}`, "error");
    this.failCalls(`Querent could not ask: ${reason}.`);
  }

  private failCalls(why: string): void {
    for (const call of [...this.waiting.keys()]) this.fail(call, why);
  }

  private fail(call: number, why: string): void {
    const text = `${why} Nothing was chosen; do not assume an answer.`;
    const content = contentOf({ text, images: [] });
    this.waiting.get(call)?.resolve({ content, details: undefined, isError: true });
    // With the bridge stuck, nothing else would end the alert.
    if (this.waiting.delete(call) && this.waiting.size === 0) this.attention.follow(null);
  }

  private async stopBridge(): Promise<void> {
    const { bridge } = this;
    this.bridge = undefined;
    await bridge?.stop();
  }
}

function contentOf({ text, images }: { text: string; images: Image[] }): Result["content"] {
  return [{ type: "text", text }, ...images.map((image) => ({ type: "image" as const, ...image }))];
}
