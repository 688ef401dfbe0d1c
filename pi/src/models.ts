import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Registry, streamOf } from "./host.ts";
import type { FromBridge, Prompt, ToBridge } from "./protocol.generated.ts";

type Model = ReturnType<Registry["getAvailable"]>[number];
type Context = Parameters<Registry["streamSimple"]>[1];
type Request = Extract<FromBridge, { type: "complete" }>;

/** Each report of progress is a write to the store. */
const PROGRESS_MS = 80;

/** Runs the bridge's requests on pi's models. Credentials never leave pi. */
export class Models {
  private readonly ctx: ExtensionContext;
  private readonly send: (message: ToBridge) => void;
  private readonly running = new Map<number, AbortController>();

  constructor(ctx: ExtensionContext, send: (message: ToBridge) => void) {
    this.ctx = ctx;
    this.send = send;
  }

  get canLend(): boolean {
    return this.ctx.model !== undefined || this.ctx.modelRegistry.getAvailable().length > 0;
  }

  list(): void {
    const { model, modelRegistry } = this.ctx;
    this.send({
      type: "models",
      current: model ? nameOf(model) : null,
      available: modelRegistry.getAvailable().map((it) => [nameOf(it), it.cost?.output ?? 0]),
    });
  }

  async complete({ errand, model, prompt }: Request): Promise<void> {
    const control = new AbortController();
    this.running.set(errand, control);
    const report = (text: string, isDone: boolean, failure: string | null = null): void => {
      if (!control.signal.aborted) this.send({ type: "completing", errand, text, isDone, failure });
    };
    try {
      report(await this.stream(model, prompt, control.signal, (text) => report(text, false)), true);
    } catch (error) {
      const said = error instanceof Error ? error.message : String(error);
      const reason = control.signal.aborted ? "" : await this.withoutKey(said, model);
      report("", true, `${model} failed, so nothing was changed: ${reason.slice(0, 200)}`);
    } finally {
      this.running.delete(errand);
    }
  }

  stop(errand: number): void {
    this.running.get(errand)?.abort();
  }

  stopAll(): void {
    for (const control of this.running.values()) control.abort();
  }

  /** Servers quote the key that they refuse, and what they say goes to the store and a page. */
  private async withoutKey(said: string, model: string): Promise<string> {
    const provider = model.slice(0, model.indexOf("/"));
    try {
      const key = await this.ctx.modelRegistry.getApiKeyForProvider(provider);
      return key ? said.replaceAll(key, "[key]") : said;
    } catch {
      return "pi cannot use its credentials for it";
    }
  }

  private async stream(
    name: string,
    prompt: Prompt,
    signal: AbortSignal,
    progress: (text: string) => void,
  ): Promise<string> {
    const { model: current, modelRegistry } = this.ctx;
    const model = [current, ...modelRegistry.getAvailable()].find(
      (it) => it && nameOf(it) === name,
    );
    if (!model) throw new Error("pi no longer has it");
    const stream = streamOf(modelRegistry);
    const events = stream(model, contextOf(prompt, model), {
      signal,
      maxRetries: 0,
    });
    let [text, reportedAt] = ["", 0];
    for await (const event of events) {
      if (event.type === "error") throw new Error(event.error.errorMessage ?? event.reason);
      if (event.type === "done" && event.reason === "stop") return text;
      if (event.type !== "text_delta") continue;
      text += event.delta;
      if (Date.now() - reportedAt < PROGRESS_MS) continue;
      reportedAt = Date.now();
      progress(text);
    }
    throw new Error("its reply was cut off");
  }
}

function nameOf({ provider, id }: Model): string {
  return `${provider}/${id}`;
}

function contextOf({ system, messages }: Prompt, { api, provider, id }: Model): Context {
  const timestamp = Date.now();
  const free = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const usage = { ...free, totalTokens: 0, cost: { ...free, total: 0 } };
  const reply = { api, provider, model: id, usage, stopReason: "stop", timestamp } as const;
  return {
    systemPrompt: system,
    messages: messages.map(({ role, content: text }) =>
      role === "user"
        ? { role, content: text, timestamp }
        : { role, content: [{ type: "text", text }], ...reply },
    ),
  };
}
