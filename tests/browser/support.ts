import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { after } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { BINARY, closeBrowser, home } from "./home.ts";

export { setTimeout as pause } from "node:timers/promises";
export { BINARY, eventually, home, listen } from "./home.ts";
export { proxy } from "./proxy.ts";

after(closeBrowser);

export const RICH = JSON.parse(readFileSync("examples/rich-content.json", "utf8"));
export const COLOUR = {
  id: "colour",
  question: "Which colour?",
  options: ["Red", "Green", "Blue"],
};
/** The question that opens a design interview. */
export const DATABASE = {
  id: "db",
  section: "Storage",
  question: "Which database?",
  options: ["SQLite", "Postgres"],
};

const AXE = readFileSync("node_modules/axe-core/axe.min.js", "utf8");

/** What axe finds wrong with a page, or with a part of it. */
export async function faults(page, part) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(AXE);
  // A frame holds the model's own markup, which is not ours to answer for.
  const violations = await page.evaluate(
    (it) =>
      window.axe
        .run(it ?? document, { iframes: false, resultTypes: ["violations"] })
        .then(({ violations }) => violations),
    part,
  );
  return violations.map(
    ({ id, nodes }) =>
      `${id}: ${nodes.map((it) => `${it.target} ${it.failureSummary}`).join(", ")}`,
  );
}

/** How many images the page has stored until the server has them. */
export function keptInBrowser(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = resolve));
    const database = (await done(indexedDB.open("querent"))).target.result;
    return (await done(database.transaction("uploads").objectStore("uploads").count())).target
      .result;
  });
}

/** Another store, which `here` reaches by this name for as long as it has no file `~/down`. */
export async function remoteOf(test, here, name) {
  const far = await home(test);
  const script = `cd '${far.root}' && [ ! -e down ] && echo $$ >link.pid &&
    HOME=$PWD QUERENT_HOME=$PWD/querent PATH='${dirname(BINARY)}':$PATH exec "$@"`;
  here.run("remote", "add", name, "--", "sh", far.write("~/reach", script));
  return far;
}

export function isUp(port) {
  return fetch(`http://127.0.0.1:${port}/`, { headers: { connection: "close" } }).then(
    () => true,
    () => false,
  );
}

export function png(width, height) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const framed = Buffer.alloc(body.length + 8);
    framed.writeUInt32BE(data.length);
    body.copy(framed, 4);
    framed.writeUInt32BE(crc32(body), body.length + 4);
    return framed;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.alloc((width + 1) * height))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
