// Generated from src/hosts/pi/protocol.rs by its test.

export type ToBridge = { "type": "hello", protocol: number, conversation: string, folder: string, mode: Mode, calls: Array<ToolCall>, 
/**
 * Calls that an earlier pi died before running.
 */
unstarted: Array<ToolCall>, } | { "type": "ask", call: ToolCall, } | { "type": "abort", call: number, } | { "type": "delivered", id: string, } | { "type": "view", view: View, } | { "type": "input", data: string, } | { "type": "click", x: number, y: number, } | { "type": "wheel", rows: number, } | { "type": "typed", ago: number, count: number, } | { "type": "chat", interrupts: boolean, } | { "type": "toggle" } | { "type": "edited", text: string | null, error: string | null, } | { "type": "reply", dialog: number, value: string | null, };

export type FromBridge = { "type": "asking", call: number, details: Details, } | { "type": "returned", call: number, text: string, images: Array<Image>, isError: boolean, details: Details, 
/**
 * The details in the shape of the replaced tool that was called.
 */
shaped: object | null, } | { "type": "message", text: string, images: Array<Image>, wakes: boolean, details: Details, } | { "type": "frame", lines: Array<string>, title: string, armed: boolean, typed: number, } | { "type": "aside", line: string, keys: Array<string>, } | { "type": "pick", dialog: number, title: string, rows: Array<string>, } | { "type": "write", dialog: number, title: string, text: string, multiline: boolean, } | { "type": "clear" } | { "type": "edit", text: string, command: Array<string>, } | { "type": "notice", warns: boolean, text: string, } | { "type": "attention", wanted: Wanted | null, } | { "type": "codes", codes: string, restoreTitle: string | null, } | { "type": "idle" };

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
interrupted: boolean, };

export type Wanted = { label: string, herdr: boolean, 
/**
 * Milliseconds between heartbeats, if they are on.
 */
heartbeat: number | null, };

export type View = { width: number, height: number, theme: Theme, };

export type Theme = { muted: string, border: string, accent: string, success: string, warning: string, error: string, code: string, caret: [string, string], };

export type Image = { 
/**
 * In Base64.
 */
data: string, mimeType: string, };

export type Details = { 
/**
 * The interview, if this is its ending and should be acknowledged.
 */
ended: string | null, title: string, rows: Array<Row>, };

export type Row = { mark: Mark, label: string, text: string, };

export type Mark = "answered" | "other" | "problem";
