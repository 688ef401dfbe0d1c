import { once } from "node:events";
import { createServer } from "node:http";
import { eventually } from "./support.ts";

/** An OpenAI-compatible endpoint on loopback that says what the test tells it to, when it does. */
export async function scriptedModel(test) {
  const turns = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    turns.push(new Turn(request.headers, body, response));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  test.after(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    turns,
    turn: () => eventually(() => turns.shift()),
  };
}

class Turn {
  constructor(headers, body, response) {
    Object.assign(this, { headers, body, response });
    this.hungUp = once(response, "close");
  }

  /** The text of every message since the model last spoke. */
  get newMessages() {
    const { messages } = this.body;
    const latest = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const text = ({ content }) => content.map?.((part) => part.text).join("") ?? content;
    return latest.map(text).join("\n");
  }

  say(content) {
    this.chunk({ content }, null);
    return this;
  }

  finish(reply = "") {
    this.end({ content: typeof reply === "string" ? reply : JSON.stringify(reply) }, "stop");
  }

  call(name, input) {
    const id = `call${this.body.messages.length}`;
    const call = {
      index: 0,
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
    this.end({ tool_calls: [call] }, "tool_calls");
  }

  refuse(status, message) {
    this.response.writeHead(status, { "content-type": "application/json" });
    this.response.end(JSON.stringify({ error: { message } }));
  }

  cut() {
    this.response.end();
  }

  end(delta, reason) {
    this.chunk(delta, reason);
    this.response.end("data: [DONE]\n\n");
  }

  chunk(delta, finish_reason) {
    if (!this.response.headersSent)
      this.response.writeHead(200, { "content-type": "text/event-stream" });
    const chunk = { id: "x", choices: [{ index: 0, delta, finish_reason }] };
    this.response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  }
}
