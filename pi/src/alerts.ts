import { basename } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Wanted } from "./protocol.generated.ts";

const STATUS_EVENT = "pi-vault:questionnaire:status";
const HERDR_EVENT = "herdr:blocked";
const HEARTBEAT_MESSAGE = {
  customType: "ask-user-question-heartbeat",
  content: "Heartbeat: the questions were still open. This is not an answer.",
  display: false,
};

/** The alerts that only pi can raise: events for other extensions, heartbeats and escape codes. */
export class Alerts {
  private readonly pi: ExtensionAPI;
  private readonly ctx: ExtensionContext;
  private readonly cleanups: (() => void)[] = [];

  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    this.pi = pi;
    this.ctx = ctx;
  }

  /** Announces that a question is waiting, in place of any earlier one. */
  start({ label, herdr, heartbeat }: Wanted): void {
    this.stop();
    if (!this.ctx.hasUI) return;
    for (const event of herdr ? [STATUS_EVENT, HERDR_EVENT] : [STATUS_EVENT]) {
      this.pi.events.emit(event, { active: true, label });
      this.cleanups.push(() => this.pi.events.emit(event, { active: false }));
    }
    if (heartbeat) {
      // A turn started by a heartbeat would run only after the question had been answered.
      const sendHeartbeat = (): void =>
        this.pi.sendMessage(HEARTBEAT_MESSAGE, { deliverAs: "followUp", triggerTurn: false });
      const timer = setInterval(sendHeartbeat, heartbeat);
      this.cleanups.push(() => clearInterval(timer));
    }
  }

  stop(): void {
    for (const cleanup of this.cleanups.splice(0)) cleanup();
  }

  /** Writes a bell, a notification or a title. `stop` then writes `restoreTitle`, if given. */
  writeEscapeCodes(codes: string, restoreTitle: string | null): void {
    if (this.ctx.mode !== "tui") return;
    process.stdout.write(codes);
    if (!restoreTitle) return;
    this.cleanups.push(() => {
      // Not every terminal can restore a title, so pi's usual one is set first.
      const parts = ["π", this.pi.getSessionName(), basename(this.ctx.cwd)];
      this.ctx.ui.setTitle(parts.filter(Boolean).join(" - "));
      process.stdout.write(restoreTitle);
    });
  }
}
