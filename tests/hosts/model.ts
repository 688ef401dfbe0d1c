import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { APIS, type Json, type Message, type Reply, type Tool } from "./apis.ts";

/** One request of a host to the model. */
export interface Turn {
  body: Json;
  tools: Tool[];
  messages: Message[];
}

/** Serves every API on loopback, and gives its URL. `script` writes each reply. */
export async function serveModel(script: (turn: Turn) => Reply | Promise<Reply>) {
  const server = createServer(async (request, response) => {
    const api = APIS.find(({ path }) => path.test(request.url ?? ""));
    // A host may hang up in the middle of a request.
    const body = api && (await json(request).catch(() => undefined));
    if (!api || !body) return void response.writeHead(404).end();
    const reply = await script({ body, tools: api.tools(body), messages: api.messages(body) });
    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
    for (const event of api.events(reply)) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  server.unref();
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Finds a tool under whatever prefix the host gave it. */
export function findTool({ tools }: Turn, name: string) {
  return tools.find((tool) => tool.name === name) ?? tools.find((tool) => tool.name.endsWith(name));
}
