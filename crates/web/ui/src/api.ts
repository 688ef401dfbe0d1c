/** The server answered, and said no. Anything else thrown here means that it is away. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message || (status === 413 ? "That is too large." : `The server answered ${status}.`));
    this.status = status;
  }
}

/** Takes in what the link says, and leaves the token out of the address bar and the history. */
export function readLink(): { id: string | undefined; closes: boolean } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  for (const name of ["token", "closes"]) {
    const value = fragment.get(name);
    if (value !== null) sessionStorage.setItem(name, value);
  }
  const id = fragment.get("id") ?? undefined;
  showInAddress(id);
  return { id, closes: sessionStorage.getItem("closes") !== null };
}

export function showInAddress(id: string | undefined): void {
  history.replaceState(null, "", id ? `/#id=${encodeURIComponent(id)}` : "/");
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { ...init.headers, authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const response = await fetch(`/api/${path}`, { ...init, headers });
  if (response.ok) return response;
  throw new HttpError(response.status, response.status === 413 ? "" : await response.text());
}

export async function get<T>(path: string, init: RequestInit = {}): Promise<T> {
  return (await request(path, init)).json();
}

export function post<T>(path: string, body: Blob | string | object): Promise<T> {
  return get(path, sending(body));
}

export function sending(body: Blob | string | object): RequestInit {
  if (body instanceof Blob || typeof body === "string") return { method: "POST", body };
  return { method: "POST", body: toJson(body), headers: { "content-type": "application/json" } };
}

export function about(id: string | undefined): string {
  return id ? `?id=${encodeURIComponent(id)}` : "";
}

/** A stream of JSON lines, until it ends. Each line supersedes the last, so a backlog is skipped. */
export async function* lines<T>(path: string, init: RequestInit): AsyncGenerator<T> {
  const { body } = await request(path, init);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const parts = (unfinished + chunk.value).split("\n");
    unfinished = parts.pop() ?? "";
    const latest = parts.at(-1);
    if (latest) yield JSON.parse(latest);
  }
}

export function reasonOf(error: unknown): string {
  return error instanceof HttpError ? error.message : "The server cannot be reached.";
}

/** Half of a surrogate pair is not text, and would get the whole request refused. */
function toJson(value: object): string {
  return JSON.stringify(value, (_, part) =>
    typeof part === "string" ? part.toWellFormed() : part,
  );
}
