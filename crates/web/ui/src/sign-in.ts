// Whoever listens on the port may be a stranger. So the page sends nothing but a digest until the
// server has proved that it knows the page's token, and trusts that only while a stream is open.

import { signal } from "@preact/signals";
import { isDevice } from "./device/mode.ts";
import { signInAsDevice } from "./device/sign-in.ts";
import { keepKey, keptKeys, keyOf, type SignInKey, sign } from "./sign-in-keys.ts";
import type { Challenge, Identity, SignedIn, SignIn } from "./wire.generated.ts";

/** Something answers on the port, and knows none of this page's tokens. */
export class UnknownServerError extends Error {}

/** Whether the server has proved itself, and has not been lost since. */
export const isSignedIn = signal(false);

let session: Promise<string> | undefined;
let signingIn: Promise<string> | undefined;
let keptToken: string | undefined;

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
  signingIn ??= (isDevice ? tryDeviceToken() : tryEachToken()).finally(() => {
    signingIn = undefined;
  });
  return signingIn;
}

async function tryDeviceToken(): Promise<string> {
  const bearer = await signInAsDevice();
  if (bearer) return bearer;
  throw new UnknownServerError();
}

async function tryEachToken(): Promise<string> {
  for await (const key of keysToTry()) {
    const signedIn = await signInWith(key);
    if (!signedIn) continue;
    // For a browser that refuses to keep the key.
    sessionStorage.setItem("token", signedIn.token);
    sessionStorage.removeItem("ticket");
    // Storage that is slow must not hold up the page.
    if (keptToken !== signedIn.token) void keyOf(signedIn.token).then(keepKey);
    keptToken = signedIn.token;
    return signedIn.bearer;
  }
  throw new UnknownServerError();
}

async function* keysToTry(): AsyncGenerator<SignInKey> {
  for (const name of ["ticket", "token"]) {
    const token = sessionStorage.getItem(name);
    if (token) yield keyOf(token);
  }
  yield* await keptKeys();
}

async function signInWith(key: SignInKey): Promise<SignedIn | undefined> {
  const { digest } = key;
  const nonce = crypto.randomUUID();
  const server = await send<Identity>("/identity", { digest, nonce });
  if (!server || server.proof !== (await sign(key, `server ${server.nonce} ${nonce}`))) return;
  return send<SignedIn>("/sign-in", { digest, proof: await sign(key, `page ${server.nonce}`) });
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
