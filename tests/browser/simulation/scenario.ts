import { setTimeout as pause } from "node:timers/promises";
import type { CDPSession, Page, Request } from "playwright-core";
import { Agents, type Home, run } from "./agents.ts";
import { unaimedAnswers } from "./oracle.ts";
import { Person } from "./person.ts";
import { Random } from "./random.ts";
import { readInterview, type Witnessed } from "./witness.ts";

const STEPS = 14;
/** It only ends the search for something that is lost, and measures nothing. */
const SEARCH_MS = 20_000;
const PERSON = {
  ...{
    type: 3,
    write: 3,
    choose: 2,
    reconsider: 3,
    answer: 4,
    attach: 2,
    chat: 1,
    button: 4,
    send: 3,
  },
  ...{ key: 5, hold: 2, scroll: 2, switch: 3, reload: 2, pause: 1 },
};
const AGENTS = { arrive: 2, replace: 4, withdraw: 2, add: 1, die: 2 };

/** What a scenario is played on. It serves one scenario after another. */
export interface Setup {
  home: Home;
  page: Page & { asked: Request[]; errors: Error[] };
  devtools: CDPSession;
  network: {
    port: number;
    latency: number;
    through(link: string): string;
    hang(): void;
    drop(): void;
    restore(): void;
  };
}

/** One person, some agents and a server. The seed fixes their choices, but not who wins a race. */
export class Scenario {
  /** What happened, for whoever has to find the cause of a fault. */
  readonly steps: string[] = [];
  readonly agents: Agents;
  readonly person: Person;
  readonly #setup: Setup;
  readonly #random: Random;
  /** An agent acts while the person goes on, so that the two really race. */
  #acting = Promise.resolve();
  #outage: "hangs" | "drops" | "dies" | undefined;

  constructor(setup: Setup, seed: number) {
    this.#setup = setup;
    this.#random = new Random(seed * 7919);
    this.agents = new Agents(setup.home, new Random(-seed));
    this.person = new Person(setup.page, setup.devtools, new Random(seed), this.steps);
  }

  async play(): Promise<void> {
    const [{ home, page, network }, random] = [this.#setup, this.#random];
    await this.agents.arrive();
    const link = await run(home, "open", "--print", ...this.agents.interviews.map(({ id }) => id));
    await page.goto(network.through(link.trim()).replace("#", "?new#"));
    await page.waitForFunction(() => document.querySelector(".card"));
    network.latency = random.oneOf(0, 0, 30, 150);
    this.steps.push(`the latency is ${network.latency} ms`);

    for (let step = 0; step < STEPS; step++) {
      const [acts, drawn, typesOn] = [random.oneIn(5), random.weighted(AGENTS), random.oneIn(2)];
      const isIdle = !(await this.person.read()) && !typesOn;
      const isWanted = isIdle && this.agents.interviews.length < 2;
      if (acts || isWanted) {
        const action = isWanted ? "arrive" : drawn;
        this.steps.push(`an agent: ${action}`);
        this.#acting = this.#acting.then(() => this.agents[action]());
        // A failure is reported below, where it is awaited.
        this.#acting.catch(() => {});
      }
      if (random.oneIn(this.#outage ? 4 : 12))
        await (this.#outage ? this.#endOutage() : this.#startOutage());
      const action = random.weighted(PERSON);
      // Without a server there is no page to load.
      if (action === "reload" && !isIdle) await this.#endOutage();
      await (isIdle ? this.person.moveOn() : this.person[action]());
    }
    await Promise.all([this.#acting, this.#endOutage()]);

    await this.#awaitReplies();
    for (let tries = 0; tries < 3; tries++) {
      if (!(await this.person.clearTheWay()) && tries > 0) break;
      await this.person.read();
      await this.person.send();
      await this.#awaitReplies();
    }
    network.latency = 0;
  }

  /** Checks both invariants. What is on its way gets all the time that it needs. */
  async judge(): Promise<{ answers: number; faults: string[] }> {
    const { page } = this.#setup;
    const witnessed = () => page.evaluate<Witnessed>("witnessed");
    const { deleted } = await witnessed();
    const kept = this.person.entered.filter((it) => !deleted.includes(it));
    for (let end = Date.now() + SEARCH_MS, wait = 100; ; wait *= 2) {
      let shown = "";
      for (const { id } of this.agents.interviews) shown += await page.evaluate(readInterview, id);
      const { sent, text } = await this.agents.results();
      const lost = kept.filter((it) => !text.includes(it) && !shown.includes(it));
      if (lost.length > 0 && Date.now() < end) {
        await pause(wait);
        continue;
      }
      this.steps.push(`the page shows ${JSON.stringify(shown)}`, `the agents get ${text}`);
      const record = await witnessed();
      const faults = [
        ...unaimedAnswers(sent, this.agents.questions, record),
        ...lost.map((it) => `${it} is lost. It was for ${JSON.stringify(record.aims[it])}`),
        ...page.errors.splice(0).map(({ stack }) => `The page threw ${stack}`),
      ];
      return { answers: sent.length, faults };
    }
  }

  /** Leaves the setup as it was found, even after a scenario that broke off. */
  async leave(): Promise<void> {
    this.#setup.network.latency = 0;
    await Promise.allSettled([this.#acting, this.#endOutage()]);
    await this.agents.leave();
  }

  #startOutage(): void {
    const { home, network } = this.#setup;
    this.#outage = this.#random.oneOf("hangs", "drops", "dies");
    this.steps.push(`the server ${this.#outage}`);
    if (this.#outage === "hangs") network.hang();
    else if (this.#outage === "drops") network.drop();
    else process.kill(home.server().pid, "SIGKILL");
  }

  async #endOutage(): Promise<void> {
    if (this.#outage) this.steps.push("the server is back");
    if (this.#outage === "dies") await run(this.#setup.home, "open", "--print");
    this.#setup.network.restore();
    this.#outage = undefined;
  }

  /** Gives a submit time to arrive. If it has not, there is only less to judge. */
  async #awaitReplies(): Promise<void> {
    const { asked } = this.#setup.page;
    for (let rounds = 0; rounds < 10; rounds++) {
      await pause(80);
      const posts = asked.splice(0).filter((request) => request.method() === "POST");
      if (posts.length === 0) return;
      await Promise.race([posts.at(-1)?.response().catch(String), pause(1000)]);
    }
  }
}
