import type {
  AgentToolResult,
  ExtensionAPI,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { Attention } from "./attention.ts";
import { Bridge } from "./bridge.ts";
import { Dialogs } from "./dialogs.ts";
import { Models } from "./models.ts";
import type {
  Details,
  FromBridge,
  Grilled,
  Image,
  Mode,
  ToBridge,
  ToolCall,
} from "./protocol.generated.ts";
import { Screen } from "./screen.ts";
import { type Definition, setup } from "./setup.ts";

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
  isClosed = false;
  private readonly pi: ExtensionAPI;
  private readonly ctx: ExtensionContext;
  private readonly mode: Mode;
  private readonly surface: Screen | Dialogs;
  private readonly attention: Attention;
  private readonly models: Models;
  private readonly setGrillTool: (tool: Definition | null) => void;
  private readonly waiting = new Map<number, Waiting>();
  /** The receipts of what pi was given and has not put in its session yet, each with its message. */
  private readonly inFlight = new Map<string, Message | undefined>();
  private bridge: Bridge | undefined;
  private onGrilled: ((reply: Grilled) => void) | undefined;
  private deaths: number[] = [];
  private callCount = 0;
  private interrupted = false;
  private isCallExpected = false;
  private isBridgeIdle = false;

  constructor(
    pi: ExtensionAPI,
    ctx: ExtensionContext,
    setGrillTool: (tool: Definition | null) => void,
  ) {
    this.setGrillTool = setGrillTool;
    this.pi = pi;
    this.ctx = ctx;
    this.mode = ctx.mode === "tui" ? "panel" : ctx.mode === "rpc" ? "dialogs" : "headless";
    const send = (message: ToBridge): void => this.bridge?.send(message);
    this.surface = this.mode === "panel" ? new Screen(ctx.ui, send) : new Dialogs(ctx.ui, send);
    this.attention = new Attention(pi, ctx);
    this.models = new Models(ctx, send);
  }

  /** Brings back open questions and unread answers. */
  resume(unstarted: ToolCall[]): void {
    if (!this.bridge) this.start(unstarted);
  }

  /** The model has begun a call of ours, so the bridge starts while it writes the rest. */
  expectCall(): void {
    this.isCallExpected = true;
    this.resume([]);
  }

  /** The sample questionnaire's result. The model has no part in it. */
  async demo(): Promise<Result> {
    const result = await this.ask(null, "", undefined, () => {});
    if (result.details?.receipt) this.delivered(result.details.receipt);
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

  grill(idea: string, restarts: boolean | null): Promise<Grilled> {
    return new Promise((resolve) => {
      this.onGrilled = resolve;
      this.resume([]);
      this.bridge?.send({ type: "grill", idea, restarts });
    });
  }

  command(type: "toggle" | "stopGrill"): void {
    if (this.bridge) this.bridge.send({ type });
    else this.ctx.ui.notify("No questions are waiting.", "info");
  }

  /** pi reads a steering message only once every call of this turn has returned. */
  chatSent(steers: boolean): void {
    this.interrupted ||= steers && this.waiting.size > 0;
    this.bridge?.send({ type: "chat", interrupts: steers });
  }

  turnEnded(): void {
    this.isCallExpected = false;
    this.stopIfIdle();
  }

  turnStarted(): void {
    this.interrupted = false;
  }

  /** pi has put what came with this receipt in the session. */
  delivered(receipt: string): void {
    if (this.inFlight.delete(receipt)) this.bridge?.send({ type: "delivered", receipt });
  }

  /** An abort empties pi's queue, answers and all. They go in again, without waking the model. */
  runEnded(): void {
    this.turnEnded();
    if (this.ctx.hasPendingMessages()) return;
    for (const [receipt, message] of this.inFlight) {
      if (message) this.post({ ...message, wakes: false });
      else this.delivered(receipt);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.surface.close();
    this.models.stopAll();
    this.attention.follow(null);
    this.failCalls("pi closed this session while the questions were open.");
    await this.stopBridge();
  }

  private start(unstarted: ToolCall[] = []): void {
    this.isBridgeIdle = false;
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
      lends: this.models.canLend,
      calls: [...this.waiting.values()].map(({ call }) => call),
      unstarted,
    });
    this.surface.connected();
  }

  private receive(message: FromBridge): void {
    // It says so last, each time that it has anything to say but an alert's codes.
    this.isBridgeIdle &&= message.type === "codes";
    switch (message.type) {
      case "asking":
        this.waiting.get(message.call)?.update(message.details);
        break;
      case "returned":
        this.returned(message);
        break;
      case "message":
        // A restarted bridge offers again what its forerunner had already handed over.
        if (!this.inFlight.has(message.details.receipt ?? "")) this.post(message);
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
      case "grilling":
        this.setGrillTool(message.tool as Definition | null);
        break;
      case "grilled":
        this.endGrill(message.reply);
        break;
      case "listModels":
        this.models.list();
        break;
      case "complete":
        void this.models.complete(message);
        break;
      case "stopCompleting":
        this.models.stop(message.errand);
        break;
      case "idle":
        this.isBridgeIdle = true;
        this.stopIfIdle();
        break;
      default:
        this.surface.show(message);
    }
  }

  private returned(message: Extract<FromBridge, { type: "returned" }>): void {
    const { call, text, images, details, isError, shaped } = message;
    const waiting = this.waiting.get(call);
    this.waiting.delete(call);
    if (waiting) {
      if (details.receipt) this.inFlight.set(details.receipt, undefined);
      waiting.resolve({ content: contentOf(message), details, isError, shaped });
    } else if (details.receipt) {
      // An abort gave up on a slow bridge, and the person had answered.
      this.post({ type: "message", text, images, details, wakes: false, shaped: null });
    }
  }

  private post(message: Message): void {
    const { details, wakes } = message;
    const [customType, shaped] = message.shaped ?? [MESSAGE_TYPE, {}];
    const joinsRun = !this.ctx.isIdle();
    if (details.receipt) this.inFlight.set(details.receipt, message);
    this.pi.sendMessage(
      {
        customType,
        content: contentOf(message),
        display: true,
        details: { ...shaped, ...details },
      },
      { deliverAs: "steer", triggerTurn: wakes || joinsRun },
    );
    // Otherwise pi has appended it already, and tells extensions nothing.
    if (details.receipt && !wakes && !joinsRun) this.delivered(details.receipt);
  }

  private endGrill(reply: Grilled): void {
    this.onGrilled?.(reply);
    this.onGrilled = undefined;
  }

  private recover(reason: string): void {
    this.bridge = undefined;
    this.models.stopAll();
    this.endGrill({ outcome: "failed", text: reason });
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

  private stopIfIdle(): void {
    const isNeeded = this.waiting.size > 0 || this.onGrilled || this.isCallExpected;
    if (this.isBridgeIdle && !isNeeded) void this.stopBridge();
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
