// An agent on a real MCP client: `node agent.ts CLIENT BINARY REQUEST`. Its first call times out.
// It then restarts the server, asks again and waits as the results tell it to, printing a line
// for each step. agent.py does the same in Python.

type Arguments = Record<string, unknown>;
type Server = { command: string; args: string[] };
interface Connection {
  version: string | undefined;
  tools: { name: string }[];
  call(name: string, args: Arguments, timeout: number): Promise<unknown>;
  close(): Promise<void>;
}

const [kind = "", command = "", request = ""] = process.argv.slice(2);
const info = { name: kind, version: "1" };

async function sdk(server: Server): Promise<Connection> {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const client = new Client(info);
  let version: string | undefined;
  const setProtocolVersion = (agreed: string) => {
    version = agreed;
  };
  await client.connect(Object.assign(new StdioClientTransport(server), { setProtocolVersion }));
  return {
    version,
    tools: (await client.listTools()).tools,
    call: (name, args, timeout) =>
      client.callTool({ name, arguments: args }, undefined, { timeout }),
    close: () => client.close(),
  };
}

async function client2(server: Server, mode: "legacy" | "auto"): Promise<Connection> {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new Client(info, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport(server));
  return {
    version: client.getNegotiatedProtocolVersion(),
    tools: (await client.listTools()).tools,
    call: (name, args, timeout) => client.callTool({ name, arguments: args }, { timeout }),
    close: () => client.close(),
  };
}

async function pi(server: Server): Promise<Connection> {
  const { McpClient, StdioTransport } = await import("@earendil-works/pi-mcp");
  const client = new McpClient(info);
  await client.connect(new StdioTransport(server));
  return {
    version: client.protocolVersion,
    tools: await client.listTools(),
    call: (name, args, timeoutMs) => client.callTool(name, args, { timeoutMs }),
    close: () => client.close(),
  };
}

function connect(maxWait: string): Promise<Connection> {
  const server = { command, args: ["mcp", "--max-wait", maxWait] };
  if (kind === "sdk") return sdk(server);
  if (kind === "pi") return pi(server);
  return client2(server, kind === "client-stateless" ? "auto" : "legacy");
}

const first = await connect("600");
console.log(first.version, first.tools.map((tool) => tool.name).join(" "));
console.log(await first.call("ask_human", JSON.parse(request), 500).catch(String));
await first.close();

const second = await connect("0.2");
let next: [string, Arguments] | undefined = ["ask_human", JSON.parse(request)];
while (next) {
  const result = (await second.call(...next, 60_000)) as { content: [{ text: string }] };
  const { text } = result.content[0];
  console.log(text);
  const [, tool, args] = text.match(/call (\w+) with (\{.*?\})/) ?? [];
  next = tool && args ? [tool, JSON.parse(args)] : undefined;
}
await second.close();
