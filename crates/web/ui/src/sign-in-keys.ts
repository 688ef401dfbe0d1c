// What keeps a browser signed in after its tabs have closed. A token is kept only as a key that can
// sign and cannot be read, so a stranger's page at this address could not carry it away.

import { objectStore } from "./state/object-store.ts";

/** One address may lead to several machines in turn, through a forwarded port. */
const MOST_KEYS = 8;

export interface SignInKey {
  /** What the server knows the token by. */
  digest: string;
  key: CryptoKey;
}

type KeptKey = SignInKey & { usedAt: number };

const inStore = objectStore("querent-sign-in", "keys", "digest");

export async function keyOf(token: string): Promise<SignInKey> {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  return {
    digest: hex(await crypto.subtle.digest("SHA-256", bytesOf(token))),
    key: await crypto.subtle.importKey("raw", bytesOf(token), algorithm, false, ["sign"]),
  };
}

export async function sign({ key }: SignInKey, message: string): Promise<string> {
  return hex(await crypto.subtle.sign("HMAC", key, bytesOf(message)));
}

/** The latest first. */
export async function keptKeys(): Promise<SignInKey[]> {
  const keys: KeptKey[] = (await inStore("readonly", (store) => store.getAll())) ?? [];
  return keys.sort((a, b) => b.usedAt - a.usedAt);
}

export async function keepKey(key: SignInKey): Promise<void> {
  // Glimpse has no bookmarks, and its web view may ask for the keychain in order to store a key.
  if ("glimpse" in window) return;
  await inStore("readwrite", (store) => store.put({ ...key, usedAt: Date.now() }));
  for (const { digest } of (await keptKeys()).slice(MOST_KEYS))
    await inStore("readwrite", (store) => store.delete(digest));
}

function bytesOf(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}

function hex(bytes: ArrayBuffer): string {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
