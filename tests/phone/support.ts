// A home whose devices' listener is behind a real Caddy, and the ways to be a device.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { BROWSER_ARGS, eventually, freePort, home } from "../browser/home.ts";

/** Browsers take it for loopback, and Querent does not, so it stands for a tunnel's name. */
const NAME = "phone.localhost";

export const PHONE = {
  viewport: { width: 390, height: 780 },
  hasTouch: true,
  isMobile: true,
  userAgent: "Mozilla/5.0 (iPhone) Mobile",
};

/** Caddy's own folder, where the tests of one file share its certificate authority. */
const storage = mkdtempSync(join(tmpdir(), "querent-caddy-"));
const authority = join(storage, "pki/authorities/local");
let caddyStarted = Promise.resolve();
after(() => rmSync(storage, { recursive: true, force: true, maxRetries: 5 }));

/** Runs a program with a scratch HOME until the test ends. */
export function startProgram(test, program, args, folder) {
  const env = { PATH: process.env.PATH, HOME: folder };
  const child = spawn(program, args, { env, cwd: folder, stdio: "ignore" });
  const ended = once(child, "exit");
  test.after(() => child.kill("SIGKILL") && ended);
}

/** A home that is set up for devices, with no tunnel: `h.url` is the listener itself. */
export async function homeForDevices(test, settings = "") {
  const port = await freePort();
  return setUp(test, `http://127.0.0.1:${port}`, port, settings);
}

/** The same behind Caddy, whose authority is installed nowhere. Chromium is told to trust it. */
export async function homeBehindCaddy(test, settings = "") {
  const [front, port] = [await freePort(), await freePort()];
  const h = await setUp(test, `https://${NAME}:${front}`, port, settings);
  const caddyfile = h.write(
    "~/Caddyfile",
    `{
      admin off
      skip_install_trust
      persist_config off
      auto_https disable_redirects
      ocsp_stapling off
      default_bind 127.0.0.1
      storage file_system ${storage}
      servers {
        protocols h1 h2
      }
    }
    ${h.url} {
      tls internal
      reverse_proxy 127.0.0.1:${port}
    }`,
  );
  // In turn, since the first creates the authority.
  caddyStarted = caddyStarted.then(async () => {
    startProgram(test, "caddy", ["run", "--config", caddyfile], storage);
    await eventually(() => existsSync(`${authority}/root.crt`) && h.call("/").catch(() => false));
    const { publicKey } = new X509Certificate(readFileSync(`${authority}/intermediate.crt`));
    const pin = createHash("sha256").update(publicKey.export({ type: "spki", format: "der" }));
    BROWSER_ARGS.push(`--ignore-certificate-errors-spki-list=${pin.digest("base64")}`);
  });
  await caddyStarted;
  return h;
}

async function setUp(test, url, port, settings) {
  const h = await home(test, `devices.url = "${url}"\ndevices.port = ${port}\n${settings}`);
  const registry = h.path("~/querent/web/devices.json");
  return Object.assign(h, {
    url,
    devicePort: port,
    registry,
    call: async (path, options) => {
      const response = await send(url, path, options);
      const text = (await response.toArray()).join("");
      return { status: response.statusCode, headers: response.headers, text };
    },
    stream: (path, options) => send(url, path, options),
    pairingLink: () => h.run("pair", "--print").trim(),
    pairingCode: () => /^ {2}(\w{4}-\w{4})$/m.exec(h.run("pair"))[1],
    tryPairing: (secret, name = "phone") => h.call("/pair", { body: { secret, name } }),
    /** Pairs and signs in, as the page does. */
    async pairDevice(name) {
      const paired = await h.tryPairing(h.pairingLink().split("#pair=")[1], name);
      assert.equal(paired.status, 200);
      const { token } = JSON.parse(paired.text);
      return JSON.parse((await h.call("/sign-in", { body: { token } })).text);
    },
    /** Stands for the passing of time. */
    changeRegistry(change) {
      const contents = JSON.parse(readFileSync(registry, "utf8"));
      change(contents);
      writeFileSync(registry, JSON.stringify(contents));
    },
  });
}

/** Sends to loopback under the address's name. A body makes it a POST. */
async function send(address, path, { bearer, body, headers, method = body ? "POST" : "GET" } = {}) {
  const { protocol, host, port } = new URL(address);
  const isSecure = protocol === "https:";
  const sent = (isSecure ? secureRequest : plainRequest)({
    ...(isSecure && { servername: NAME, ca: readFileSync(`${authority}/root.crt`) }),
    host: "127.0.0.1",
    port,
    path,
    agent: false,
    method,
    headers: {
      host,
      "content-type": "application/json",
      ...(bearer && { authorization: `Bearer ${bearer}` }),
      ...headers,
    },
  });
  sent.on("error", () => {}).end(body && JSON.stringify(body));
  return (await once(sent, "response"))[0];
}
