// A model on loopback that asks one question and then repeats what it was told. It registers itself
// in the folder of pi's that is its argument. A second argument is a request to ask instead.

import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

const call = process.argv[3]
  ? JSON.parse(readFileSync(process.argv[3], "utf8"))
  : { questions: [{ question: "Which colour?", options: ["Red", "Green"] }] };

const server = createServer(async (request, response) => {
  const { messages } = (await json(request)) as { messages: { role: string; content: string }[] };
  const result = messages.find((message) => message.role === "tool");
  const ask = { name: "ask_human", arguments: JSON.stringify(call) };
  const delta = result
    ? { content: `I was told ${result.content}` }
    : { tool_calls: [{ index: 0, id: "call", type: "function", function: ask }] };
  const choices = [{ index: 0, delta, finish_reason: result ? "stop" : "tool_calls" }];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify({ id: "reply", choices })}\n\ndata: [DONE]\n\n`);
});

server.listen(0, "127.0.0.1", () => {
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const scripted = {
    api: "openai-completions",
    baseUrl,
    apiKey: "none",
    models: [{ id: "script" }],
  };
  writeFileSync(`${process.argv[2]}/models.json`, JSON.stringify({ providers: { scripted } }));
});
