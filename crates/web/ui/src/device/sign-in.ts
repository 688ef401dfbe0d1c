// How a device is paired and gets in. Another program may be at the tunnel's end, so the token is
// sent only after the server has proved that it has the token's digest.

import { signal } from "@preact/signals";
import { keyOf, type SignInKey, sign } from "../sign-in-keys.ts";
import type { Challenge, DeviceToken, Identity, Pairing, SignedIn } from "../wire.generated.ts";
import { isInstalled } from "./mode.ts";

const TOKEN = "querent:device-token";
const OFFER = "offer";
/** A connection that died in the phone's sleep may never say so. */
const TIME_LIMIT_MS = 10_000;
const KINDS = [
  [/iPhone/, "iphone"],
  [/iPad/, "ipad"],
  [/Android/, "android"],
] as const;

/** Whether the latest link or code was refused. */
export const wasOfferRefused = signal(false);

/** Keeps a link's secret for the next sign-in. */
export function takeOffer(secret: string): void {
  sessionStorage.setItem(OFFER, secret);
}

/** Says whether the link's secret or the code was accepted. It throws if the server is away. */
export async function pair(secret: string): Promise<boolean> {
  const earlier = localStorage.getItem(TOKEN);
  const replaces = earlier && (await serverKeyOf(earlier)).digest;
  const paired = await send<DeviceToken>("/pair", { secret, name: ownName(), replaces });
  wasOfferRefused.value = !paired;
  if (!paired) return false;
  localStorage.setItem(TOKEN, paired.token);
  // A browser may otherwise drop the token when it runs short of room.
  navigator.storage?.persist?.().catch(() => {});
  return true;
}

/** Gives the bearer, or nothing if this device is not paired. It throws if the server is away. */
export async function signInAsDevice(): Promise<string | undefined> {
  const offer = sessionStorage.getItem(OFFER);
  if (offer) await pair(offer);
  sessionStorage.removeItem(OFFER);
  const token = localStorage.getItem(TOKEN);
  if (!token) return undefined;
  const [key, nonce] = [await serverKeyOf(token), crypto.randomUUID()];
  const server = await send<Identity>("/identity", { digest: key.digest, nonce });
  if (!server) return undefined;
  if (server.proof !== (await sign(key, `server ${server.nonce} ${nonce}`)))
    throw new Error("another program answers");
  wasOfferRefused.value = false;
  return (await send<SignedIn>("/sign-in", { token }))?.bearer;
}

/** What the server keeps of a token, as a key. Its digest is the device's id. */
async function serverKeyOf(token: string): Promise<SignInKey> {
  return keyOf((await keyOf(token)).digest);
}

function ownName(): string {
  const kind = KINDS.find(([pattern]) => pattern.test(navigator.userAgent))?.[1] ?? "browser";
  return isInstalled() ? `${kind}-app` : kind;
}

/** Gives nothing for a refusal. Any other failure may be the tunnel's, and is no word on the token. */
async function send<T>(
  path: string,
  body: Pairing | Challenge | DeviceToken,
): Promise<T | undefined> {
  const response = await fetch(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    redirect: "manual",
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  });
  if (response.status === 401) return undefined;
  if (!response.ok) throw new Error("away");
  return response.json();
}
