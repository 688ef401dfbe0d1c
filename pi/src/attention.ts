import { basename } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Wanted } from "./protocol.generated.ts";

const STATUS_EVENT = "pi-vault:questionnaire:status";
const HERDR_EVENT = "herdr:blocked";
const HEARTBEAT = {
  customType: "ask-user-question-heartbeat",
  content: "Heartbeat: the questions were still open. This is not an answer.",
  display: false,
};

/** pi's part in an alert. Whatever it begins, it ends. */
export class Attention {
  private readonly pi: ExtensionAPI;
  private readonly ctx: ExtensionContext;
  private endings: (() => void)[] = [];

  constructor(pi: ExtensionAPI, ctx: ExtensionContext) {
    this.pi = pi;
    this.ctx = ctx;
  }

  follow(wanted: Wanted | null): void {
    for (const end of this.endings.splice(0)) end();
    if (!wanted || !this.ctx.hasUI) return;
    for (const event of wanted.herdr ? [STATUS_EVENT, HERDR_EVENT] : [STATUS_EVENT]) {
      this.pi.events.emit(event, { active: true, label: wanted.label });
      this.endings.push(() => this.pi.events.emit(event, { active: false }));
    }
    if (wanted.heartbeat) {
      // It must not start a turn, which would come after the question has gone.
      const beat = (): void =>
        this.pi.sendMessage(HEARTBEAT, { deliverAs: "followUp", triggerTurn: false });
      const timer = setInterval(beat, wanted.heartbeat);
      this.endings.push(() => clearInterval(timer));
    }
  }

  write(codes: string, restoreTitle: string | null): void {
    if (this.ctx.mode !== "tui") return;
    process.stdout.write(codes);
    if (!restoreTitle) return;
    this.endings.push(() => {
      // pi's usual title, for terminals that keep no stack of them.
      const parts = ["π", this.pi.getSessionName(), basename(this.ctx.cwd)];
      this.ctx.ui.setTitle(parts.filter(Boolean).join(" - "));
      process.stdout.write(restoreTitle);
    });
  }
}
