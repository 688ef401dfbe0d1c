// Ringing a phone, through a real ntfy server. A mock stands for one that is over its limit.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { eventually, freePort, home } from "../browser/home.ts";
import { isUp, remoteOf } from "../browser/support.ts";
import { homeForDevices, startProgram } from "./support.ts";

/** Returns a topic's URL, and a function that gives all that was ever published there. */
async function startNtfy(t) {
  const h = await home(t);
  const address = `127.0.0.1:${await freePort()}`;
  const config = h.write(
    "~/ntfy.yml",
    `listen-http: "${address}"\nvisitor-request-limit-burst: 9999`,
  );
  startProgram(t, "ntfy", ["serve", "--config", config], h.root);
  const topic = `http://${address}/harbour-topic`;
  const published = async () => {
    const lines = await (await fetch(`${topic}/json?poll=1`)).text();
    return lines.split("\n").filter(Boolean).map(JSON.parse);
  };
  await eventually(() => published().catch(() => false));
  const after = (count) =>
    eventually(async () => (await published()).length >= count).then(published);
  return { topic, after };
}

function ringState(h) {
  try {
    return JSON.parse(readFileSync(h.path("~/querent/web/ntfy.json"), "utf8"));
  } catch {
    return { interviews: {} };
  }
}

const rungFor = (h) => Object.keys(ringState(h).interviews).sort().join();

describe("ntfy", { concurrency: true }, () => {
  test("many questions ring once, with none of their words, until all are answered", async (t) => {
    const ntfy = await startNtfy(t);
    const h = await homeForDevices(t, `alerts.ntfy = "${ntfy.topic}"\nalerts.ntfy_delay = 3600`);
    const device = await h.pairDevice();
    const inPocket = await h.stream("/api/events", device);
    t.after(() => inPocket.on("error", () => {}).destroy());
    const ids = ["Salary?", "Merger?", "Lawsuit?"].map((it) => h.leave([it]).id);
    h.run("config", "alerts.ntfy_delay", "1");

    const [ring] = await ntfy.after(1);
    const { title, message, click, sequence_id } = ring;
    assert.deepEqual(
      [title, message, click],
      ["Querent", "An agent is waiting for your answer.", `${h.url}/`],
    );
    for (const word of ["Salary", device.token, device.bearer, ...ids])
      assert(!JSON.stringify(ring).includes(word), word);
    await eventually(() => rungFor(h) === ids.toSorted().join());

    // Another server takes over, and neither rings again nor forgets the ring.
    process.kill(h.server().pid, "SIGKILL");
    h.run("config", "alerts.ntfy_delay", "0");
    h.link();
    for (const id of ids.slice(1)) h.run("answer", id, "q1=so");
    await eventually(() => rungFor(h) === ids[0]);
    assert.equal((await ntfy.after(1)).length, 1);
    h.run("answer", ids[0], "q1=so");
    const events = (await ntfy.after(2)).map((it) => [it.event, it.sequence_id]);
    assert.deepEqual(events, [
      ["message", sequence_id],
      ["message_delete", sequence_id],
    ]);

    h.leave(["And now?"]);
    const next = (await ntfy.after(3))[2];
    assert(next.event === "message" && next.sequence_id !== sequence_id);
  });

  test("another machine's question rings once, though a new server cannot reach it at first", async (t) => {
    const ntfy = await startNtfy(t);
    const h = await home(t, `alerts.ntfy = "${ntfy.topic}"\nalerts.ntfy_delay = 0`);
    const far = await remoteOf(t, h, "box");
    const { id } = far.leave(["Why?"]);
    h.link();
    await eventually(() => rungFor(h) === `box:${id}`);

    far.write("~/down", "");
    process.kill(h.server().pid, "SIGKILL");
    await eventually(async () => !(await isUp(h.port)));
    const own = h.leave(["And here?"]).id;
    await eventually(() => rungFor(h).includes(own));
    assert.equal(rungFor(h), [`box:${id}`, own].sort().join());
    h.run("answer", own, "q1=so");
    far.run("answer", id, "q1=so");
    rmSync(far.path("~/down"));
    const events = (await ntfy.after(3)).map(({ event }) => event);
    assert.deepEqual(events, ["message", "message", "message_delete"]);
  });

  test("a server that answers 429 is left alone for as long as it asks", async (t) => {
    const heard = [];
    const mock = createServer((request, reply) => {
      heard.push({ at: performance.now(), authorization: request.headers.authorization });
      request.resume();
      reply.writeHead(heard.length === 1 ? 429 : 200, { "retry-after": "6" }).end("{}");
    }).listen(0, "127.0.0.1");
    await once(mock, "listening");
    t.after(() => mock.close().closeAllConnections());
    const topic = `http://:tk_private@127.0.0.1:${mock.address().port}/private-topic`;
    const h = await home(t, `alerts.ntfy = "${topic}"\nalerts.ntfy_delay = 0`);
    const doctor = async () => {
      const job = h.start(["doctor"]);
      return job.ended.then(() => job.out);
    };

    const { id } = h.leave(["Why?"]);
    await eventually(() => ringState(h).failure);
    const report = await doctor();
    assert.match(report, /FIX {2}ntfy .*429/);
    await eventually(() => rungFor(h) === id);
    assert.equal(heard.length, 2);
    assert(heard[1].at - heard[0].at >= 6000);
    assert.equal(heard[0].authorization, `Basic ${btoa(":tk_private")}`);
    assert.match(await doctor(), /ok {3}ntfy/);
    assert.doesNotMatch(report + readFileSync(h.path("~/querent/querent.log")), /private/);
  });
});
