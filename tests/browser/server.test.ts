import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { COLOUR, eventually, home, isUp, listen, png } from "./support.ts";

async function call(port, path, headers = {}, body) {
  const sent = request({ host: "127.0.0.1", port, path, headers, method: body ? "POST" : "GET" });
  sent.on("error", () => {}).end(body);
  const [response] = await once(sent, "response");
  const text = (await response.toArray()).join("");
  return { status: response.statusCode, headers: response.headers, text };
}

test("a wrong token, Host or Origin gets nothing", async (t) => {
  const h = await home(t);
  const { id } = await h.ask(COLOUR);
  const ticket = /token=(\w+)/.exec(h.link())[1];
  const token = readFileSync(h.path("~/querent/web/token"), "utf8");
  const good = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const base = `/api/interviews/${id}`;
  const routes = [
    ["/api/events"],
    ["/api/appearance"],
    ["/api/history?words=&most=9"],
    [base],
    [`${base}/models`],
    [`${base}/images/x`],
    ...[
      "edits",
      "submit",
      "assist",
      "snapshots",
      "uploads/x?question=colour",
      "paths?question=colour",
    ].map((it) => [`${base}/${it}`, "[]"]),
  ];
  const wrong = [
    [401, { authorization: "" }],
    [401, { authorization: `Bearer ${ticket}` }],
    [401, { authorization: `Bearer ${token.slice(1)}0` }],
    [401, { authorization: "", cookie: `token=${token}` }],
    [403, { host: `rebound.example:${h.port}` }],
    [403, { host: "127.0.0.1.example" }],
    [403, { origin: "http://localhost.example" }],
    [403, { origin: "null" }],
  ];
  for (const [path, body] of routes) {
    for (const [status, headers] of wrong) {
      const reply = await call(h.port, path, { ...good, ...headers }, body);
      assert.deepEqual(
        [reply.status, reply.text],
        [status, ""],
        `${path} ${JSON.stringify(headers)}`,
      );
    }
  }
  assert.equal(h.pending().length, 1);

  const forwarded = await call(h.port, base, {
    ...good,
    host: "localhost:9",
    origin: "http://localhost:9",
  });
  assert.match(forwarded.text, /Which colour/);
  const page = await call(h.port, "/");
  assert.match(
    page.headers["content-security-policy"],
    /default-src 'none'; script-src 'self'; style-src 'self';.*frame-ancestors 'none'/,
  );
  assert(!page.headers["set-cookie"] && !page.headers["access-control-allow-origin"]);
  assert.equal(statSync(h.path("~/querent/web/token")).mode & 0o777, 0o600);

  const digest = createHash("sha256").update(ticket).digest("hex");
  for (const [path, body] of [
    ["/identity", { digest: "../token", nonce: "" }],
    ["/sign-in", { digest, proof: "" }],
  ]) {
    assert.equal((await call(h.port, path, good, JSON.stringify(body))).status, 401);
  }

  const stranger = await h.visit(`http://127.0.0.1:${h.port}/#token=${"0".repeat(32)}`);
  await stranger.sees("This page needs its link");
  assert(!(await h.open(id)).url().includes("token"));
});

test("only an interview's own images are served, and bodies are capped", async (t) => {
  const h = await home(t);
  h.write("shown.png", png(2, 2));
  h.write("private.png", png(3, 3));
  h.write("secret.png", "not an image");
  const { id } = await h.ask({ ...COLOUR, context: "![a](shown.png) ![b](secret.png)" });
  h.link();
  const headers = {
    authorization: `Bearer ${readFileSync(h.path("~/querent/web/token"))}`,
    "content-type": "application/json",
  };
  const ask = (route, body) => call(h.port, `/api/interviews/${id}/${route}`, headers, body);
  const idOf = (path) => createHash("sha256").update(path).digest("hex").slice(0, 24);
  assert.equal((await ask(`images/${idOf("shown.png")}`)).headers["content-type"], "image/png");
  for (const name of [idOf("secret.png"), idOf("private.png"), "private.png", "..%2Fprivate.png"]) {
    assert.equal((await ask(`images/${name}`)).status, 404, name);
  }
  assert.equal(
    (
      await ask(
        "edits",
        JSON.stringify([{ edit: "attach", question: "colour", path: "private.png" }]),
      )
    ).status,
    400,
  );
  assert.equal((await ask("edits", " ".repeat((8 << 20) + 1))).status, 413);
  assert.equal((await ask("uploads/x?question=colour", Buffer.alloc((32 << 20) + 1))).status, 413);
});

