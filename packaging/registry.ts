// An npm registry on loopback that has only the packages which are its arguments. It prints its URL.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const served = new Map<string, string | Buffer>();

const server = createServer((request, response) => {
  const body = served.get(request.url ?? "");
  response.writeHead(body ? 200 : 404).end(body);
});

server.listen(0, "127.0.0.1", () => {
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const file of process.argv.slice(2)) {
    const manifest = JSON.parse(`${execFileSync("tar", ["-xzOf", file, "package/package.json"])}`);
    const { name, version } = manifest;
    const versions = { [version]: { ...manifest, dist: { tarball: `${url}/${name}.tgz` } } };
    served.set(`/${name}`, JSON.stringify({ name, versions, "dist-tags": { latest: version } }));
    served.set(`/${name}.tgz`, readFileSync(file));
  }
  console.log(url);
});
