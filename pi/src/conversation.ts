import { existsSync, type FSWatcher, watch } from "node:fs";
import type {
  AgentToolResult,
  ExtensionAPI,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import { Alerts } from "./alerts.ts";
import { Bridge, type BridgeMessage, type Send } from "./bridge.ts";
import { Deliveries } from "./deliveries.ts";
import { DialogSurface } from "./dialog-surface.ts";
import { toContent } from "./messages.ts";
import { ModelRelay } from "./model-relay.ts";
import { PanelSurface } from "./panel-surface.ts";
import type {
  Details,
  FromBridge,
  Grilled,
  Mode,
  Reopened,
  ToolCall,
} from "./protocol.generated.ts";
import { saidBeforeCall } from "./session-history.ts";
import { setup, type ToolSpec } from "./setup.ts";
import type { Surface } from "./surface.ts";

/** A bridge that crashes this many times within the window is not started again. */
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 10_000;
const ABORT_TIMEOUT_MS = 2000;

interface CallResult extends AgentToolResult<Details | undefined> {
  /** If the model called a replaced tool, the details in that tool's format. */
  compatDetails?: object | null;
}

interface PendingCall {
  call: ToolCall;
  onUpdate(details: Details): void;
  resolve(result: CallResult): void;
}

export type GetConversation = (ctx: ExtensionContext) => Conversation;

/** Connects one pi session to a bridge, which runs while it has work or the run that asked goes on. */
export class Conversation {
  isClosed = false;
  readonly deliveries: Deliveries;
  private readonly ctx: ExtensionContext;
  private readonly mode: Mode;
  private readonly surface: Surface;
  private readonly alerts: Alerts;
  private readonly modelRelay: ModelRelay;
  private readonly setGrillTool: (tool: ToolSpec | null) => void;
  private readonly pendingCalls = new Map<number, PendingCall>();
  private bridge: Bridge | undefined;
  private resolveGrill: ((reply: Grilled) => void) | undefined;
  private resolveReopen: ((reply: Reopened) => void) | undefined;
  private watcher: FSWatcher | undefined;
  /** Whether late answers were announced since this bridge started. */
  private hasLateAnswers = false;
  /** A run that has asked often asks again, and starting a process takes longer than drawing. */
  private hasRunAsked = false;
  private isBridgeIdle = false;
  private crashTimes: number[] = [];
  private callCount = 0;
  /** Whether a chat message is waiting for this turn's calls to return. */
  private hasQueuedChat = false;
  /** Kept for the next bridge, since "Chat about this" holds until a message is sent. */
  private isChatRequested = false;

  constructor(
    pi: ExtensionAPI,
    ctx: ExtensionContext,
    setGrillTool: (tool: ToolSpec | null) => void,
  ) {
    const send: Send = (message) => this.bridge?.send(message);
    this.ctx = ctx;
    this.setGrillTool = setGrillTool;
    this.mode = ctx.mode === "tui" ? "panel" : ctx.mode === "rpc" ? "dialogs" : "headless";
    this.surface =
      this.mode === "panel" ? new PanelSurface(ctx.ui, send) : new DialogSurface(ctx.ui, send);
    this.alerts = new Alerts(pi, ctx);
    this.modelRelay = new ModelRelay(ctx, send);
    this.deliveries = new Deliveries(pi, ctx, send);
  }

  /** Brings back open questions and undelivered answers, and asks calls that never ran. */
  resume(unstarted: ToolCall[]): void {
    if (!this.bridge) this.startBridge(unstarted.map((call) => ({ ...call, ...this.origin() })));
  }

  /** Asks the sample questionnaire. The model is not involved. */
  async demo(): Promise<CallResult> {
    const result = await this.ask(null, "", undefined, () => {});
    if (result.details?.ack) this.deliveries.acknowledge(result.details.ack);
    return result;
  }

  /** Runs one tool call. `args` is the model's JSON text. A failure is a result with `isError`. */
  async ask(
    tool: string | null,
    args: string,
    signal: AbortSignal | undefined,
    onUpdate: PendingCall["onUpdate"],
  ): Promise<CallResult> {
    const number = ++this.callCount;
    this.hasRunAsked ||= tool !== null;
    const interrupted = this.hasQueuedChat && tool !== null;
    const call = { number, tool, arguments: args, interrupted, ...(tool ? this.origin() : {}) };
    const abort = (): void => {
      this.bridge?.send({ type: "abort", call: number });
      // pi's abort waits for this call, so it must end even if the bridge hangs.
      setTimeout(() => this.failCall(number, "The run was stopped."), ABORT_TIMEOUT_MS).unref();
    };
    const result = new Promise<CallResult>((resolve) => {
      this.pendingCalls.set(number, { call, onUpdate, resolve });
    });
    if (this.bridge) this.bridge.send({ type: "ask", call });
    else this.startBridge();
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    return result.finally(() => signal?.removeEventListener("abort", abort));
  }

  /** With `restarts` null, the reply offers a choice if this idea has an earlier interview. */
  startGrill(idea: string, restarts: boolean | null): Promise<Grilled> {
    return new Promise((resolve) => {
      this.resolveGrill = resolve;
      this.isChatRequested = false;
      if (!this.bridge) this.startBridge();
      this.bridge?.send({ type: "grill", idea, restarts });
    });
  }

  /** Opens an interview that has ended. With `id` null, the reply offers a choice of them. */
  reopen(id: string | null, wasSent: boolean): Promise<Reopened> {
    return new Promise((resolve) => {
      this.resolveReopen = resolve;
      if (!this.bridge) this.startBridge();
      this.bridge?.send({ type: "reopen", id, wasSent });
    });
  }

  sendCommand(type: "toggle" | "stopGrill"): void {
    if (this.bridge) this.bridge.send({ type });
    else this.ctx.ui.notify("No questions are waiting.", "info");
  }

  /** pi reads a steering message only after this turn's calls return, so one interrupts them. */
  onChatMessage(isSteering: boolean): void {
    this.isChatRequested = false;
    this.hasQueuedChat ||= isSteering && this.pendingCalls.size > 0;
    this.bridge?.send({ type: "chat", interrupts: isSteering });
  }

  onTurnStart(): void {
    this.hasQueuedChat = false;
  }

  onRunEnd(): void {
    this.hasRunAsked = false;
    this.deliveries.onRunEnd();
    this.stopIdleBridge();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.watcher?.close();
    this.surface.close();
    this.modelRelay.cancelAll();
    this.alerts.stop();
    this.failAllCalls("pi closed this session while the questions were open.");
    await this.stopBridge();
  }

  private origin(): Pick<ToolCall, "said" | "sessionName"> {
    const session = this.ctx.sessionManager;
    return {
      said: saidBeforeCall(session.getBranch()),
      sessionName: session.getSessionName() ?? "",
    };
  }

  private startBridge(unstarted: ToolCall[] = []): void {
    this.hasLateAnswers = false;
    this.isBridgeIdle = false;
    try {
      this.bridge = new Bridge({
        onMessage: (message) => this.onMessage(message),
        onCrash: (reason) => this.onCrash(reason),
      });
    } catch (error) {
      this.onCrash(String(error));
      return;
    }
    this.bridge.send({
      type: "hello",
      protocol: setup.protocol,
      conversation: this.ctx.sessionManager.getSessionId(),
      folder: this.ctx.cwd,
      mode: this.mode,
      relaysModels: this.modelRelay.hasModels,
      calls: [...this.pendingCalls.values()].map(({ call }) => call),
      unstarted,
      isChatRequested: this.isChatRequested,
    });
    this.surface.onBridgeStart?.();
  }

  private async stopBridge(): Promise<void> {
    const { bridge } = this;
    this.bridge = undefined;
    await bridge?.stop();
    if (!this.bridge) this.surface.onBridgeStop?.();
  }

  private onMessage(message: FromBridge): void {
    this.isBridgeIdle = message.type === "idle";
    switch (message.type) {
      case "asking":
        this.pendingCalls.get(message.call)?.onUpdate(message.details);
        break;
      case "returned":
        this.finishCall(message);
        break;
      case "message":
        this.deliveries.deliver(message);
        break;
      case "notice":
        this.ctx.ui.notify(`Querent: ${message.text}`, message.warns ? "warning" : "info");
        break;
      case "attention":
        if (message.wanted) this.alerts.start(message.wanted);
        else this.alerts.stop();
        break;
      case "codes":
        this.alerts.writeEscapeCodes(message.codes, message.restoreTitle);
        break;
      case "ping":
        // An immediate runs after Node has read what is waiting on standard input.
        setImmediate(() => this.bridge?.send({ type: "pong" }));
        break;
      case "chatRequested":
        this.isChatRequested = message.isRequested;
        break;
      case "grilling":
        this.setGrillTool(message.tool as ToolSpec | null);
        break;
      case "grilled":
        this.finishGrillStart(message.reply);
        break;
      case "reopened":
        this.finishReopen(message.reply);
        break;
      case "watch":
        this.watchLateAnswers(message.file);
        break;
      case "listModels":
        this.modelRelay.listModels();
        break;
      case "complete":
        void this.modelRelay.complete(message);
        break;
      case "stopCompleting":
        this.modelRelay.cancel(message.request);
        break;
      case "idle":
        this.stopIdleBridge();
        break;
      default:
        this.surface.show(message);
    }
  }

  private stopIdleBridge(): void {
    if (!this.bridge || !this.isBridgeIdle || this.hasRunAsked) return;
    // It may have said that it is idle before it read our latest message.
    if (this.pendingCalls.size > 0 || this.resolveGrill || this.resolveReopen) return;
    void this.stopBridge();
    if (this.hasLateAnswers) this.startBridge();
  }

  private watchLateAnswers(file: string): void {
    const onChange = (event: string): void => {
      // A store that is deleted has nothing to tell, and must not be created again for it.
      if (event !== "change" || !existsSync(file)) return;
      this.hasLateAnswers = true;
      if (this.bridge) this.bridge.send({ type: "resume" });
      else this.startBridge();
    };
    const earlier = this.watcher;
    try {
      this.watcher = watch(file, { persistent: false }, onChange).on("error", () => {});
    } catch {
      // With no watches left on the machine, they are told when the next bridge starts.
    }
    earlier?.close();
  }

  private finishReopen(reply: Reopened): void {
    this.resolveReopen?.(reply);
    this.resolveReopen = undefined;
  }

  private onCrash(reason: string): void {
    this.bridge = undefined;
    this.modelRelay.cancelAll();
    this.finishGrillStart({ outcome: "failed", text: reason });
    this.finishReopen({ outcome: "failed", text: reason });
    this.surface.show({ type: "clear" });
    this.surface.onBridgeStop?.();
    this.alerts.stop();
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((at) => now - at < CRASH_WINDOW_MS), now];
    if (this.crashTimes.length < MAX_CRASHES) {
      this.startBridge();
      return;
    }
    this.crashTimes = [];
    if (this.pendingCalls.size === 0) this.ctx.ui.notify(`Querent stopped: ${reason}`, "error");
    this.failAllCalls(`Querent could not ask: ${reason}.`);
  }

  private finishGrillStart(reply: Grilled): void {
    this.resolveGrill?.(reply);
    this.resolveGrill = undefined;
  }

  private finishCall(message: BridgeMessage<"returned">): void {
    const { call, text, images, details, isError, shaped: compatDetails } = message;
    const pending = this.pendingCalls.get(call);
    this.pendingCalls.delete(call);
    if (pending) {
      if (details.ack) this.deliveries.trackToolResult(details.ack);
      pending.resolve({ content: toContent(text, images), details, isError, compatDetails });
    } else if (details.ack) {
      // The call was aborted and timed out, but the person had answered, so a message carries that.
      this.deliveries.deliver({
        type: "message",
        text,
        images,
        details,
        wakes: false,
        shaped: null,
      });
    }
  }

  private failCall(number: number, reason: string): void {
    const pending = this.pendingCalls.get(number);
    if (!pending) return;
    this.pendingCalls.delete(number);
    const content = toContent(`${reason} Nothing was chosen; do not assume an answer.`);
    pending.resolve({ content, details: undefined, isError: true });
    // The bridge normally ends the alert, but it may be hung.
    if (this.pendingCalls.size === 0) this.alerts.stop();
  }

  private failAllCalls(reason: string): void {
    for (const number of [...this.pendingCalls.keys()]) this.failCall(number, reason);
  }
}
