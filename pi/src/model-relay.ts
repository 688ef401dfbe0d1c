import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { BridgeMessage, Send } from "./bridge.ts";
import { errorMessage } from "./errors.ts";
import { type ModelRegistry, streamFunction } from "./oh-my-pi.ts";
import type { Prompt } from "./protocol.generated.ts";

type Model = ReturnType<ModelRegistry["getAvailable"]>[number];
type Context = Parameters<ModelRegistry["streamSimple"]>[1];

/** Progress is throttled, because each report is a write to the store. */
const PROGRESS_INTERVAL_MS = 80;
const MAX_ERROR_LENGTH = 200;

/** Runs the bridge's model requests on pi's models. Credentials never leave pi. */
export class ModelRelay {
  private readonly ctx: ExtensionContext;
  private readonly send: Send;
  private readonly running = new Map<number, AbortController>();

  constructor(ctx: ExtensionContext, send: Send) {
    this.ctx = ctx;
    this.send = send;
  }

  get hasModels(): boolean {
    return this.ctx.model !== undefined || this.ctx.modelRegistry.getAvailable().length > 0;
  }

  listModels(): void {
    const { model, modelRegistry } = this.ctx;
    this.send({
      type: "models",
      current: model ? modelName(model) : null,
      available: modelRegistry.getAvailable().map((it) => [modelName(it), it.cost?.output ?? 0]),
    });
  }

  async complete({ request, model, prompt }: BridgeMessage<"complete">): Promise<void> {
    const controller = new AbortController();
    this.running.set(request, controller);
    const report = (text: string, isDone: boolean, failure: string | null = null): void => {
      if (!controller.signal.aborted)
        this.send({ type: "completing", request, text, isDone, failure });
    };
    try {
      report(
        await this.stream(model, prompt, controller.signal, (text) => report(text, false)),
        true,
      );
    } catch (error) {
      const message = errorMessage(error);
      const reason = controller.signal.aborted ? "" : await this.redactApiKey(message, model);
      report(
        "",
        true,
        `${model} failed, so nothing was changed: ${reason.slice(0, MAX_ERROR_LENGTH)}`,
      );
    } finally {
      this.running.delete(request);
    }
  }

  cancel(id: number): void {
    this.running.get(id)?.abort();
  }

  cancelAll(): void {
    for (const controller of this.running.values()) controller.abort();
  }

  /** A server's error can quote the API key, and it is saved in the store and shown in the form. */
  private async redactApiKey(message: string, model: string): Promise<string> {
    const provider = model.slice(0, model.indexOf("/"));
    try {
      const key = await this.ctx.modelRegistry.getApiKeyForProvider(provider);
      return key ? message.replaceAll(key, "[key]") : message;
    } catch {
      // Without the key the message cannot be redacted, so it is withheld.
      return "pi cannot use its credentials for it";
    }
  }

  private async stream(
    name: string,
    prompt: Prompt,
    signal: AbortSignal,
    onProgress: (text: string) => void,
  ): Promise<string> {
    const { model: current, modelRegistry } = this.ctx;
    const model = [current, ...modelRegistry.getAvailable()].find(
      (it) => it && modelName(it) === name,
    );
    if (!model) throw new Error("pi no longer has it");
    const stream = streamFunction(modelRegistry);
    const events = stream(model, toContext(prompt, model), {
      signal,
      maxRetries: 0,
    });
    let [text, reportedAt] = ["", 0];
    for await (const event of events) {
      if (event.type === "error") throw new Error(event.error.errorMessage ?? event.reason);
      if (event.type === "done" && event.reason === "stop") return text;
      if (event.type !== "text_delta") continue;
      text += event.delta;
      if (Date.now() - reportedAt < PROGRESS_INTERVAL_MS) continue;
      reportedAt = Date.now();
      onProgress(text);
    }
    throw new Error("its reply was cut off");
  }
}

function modelName({ provider, id }: Model): string {
  return `${provider}/${id}`;
}

/** pi requires usage and a stop reason on each earlier reply, so those are filled with blanks. */
function toContext({ system, messages }: Prompt, { api, provider, id }: Model): Context {
  const timestamp = Date.now();
  const zero = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const usage = { ...zero, totalTokens: 0, cost: { ...zero, total: 0 } };
  const replyFields = { api, provider, model: id, usage, stopReason: "stop", timestamp } as const;
  return {
    systemPrompt: system,
    messages: messages.map(({ role, content: text }) =>
      role === "user"
        ? { role, content: text, timestamp }
        : { role, content: [{ type: "text", text }], ...replyFields },
    ),
  };
}