test("script in every field and kind of media stays inert, and only a click loads a remote image", async (t) => {
  const heard = [];
  const elsewhere = createServer((incoming, reply) => {
    heard.push(incoming.url);
    reply.end(png(5, 5));
  }).listen(0, "127.0.0.1");
  await once(elsewhere, "listening");
  t.after(() => elsewhere.close().closeAllConnections());
  const far = `http://127.0.0.1:${elsewhere.address().port}`;
  const run = "console.log('RAN')";
  const evil = `"><script>${run}</script><img src=${far}/img onerror=${run}><svg onload=${run}></svg>`;
  const markup = `${evil}<meta http-equiv=refresh content="0;url=${far}/meta"><link rel=prefetch href=${far}/link><style>@import "${far}/css"; body{background:url(${far}/bg)}</style><iframe src=${far}/frame></iframe><a href="${far}/a">follow</a><form action=${far}/form><button>post</button></form>`;
  const markdown = `${evil}\n\n[link](javascript:${run}) ![remote](${far}/remote.png) <b onclick=${run}>b</b>`;
  const media = [
    { type: "html", html: markup, caption: evil },
    { type: "svg", svg: `<svg><script>${run}</script><image href="${far}/svg"/></svg>` },
    {
      type: "mermaid",
      mermaid: `graph LR\n A["<img src='${far}/mermaid' onerror=${run}>"] --> B\n  click B "javascript:${run}"`,
    },
    {
      type: "chart",
      chart: {
        type: "bar",
        data: { labels: [evil], datasets: [{ label: evil, data: [1] }] },
        options: { onClick: run },
      },
    },
    { type: "table", table: { headers: [evil], rows: [[evil]] } },
    {
      type: "image",
      alt: evil,
      src: `data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" onload="${run}"><image href="${far}/data"/></svg>`,
    },
  ];
  const option = {
    label: evil,
    description: evil,
    reason: evil,
    preview: markdown,
    content: { source: evil, lang: "html", file: evil, title: evil },
  };
  const h = await home(t);
  const asker = await h.ask({
    title: evil,
    context: markdown,
    questions: [
      {
        id: evil,
        question: evil,
        header: evil,
        section: evil,
        placeholder: evil,
        context: markdown,
        media,
        options: [option],
      },
    ],
  });
  const page = await h.visit("about:blank");
  const said = [];
  page.on("console", (message) => said.push(message.text()));
  await page.goto(h.link(asker.id));
  await page.locator("summary", { hasText: "Data" }).click();
  await page.getByAltText("A diagram").waitFor();
  await page.getByPlaceholder("Anything else").fill(evil);
  assert.equal(await page.getByRole("link", { name: "link", exact: true }).count(), 0);
  for (const text of ["follow", "post"])
    await page.frameLocator("iframe >> nth=0").getByText(text).click();
  assert.deepEqual(heard, []);

  // Any request that the clicks above had caused would arrive before this one.
  await page.getByRole("button", { name: "Load “remote”" }).first().click();
  await eventually(() => heard.length > 0);
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), evil);
  assert.deepEqual([said.filter((it) => it === "RAN"), heard], [[], ["/remote.png"]]);
});

test("a taken port is passed over and said so, unless it was fixed", async (t) => {
  const h = await home(t);
  const squatter = await listen(h.port);
  t.after(() => squatter.close());
  const refused = h.start(["open", "--print"]);
  assert.equal(await refused.ended, 1);
  assert.match(refused.err, new RegExp(`cannot listen on port ${h.port}`));

  h.write("~/querent/config.toml", "");
  const usual = await listen(7413).catch(() => undefined);
  t.after(() => usual?.close());
  const moved = h.start(["open", "--print"]);
  assert.equal(await moved.ended, 0);
  assert.match(moved.err, /on port \d+, because 7413 was not free/);
  assert(await isUp(new URL(moved.out).port));
});

test("serve runs in the foreground, in place of a server started on demand", async (t) => {
  const h = await home(t);
  h.link();
  const serving = h.start(["serve"]);
  await eventually(() => serving.err.includes(`Serving on port ${h.port}`));
  assert.equal(h.server().pid, serving.child.pid);
  assert(!serving.err.includes("token"));
  const second = h.start(["serve"]);
  assert.equal(await second.ended, 1);
  assert.match(second.err, /another `querent serve` is running/);
});
