// A TCP proxy that stands for a bad network between a page and the server.

import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { setTimeout as pause } from "node:timers/promises";

/** A limited link carries a slice this long at a time, so that progress is smooth. */
const SLICE_MS = 20;

/** Starts a proxy to a port on loopback, which is closed with the test. */
export async function proxy(test, target: number, settings = {}) {
  const made = Object.assign(new NetworkProxy(target), settings);
  await made.listen();
  test.after(() => made.close());
  return made;
}

class NetworkProxy {
  /** Milliseconds added to each round trip, half in each direction. It can change at any time. */
  latency = 0;
  /** The limit for each connection and direction. It can change at any time. */
  bytesPerSecond = Infinity;
  port = 0;
  /** Where new connections go. */
  target: number;
  #sockets = new Set<Socket>();
  #isDropping = false;
  #hang: PromiseWithResolvers<void> | undefined;
  #server = createServer({ allowHalfOpen: true, noDelay: true }, (page) => this.#accept(page));

  constructor(target: number) {
    this.target = target;
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.port = this.#server.address().port;
  }

  /** The same link, through this proxy. */
  through(link: string): string {
    return link.replace(/:\d+\//, `:${this.port}/`);
  }

  /** Keeps every connection open and carries nothing. What is held arrives after `restore`. */
  hang() {
    this.#hang ??= Promise.withResolvers();
  }

  /** Cuts every connection, losing what is on its way, and cuts new ones until `restore`. */
  drop() {
    this.#isDropping = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  restore() {
    this.#isDropping = false;
    this.#hang?.resolve();
    this.#hang = undefined;
  }

  close() {
    this.drop();
    this.#hang?.resolve();
    this.#server.close();
  }

  #accept(page: Socket) {
    if (this.#isDropping) return void page.destroy();
    const server = connect({
      host: "127.0.0.1",
      port: this.target,
      allowHalfOpen: true,
      noDelay: true,
    });
    this.#carry(page, server);
    this.#carry(server, page);
  }

  #carry(from: Socket, to: Socket) {
    let [earlier, onTheWay] = [Promise.resolve(), 0];
    const inTurn = (deliver: () => unknown) => {
      const due = performance.now() + this.latency / 2;
      earlier = earlier.then(async () => {
        if (due > performance.now()) await pause(due - performance.now());
        await this.#hang?.promise;
        await deliver();
      });
    };
    this.#sockets.add(from);
    from.on("data", (bytes) => {
      // Holding the sender back is what lets a page see how far its upload has come.
      onTheWay += bytes.length;
      if (onTheWay > this.bytesPerSecond) from.pause();
      inTurn(async () => {
        await this.#write(bytes, to);
        onTheWay -= bytes.length;
        if (onTheWay <= this.bytesPerSecond) from.resume();
      });
    });
    from.on("end", () => inTurn(() => to.end()));
    from.on("error", () => inTurn(() => to.destroy()));
    from.on("close", () => {
      this.#sockets.delete(from);
      inTurn(() => to.destroySoon());
    });
  }

  async #write(bytes: Buffer, to: Socket) {
    for (let rest = bytes; rest.length > 0 && to.writable; ) {
      const size = Math.min(rest.length, Math.ceil((this.bytesPerSecond * SLICE_MS) / 1000));
      to.write(rest.subarray(0, size));
      rest = rest.subarray(size);
      if (this.bytesPerSecond < Infinity) await pause((1000 * size) / this.bytesPerSecond);
      await this.#hang?.promise;
    }
  }
}
