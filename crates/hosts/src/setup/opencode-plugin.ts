// `querent install opencode` writes this file.
// It shows the questions of opencode's own tool in Querent's inbox too. The first answer wins.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

interface Launch {
  program: string;
  env: Record<string, string>;
}

interface Message {
  info: { role: string };
  parts: { type: string; text?: string; time?: { end?: number } }[];
}

interface Client {
  session: {
    get(request: object): Promise<{ data?: { title?: string } }>;
    messages(request: object): Promise<{ data?: Message[] }>;
  };
  /** The client that plugins get has no method for replying to a question. */
  _client: { post(request: object): Promise<unknown> };
}

interface QuestionEvent {
  type: string;
  properties: {
    id: string;
    requestID: string;
    sessionID: string;
    questions: unknown;
    answers?: string[][];
  };
}

interface Hooks {
  event(input: { event: QuestionEvent }): Promise<void>;
  "tool.execute.before"(
    input: { tool: string; sessionID: string },
    output: { args: Record<string, unknown> },
  ): Promise<void>;
}

declare const querent: Launch;

/** The text of the model's latest message. opencode stores it a moment after the call begins. */
async function readText(client: Client, id: string, retries = 10): Promise<string> {
  const { data } = await client.session.messages({ path: { id }, query: { limit: 1 } });
  const latest = data?.findLast(({ info }) => info.role === "assistant");
  const parts = latest?.parts.filter(({ type }) => type === "text") ?? [];
  if (retries === 0 || parts.every(({ time }) => time?.end)) {
    return parts.map(({ text }) => text).join("\n\n");
  }
  await setTimeout(50);
  return readText(client, id, retries - 1);
}

async function readOrigin(client: Client, id: string): Promise<object> {
  const said = await readText(client, id);
  const session = await client.session.get({ path: { id } });
  return { said, conversation_name: session.data?.title };
}

export async function QuerentPlugin(input: { client: Client; directory: string }): Promise<Hooks> {
  const { client, directory } = input;
  /** By the id of the question, once each has been given it. */
  const hooks = new Map<string, Promise<ChildProcess>>();

  async function ask({
    id,
    sessionID,
    questions,
  }: QuestionEvent["properties"]): Promise<ChildProcess> {
    const origin = await readOrigin(client, sessionID).catch(() => ({}));
    const hook = spawn(querent.program, ["hook", "opencode"], {
      env: { ...process.env, ...querent.env },
      stdio: ["pipe", "pipe", "ignore"],
    });
    // If Querent is gone or has ended, opencode's own dialog still has the question.
    hook.on("error", () => {});
    hook.stdin.on("error", () => {});
    hook.stdin.write(
      `${JSON.stringify({ questions, session: sessionID, folder: directory, origin })}\n`,
    );
    createInterface({ input: hook.stdout }).once("line", (line) => {
      const reply = { url: `/question/${id}/reply`, body: { answers: JSON.parse(line) } };
      // It is refused if the dialog was answered first.
      client._client.post(reply).catch(() => {});
    });
    return hook;
  }

  return {
    async event({ event: { type, properties } }) {
      if (type === "question.asked") hooks.set(properties.id, ask(properties));
      if (type !== "question.replied" && type !== "question.rejected") return;
      const hook = await hooks.get(properties.requestID);
      hooks.delete(properties.requestID);
      hook?.stdin?.end(properties.answers ? `${JSON.stringify(properties.answers)}\n` : "");
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (tool !== "querent_ask_human") return;
      args.querentOrigin = await readOrigin(client, sessionID).catch(() => ({}));
    },
  };
}
