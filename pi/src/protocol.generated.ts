// Generated from crates/hosts/src/pi/protocol.rs by its test.

export type ToBridge = { "type": "hello", protocol: number, conversation: string, folder: string, mode: Mode, 
/**
 * Whether the extension can run requests on pi's models.
 */
relaysModels: boolean, calls: Array<ToolCall>, 
/**
 * Calls that an earlier pi died before running.
 */
unstarted: Array<ToolCall>, 
/**
 * What an earlier bridge's `ChatRequested` said, if no message has been sent since.
 */
isChatRequested: boolean, } | { "type": "ask", call: ToolCall, } | { "type": "abort", call: number, } | { "type": "delivered", ack: string, } | { "type": "view", view: View, } | { "type": "input", data: string, } | { "type": "click", x: number, y: number, } | { "type": "wheel", rows: number, } | { "type": "chatState", 
/**
 * Whether the editor holds text, or something of pi's other than the editor takes keys.
 */
isInUse: boolean, 
/**
 * How long ago a key went to pi, if one has since the last report.
 */
keyAgo: number | null, count: number, } | { "type": "pong" } | { "type": "chat", interrupts: boolean, } | { "type": "toggle" } | { "type": "grill", idea: string, restarts: boolean | null, } | { "type": "stopGrill" } | { "type": "reopen", id: string | null, wasSent: boolean, } | { "type": "resume" } | { "type": "models", current: string | null, available: Array<[string, number]>, } | { "type": "completing", request: number, text: string, isDone: boolean, failure: string | null, } | { "type": "edited", error: string | null, } | { "type": "reply", dialog: number, value: string | null, };

export type FromBridge = { "type": "asking", call: number, details: Details, } | { "type": "returned", call: number, text: string, images: Array<Image>, isError: boolean, details: Details, 
/**
 * The details in the shape of the replaced tool that was called.
 */
shaped: object | null, } | { "type": "message", text: string, images: Array<Image>, wakes: boolean, details: Details, 
/**
 * The custom type that pi-grill gives such a message, and its details.
 */
shaped: [string, object] | null, } | { "type": "frame", lines: Array<string>, title: string, 
/**
 * Until it has, any key but `keys` is the chat's.
 */
hasKeyboard: boolean, keys: Array<string>, 
/**
 * Whether the agent goes on working behind it.
 */
live: boolean, 
/**
 * Keys that hide it and go on to pi.
 */
passes: Array<string>, interview: string, 
/**
 * Whether its page asks for a secret, and whether some of that has been typed.
 */
takesSecret: boolean, isMidSecret: boolean, chatReports: number, } | { "type": "statusLine", 
/**
 * The waiting question and its options.
 */
preview: [string, string] | null, line: string, warns: boolean, keys: Array<string>, } | { "type": "replay", data: string, } | { "type": "scroll", pages: number, } | { "type": "ping" } | { "type": "chatRequested", isRequested: boolean, } | { "type": "pick", dialog: number, title: string, rows: Array<string>, } | { "type": "write", dialog: number, title: string, text: string, multiline: boolean, } | { "type": "clear" } | { "type": "edit", command: Array<string>, } | { "type": "notice", warns: boolean, text: string, } | { "type": "attention", wanted: Wanted | null, } | { "type": "codes", codes: string, restoreTitle: string | null, } | { "type": "grilled", reply: Grilled, } | { "type": "reopened", reply: Reopened, } | { "type": "watch", file: string, } | { "type": "grilling", tool: { name: string, description: string, parameters: object } | null, } | { "type": "listModels" } | { "type": "complete", request: number, model: string, prompt: Prompt, } | { "type": "stopCompleting", request: number, } | { "type": "idle" };

export type Mode = "panel" | "dialogs" | "headless";

export type ToolCall = { number: number, 
/**
 * The name of the tool; none for the demo, which no model called.
 */
tool: string | null, 
/**
 * The model's arguments as JSON text, untouched.
 */
arguments: string, 
/**
 * Whether a chat message is already waiting behind this call.
 */
interrupted: boolean, 
/**
 * The assistant's text before the call.
 */
said?: string, sessionName?: string, };

export type Wanted = { label: string, herdr: boolean, 
/**
 * Milliseconds between heartbeats, if they are on.
 */
heartbeat: number | null, };

export type Grilled = { "outcome": "started", prompt: string, details: Details, } | { "outcome": "choose", question: string, choices: Array<[string, boolean]>, } | { "outcome": "failed", text: string, };

export type Reopened = { "outcome": "opened" } | { "outcome": "choose", choices: Array<EndedInterview>, } | { "outcome": "failed", text: string, };

export type EndedInterview = { id: string, label: string, };

export type Prompt = { system: string, 
/**
 * They alternate, starting and ending with the person's.
 */
messages: Array<Message>, };

export type Message = { "role": "user", "content": string } | { "role": "assistant", "content": string };

export type View = { width: number, height: number, 
/**
 * With none of the conversation in sight, for reading a document.
 */
fullHeight: number, theme: Theme, 
/**
 * The keys of each of pi's actions that the person has bound, by its name.
 */
keys: { [key in string]: Array<string> }, };

export type Theme = { muted: string, border: string, accent: string, success: string, warning: string, error: string, code: string, caret: [string, string], };

export type Image = { 
/**
 * In Base64.
 */
data: string, mimeType: string, };

export type Details = { 
/**
 * To be sent back once the model has this, if it holds answers or an ending.
 */
ack: string | null, title: string, rows: Array<Row>, };

export type Row = { mark: Mark, label: string, text: string, };

export type Mark = "asked" | "answered" | "other" | "problem";
