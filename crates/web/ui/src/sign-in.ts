// Whoever listens on the port may be a stranger. So the page sends nothing but a digest until the
// server has proved that it knows the page's token, and trusts that only while a stream is open.

import { signal } from "@preact/signals";
import type { Challenge, Identity, SignedIn, SignIn } from "./wire.generated.ts";

/** How long a new tab waits for an open one to share its token. A later reply serves the next try. */
const OTHER_TABS_MS = 300;
const TOKEN_WANTED = "token wanted";

/** Something answers on the port, and knows none of this page's tokens. */
export class UnknownServerError extends Error {}

/** Whether the server has proved itself, and has not been lost since. */
export const isSignedIn = signal(false);

const otherTabs = new BroadcastChannel("querent:sign-in");
let session: Promise<string> | undefined;
let signingIn: Promise<string> | undefined;
let sharedToken: string | null = null;
let onShared = (): void => {};

otherTabs.onmessage = ({ data }: MessageEvent<string>) => {
  if (data !== TOKEN_WANTED) {
    sharedToken = data;
    onShared();
  } else if (isSignedIn.value) otherTabs.postMessage(sessionStorage.getItem("token"));
};

/** A link's token works once, so it does not replace the page's own until it has worked. */
export function takeTicket(ticket: string): void {
  sessionStorage.setItem("ticket", ticket);
  closeSession();
}

/** Signs in for every request until `closeSession`, which is due as soon as the stream is lost. */
export async function openSession(): Promise<void> {
  session ??= signIn();
  const opened = session;
  await opened;
  isSignedIn.value = session === opened;
}

export function closeSession(): void {
  session = undefined;
  isSignedIn.value = false;
}

/** For what the browser loads by itself, such as a script, which must not come from a stranger. */
export async function whenSignedIn(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const stop = isSignedIn.subscribe((is) => is && resolve());
  await promise;
  stop();
}

/** What a request carries. Without a session, the server proves itself for this one alone. */
export function bearer(): Promise<string> {
  return session ?? signIn();
}

function signIn(): Promise<string> {
  signingIn ??= tryEachToken().finally(() => {
    signingIn = undefined;
  });
  return signingIn;
}

async function tryEachToken(): Promise<string> {
  const signedIn =
    (await signInWith(sessionStorage.getItem("ticket"))) ??
    (await signInWith(sessionStorage.getItem("token"))) ??
    (await signInWith(await askOtherTabs()));
  if (!signedIn) throw new UnknownServerError();
  sessionStorage.setItem("token", signedIn.token);
  sessionStorage.removeItem("ticket");
  return signedIn.bearer;
}

async function askOtherTabs(): Promise<string | null> {
  otherTabs.postMessage(TOKEN_WANTED);
  await new Promise<void>((resolve) => {
    onShared = resolve;
    setTimeout(resolve, OTHER_TABS_MS);
  });
  return sharedToken;
}

async function signInWith(token: string | null): Promise<SignedIn | undefined> {
  if (!token) return undefined;
  const digest = hex(await crypto.subtle.digest("SHA-256", bytesOf(token)));
  const nonce = crypto.randomUUID();
  const server = await send<Identity>("/identity", { digest, nonce });
  if (!server || server.proof !== (await sign(token, `server ${server.nonce} ${nonce}`))) return;
  return send<SignedIn>("/sign-in", { digest, proof: await sign(token, `page ${server.nonce}`) });
}

async function send<T>(path: string, body: Challenge | SignIn): Promise<T | undefined> {
  const headers = { "content-type": "application/json" };
  const init = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(path, { ...init, redirect: "manual" });
  const text = await response.text();
  try {
    return response.ok ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

async function sign(token: string, message: string): Promise<string> {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytesOf(token), algorithm, false, ["sign"]);
  return hex(await crypto.subtle.sign("HMAC", key, bytesOf(message)));
}

function bytesOf(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}

function hex(bytes: ArrayBuffer): string {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
