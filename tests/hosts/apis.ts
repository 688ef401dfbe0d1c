// The four model APIs that the hosts speak, each reduced to one shape of request and of reply.

// biome-ignore lint/suspicious/noExplicitAny: the hosts' requests are read loosely, and tests check what matters
export type Json = any;

/** What the person typed or the host added, or what a tool gave back. */
export interface Message {
  from: "user" | "tool";
  text: string;
}

export interface Tool {
  name: string;
  namespace?: string;
}

export interface Reply {
  text: string;
  call?: { id: string; tool: Tool; input: object };
}

export interface Api {
  path: RegExp;
  /** The tools that the model can call at once; deferred ones do not count. */
  tools(body: Json): Tool[];
  messages(body: Json): Message[];
  events(reply: Reply): Json[];
}

function textOf(content: Json): string {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  return typeof content === "string" ? content : (content?.text ?? "");
}

const user = (content: Json): Message => ({ from: "user", text: textOf(content) });
const result = (content: Json): Message => ({ from: "tool", text: textOf(content) });

const anthropic: Api = {
  path: /^\/v1\/messages(\?|$)/,
  tools(body) {
    // The tools of a server that connected late are switched on by a message.
    const parts = body.messages.flatMap((message: Json) => message.content);
    const added = parts.map((part: Json) => part.type === "tool_addition" && part.tool.name);
    // Others are switched on by a search.
    added.push(...parts.flatMap((part: Json) => part.content).map((part: Json) => part?.tool_name));
    return (body.tools ?? []).filter(
      (tool: Json) => !tool.defer_loading || added.includes(tool.name),
    );
  },
  messages: (body) =>
    body.messages
      .filter((message: Json) => message.role === "user")
      .flatMap((message: Json) => message.content)
      .map((part: Json) => (part.type === "tool_result" ? result(part.content) : user(part))),
  events({ text, call }) {
    const block = (index: number, content_block: object, delta: object) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    const id = `msg_${crypto.randomUUID()}`;
    const message = { id, type: "message", role: "assistant", model: "scripted", content: [] };
    return [
      { type: "message_start", message: { ...message, usage } },
      ...block(0, { type: "text", text: "" }, { type: "text_delta", text }),
      ...(call
        ? block(
            1,
            { type: "tool_use", id: call.id, name: call.tool.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
          )
        : []),
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses: Api = {
  path: /^\/v1\/responses$/,
  tools: (body) =>
    [body, ...body.input]
      .filter((holder: Json) => holder.type !== "tool_search_output")
      .flatMap((holder: Json) => holder.tools ?? [])
      .flatMap((tool: Json) =>
        tool.type === "namespace"
          ? tool.tools.map((inner: Json) => ({ ...inner, namespace: tool.name }))
          : [tool],
      )
      .filter((tool: Json) => tool.name && !tool.defer_loading),
  messages: (body) =>
    body.input.flatMap((item: Json) => {
      if (item.type === "function_call_output") return [result(item.output)];
      return item.role === "user" ? [user(item.content)] : [];
    }),
  events({ text, call }) {
    const response = { id: `resp_${crypto.randomUUID()}` };
    const items: object[] = [
      { type: "message", role: "assistant", content: [{ type: "output_text", text }] },
    ];
    if (call) {
      const { name, namespace } = call.tool;
      const input = JSON.stringify(call.input);
      items.push({ type: "function_call", call_id: call.id, namespace, name, arguments: input });
    }
    return [
      { type: "response.created", response },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response },
    ];
  },
};

const chatCompletions: Api = {
  path: /^\/v1\/chat\/completions$/,
  tools: (body) => (body.tools ?? []).flatMap((tool: Json) => tool.function ?? []),
  messages: (body) =>
    body.messages.flatMap(({ role, content }: Json) => {
      if (role === "tool") return [result(content)];
      return role === "user" ? [user(content)] : [];
    }),
  events({ text, call }) {
    const id = `chat_${crypto.randomUUID()}`;
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      id,
      object: "chat.completion.chunk",
      model: "scripted",
      choices: [{ index: 0, delta, finish_reason }],
    });
    const said = chunk({ role: "assistant", content: text });
    if (!call) return [said, chunk({}, "stop"), "[DONE]"];
    const called = { name: call.tool.name, arguments: JSON.stringify(call.input) };
    const tool_calls = [{ index: 0, id: call.id, type: "function", function: called }];
    return [said, chunk({ tool_calls }), chunk({}, "tool_calls"), "[DONE]"];
  },
};

const gemini: Api = {
  path: /:streamGenerateContent/,
  tools: (body) => (body.tools ?? []).flatMap((tool: Json) => tool.functionDeclarations ?? []),
  messages: (body) =>
    body.contents
      .filter((content: Json) => content.role === "user")
      .flatMap((content: Json) => content.parts)
      .map((part: Json) =>
        part.functionResponse ? result(Object.values(part.functionResponse.response)) : user(part),
      ),
  events({ text, call }) {
    const parts: object[] = [{ text }];
    if (call) parts.push({ functionCall: { id: call.id, name: call.tool.name, args: call.input } });
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

export const APIS = [anthropic, responses, chatCompletions, gemini];
