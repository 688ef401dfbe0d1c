// Who gets in at the devices' listener, and what they can do there.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { describe, test } from "node:test";
import { freePort } from "../browser/home.ts";
import { BINARY, COLOUR, eventually, home, isUp, listen, png } from "../browser/support.ts";
import { homeBehindCaddy, homeForDevices } from "./support.ts";

const DAY = 24 * 60 * 60_000;
/** Every other route under `/api` is closed to devices. */
const OPEN_TO_DEVICES = [
  "/events",
  "/appearance",
  "/history",
  ...["", "/edits", "/submit", "/correction", "/assist", "/models"].map(ofInterview),
  ...["/document", "/secret", "/uploads/{upload}", "/images/{image}"].map(ofInterview),
];

function ofInterview(rest) {
  return `/interviews/{id}${rest}`;
}

function sha256(text) {
  return createHash("sha256").update(text).digest("hex");
}

/** Read from the source, so that a route is tested from the day that it is added. */
function apiRoutes(id) {
  const source = readFileSync("crates/web/src/routes.rs", "utf8");
  const tables = [...source.matchAll(/let api = Router::new\(\)[^;]*/g)].join();
  const routes = new Map(
    [...tables.matchAll(/\.route\(\s*"([^"]+)",\s*(\w+)/g)].map((it) => [it[1], it[2]]),
  );
  assert(routes.size > OPEN_TO_DEVICES.length);
  return [...routes].map(([route, method]) => ({
    route,
    path: `/api${route.replace("{id}", id).replace(/\{\w+\}/g, "x")}?id=${id}&question=colour&words=&most=9`,
    // With no body: a refusal leaves one unread and hangs up, which Caddy may report as a 502.
    method: method === "get" ? "GET" : "POST",
  }));
}

describe("pairing", { concurrency: 3 }, () => {
  test("an unpaired, expired or revoked device gets no data from any route", async (t) => {
    const h = await homeBehindCaddy(t);
    const { id } = h.leave(COLOUR);
    const good = await h.pairDevice("good");
    const [expired, revoked] = [await h.pairDevice("old"), await h.pairDevice("lost")];
    const stream = await h.stream(`/api/events?id=${id}`, revoked);
    const lines = stream[Symbol.asyncIterator]();
    assert.match(`${(await lines.next()).value}`, /Which colour/);

    h.changeRegistry(({ devices }) => {
      devices[1].seen_at -= 90 * DAY;
    });
    h.run("devices", "remove", "lost");
    h.leave(["Asked after the revocation?"]);
    for await (const line of lines) assert.doesNotMatch(`${line}`, /after the revocation/);
    assert.match(h.run("devices"), /^good {2}paired .*\d\nold {3}paired .*, expired\n$/);

    const desktop = await h.open(id);
    const desktopBearer = desktop.asked.map((it) => it.headers().authorization).find(Boolean);
    const desktopToken = await desktop.evaluate(() => sessionStorage.token);
    const ownerToken = readFileSync(h.path("~/querent/web/token"), "utf8");
    const [goodId] = good.bearer.split(".");
    const refused = [undefined, expired.bearer, revoked.bearer, ownerToken, desktopBearer.slice(7)];
    refused.push(good.token, `${goodId}.${revoked.bearer.split(".")[1]}`);
    for (const { route, path, method } of apiRoutes(id)) {
      const expected = OPEN_TO_DEVICES.includes(route) ? 401 : 404;
      const replies = await Promise.all(refused.map((bearer) => h.call(path, { bearer, method })));
      for (const { status, text } of replies)
        assert.deepEqual([status, text], [expected, ""], path);
      if (expected === 404) {
        const { status, text } = await h.call(path, { ...good, method });
        assert.deepEqual([status, text], [404, ""], path);
      }
    }
    for (const token of [expired.token, revoked.token, ownerToken, desktopToken]) {
      assert.equal((await h.call("/sign-in", { body: { token } })).status, 401);
      for (const digest of [sha256(token), sha256(sha256(token))])
        assert.equal((await h.call("/identity", { body: { digest, nonce: "" } })).status, 401);
    }
    assert.equal(h.pending().length, 2);

    const view = `/api/interviews/${id}`;
    const { text, headers } = await h.call(view, good);
    assert.match(text, /Which colour/);
    assert.deepEqual([headers["cache-control"], headers["x-accel-buffering"]], ["no-store", "no"]);
    const foreign = { origin: "https://other.example" };
    assert.equal((await h.call(view, { ...good, headers: foreign })).status, 403);
    const atDesk = (bearer) =>
      fetch(`http://127.0.0.1:${h.port}${view}`, {
        headers: { authorization: `Bearer ${bearer}` },
      });
    for (const it of [good.bearer, good.token]) assert.equal((await atDesk(it)).status, 401);

    const stored = readFileSync(h.registry, "utf8");
    assert(stored.includes(sha256(good.token)) && !stored.includes(good.token));
    assert.equal(statSync(h.registry).mode & 0o777, 0o600);
    const { token_digest } = JSON.parse(stored).devices[0];
    assert.equal((await h.call("/sign-in", { body: { token: token_digest } })).status, 401);
  });

  test("an offer works once, for ten minutes and five tries", async (t) => {
    const h = await homeForDevices(t);
    const pairs = async (secret, name) => (await h.tryPairing(secret, name)).status === 200;
    const miss = async (times) => {
      for (let n = 0; n < times; n++) assert(!(await pairs("2222-2222")));
    };
    const age = (minutes) =>
      h.changeRegistry(({ offer }) => {
        offer.expires_at -= minutes * 60_000;
      });

    let code = h.pairingCode();
    assert(
      !readFileSync(h.registry, "utf8")
        .toUpperCase()
        .includes(code.slice(0, 4) + code.slice(5)),
    );
    await miss(4);
    age(9);
    assert(await pairs(` ${code.toLowerCase().replace("-", " ")}`, "Ana's \u001b[2J Phone"));
    assert(!(await pairs(code)));

    code = h.pairingCode();
    await miss(5);
    assert(!(await pairs(code)));
    code = h.pairingCode();
    age(10);
    assert(!(await pairs(code)));

    const [replaced, latest] = [h.pairingCode(), h.pairingCode()];
    assert(!(await pairs(replaced)));
    const racing = await Promise.all([pairs(latest, ""), pairs(latest, ""), pairs(latest, "")]);
    assert.equal(racing.filter(Boolean).length, 1);
    assert.match(h.run("devices"), /^ana-s-2j-phone .*\ndevice .*\n$/);
    assert.equal(await h.start(["devices", "remove", "nobody"]).ended, 2);
  });

  test("in a terminal, pair shows a QR code and says which device took it", async (t) => {
    const h = await homeForDevices(t);
    await h.pairDevice("iphone");
    const pairing = h.inTerminal(`'${BINARY}' pair`);
    await pairing.sees("within 10 minutes");
    assert.match(pairing.out, /█▀▀▀▀▀█/);
    await h.tryPairing(/#pair=(\w+)/.exec(pairing.out)[1], "iphone");
    await pairing.sees("Paired iphone-2.");
    assert.equal(await pairing.ended, 0);
  });

  test("a device gets the images that a question names, and can name no file itself", async (t) => {
    const h = await homeForDevices(t, 'web.light_css = "mine.css"');
    h.write("~/querent/mine.css", "body { color: teal }");
    h.write("shown.png", png(2, 2));
    const secret = h.write("private.png", png(3, 3));
    const { id } = h.leave({ ...COLOUR, context: "![a](shown.png)" });
    const device = await h.pairDevice();
    const call = (route, body) => h.call(`/api/interviews/${id}/${route}`, { ...device, body });
    const image = (path) => call(`images/${sha256(path).slice(0, 24)}`);
    assert.equal((await image("shown.png")).headers["content-type"], "image/png");

    const question = "colour";
    for (const edit of [
      { edit: "attach", question, path: secret },
      { edit: "endUpload", question, id: "x", path: secret },
      { edit: "typePath", question, text: secret },
    ])
      assert.equal((await call("edits", [edit])).status, 400, edit.edit);
    const draft = {
      selected: [0],
      text: `![](${secret})`,
      attachments: [secret],
      clarifications: [],
    };
    const fill = { edit: "fill", question, stance: "open", draft, phrase: null };
    assert.equal(JSON.parse((await call("submit", [fill])).text).problems.length, 1);
    await call("edits", [fill, { edit: "note", question, text: `![](${secret})` }]);
    for (const path of [secret, "private.png"]) assert.equal((await image(path)).status, 404);
    assert.equal((await call("images/..%2Fprivate.png")).status, 404);
    assert.equal(JSON.parse((await h.call("/api/appearance", device)).text).lightCss, "");
    const rebound = { host: `rebound.example:${h.devicePort}` };
    assert.equal((await h.call("/", { headers: rebound })).status, 403);
  });

  test("the listener is off until the person sets it up, and no project can", async (t) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const h = await home(t, `devices.port = ${port}`);
    const personal = [`devices.url = "${url}"`, "devices.port = 9", `alerts.ntfy = "${url}/x"`];
    h.write(".querent.toml", [...personal, "alerts.ntfy_delay = 1"].join("\n"));
    h.run("trust");
    const refused = h.start(["pair"]);
    assert.equal(await refused.ended, 1);
    assert.equal(refused.err.match(/no project can/g).length, 4);
    assert.match(refused.err, new RegExp(`tailscale serve .*:${port}\n[^]*caddy reverse-proxy`));
    h.write(".querent.toml", "");
    assert.match(h.attempt("config", "--project", "devices.url", url), /no project can/);
    assert.match(h.attempt("config", "devices.url", "http://laptop.example"), /expected an https/);
    h.link();
    assert(!(await isUp(port)));
    assert.match(h.attempt("doctor"), /off {2}devices .*\noff {2}ntfy/);

    const other = await listen(port);
    h.run("config", "devices.url", url);
    assert.match(h.attempt("doctor"), /FIX {2}devices +cannot listen/);
    const blocked = h.start(["pair"]);
    assert.equal(await blocked.ended, 1);
    assert.deepEqual([blocked.out, /devices\.port/.test(blocked.err)], ["", true]);
    other.close();
    await eventually(() => h.attempt("doctor").includes(`none is paired; ${url} reaches Querent`));
    h.run("config", "devices.url", `http://127.0.0.1:${h.port}`);
    await eventually(() => /FIX {2}devices .* answers 404/.test(h.attempt("doctor")));
    h.run("config", "unset", "devices.url");
    await eventually(async () => !(await isUp(port)));
  });

  test("with a device paired, askers wait and the server stays up", async (t) => {
    const h = await homeForDevices(t, "web.idle = 1");
    const file = h.write("request.json", JSON.stringify(COLOUR));
    const unavailable = 5;
    assert.equal(await h.start(["ask", file]).ended, unavailable);
    const { token } = await h.pairDevice();
    process.kill(h.server().pid, "SIGKILL");
    await eventually(async () => !(await isUp(h.devicePort)));

    const asker = await h.asking(["Why?"], (request) => h.start(["ask", request]));
    await eventually(() => asker.err.includes("or on a paired device"));
    await eventually(() => isUp(h.devicePort));
    const device = JSON.parse((await h.call("/sign-in", { body: { token } })).text);
    const draft = { selected: [], text: "so", attachments: [], clarifications: [] };
    const body = [{ edit: "fill", question: "q1", stance: "open", draft, phrase: null }];
    await h.call(`/api/interviews/${asker.id}/submit`, { ...device, body });
    assert.equal(await asker.result(), 'Why?: wrote "so"');
    assert.match(JSON.parse(h.run("log", "--json"))[0].by, /^.+@.+ \(phone\)$/);

    // Two heartbeats take longer than web.idle, and a device's stream is no open inbox.
    const stream = await h.stream("/api/events", device);
    let lines = 0;
    for await (const _ of stream.iterator({ destroyOnReturn: false })) if (++lines === 2) break;
    const { id } = h.leave(["Who?"]);
    const log = readFileSync(h.path("~/querent/querent.log"), "utf8");
    assert.match(log, new RegExp(`place chosen id=${id} .*is_attended=false`));
    assert.equal(log.match(/server started/g).length, 2);

    h.run("devices", "remove", "phone");
    await eventually(async () => !(await isUp(h.port)));
    assert.equal(await h.start(["ask", file]).ended, unavailable);
  });
});
