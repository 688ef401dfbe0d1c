import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  Input,
  type SettingItem,
  SettingsList,
  truncateToWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { runQuerent } from "./bridge.ts";

const MOST_ROWS = 12;
/** The rows that pi and the rest of the menu take. */
const OTHER_ROWS = 14;
const UNSET = "not set";

/** One setting, as `querent config --json` prints it. */
interface Setting {
  name: string;
  value: string | number | boolean | string[] | null;
  source: string;
  choices: string[];
  meaning: string;
}

/** The settings as a list. `querent config` reads, checks and saves every value. */
export async function settingsMenu(ctx: ExtensionContext): Promise<void> {
  if (ctx.mode !== "tui") {
    ctx.ui.notify("`querent config` shows and changes the settings.", "info");
    return;
  }
  const read = async (): Promise<Setting[]> =>
    JSON.parse((await runQuerent(["config", "--json"], ctx.cwd)).stdout);
  let settings = await read();
  let saving = Promise.resolve();
  await ctx.ui.custom<void>((tui, theme, _keys, done) => {
    let remark = "";
    const items = settings.flatMap((setting) => itemsOf(setting, theme));
    const save = async (id: string, written: string): Promise<void> => {
      const args = ["config", "--", ...change(settings, id, written)];
      const { stderr } = await runQuerent(args, ctx.cwd).catch((failure) => ({
        stderr: String(failure.stderr || failure),
      }));
      remark = stderr.trim().split("\n").at(-1)?.replace("querent: ", "") ?? "";
      settings = await read().catch(() => settings);
      for (const fresh of settings.flatMap((setting) => itemsOf(setting, theme))) {
        Object.assign(items.find((item) => item.id === fresh.id) ?? {}, fresh);
      }
      tui.requestRender();
    };
    const list = new SettingsList(
      items,
      Math.max(3, Math.min(MOST_ROWS, tui.terminal.rows - OTHER_ROWS)),
      {
        label: (text, selected) => (selected ? theme.fg("accent", text) : text),
        value: (text, selected) => theme.fg(selected ? "accent" : "muted", text),
        description: (text) => theme.fg("muted", text),
        hint: (text) => theme.fg("dim", text),
        cursor: theme.fg("accent", "❯ "),
      },
      (id, written) => {
        saving = saving.then(() => save(id, written));
      },
      () => done(),
      { enableSearch: true },
    );
    return {
      capturesViewportInput: true,
      render: (width: number): string[] => {
        const rule = (text: string): string => theme.fg("borderMuted", text);
        const title = `${rule("─")} ${theme.bold("Querent's settings")} ${rule("─".repeat(width))}`;
        const warning = remark ? wrapTextWithAnsi(theme.fg("warning", remark), width) : [];
        return [title, ...list.render(width), ...warning].map((line) =>
          truncateToWidth(line, width, ""),
        );
      },
      handleInput: (data: string): void => {
        remark = "";
        list.handleInput(data);
      },
      invalidate: (): void => list.invalidate(),
    };
  });
  await saving;
}

/** A list of fixed names becomes a switch for each, with the id `SETTING NAME`. */
function itemsOf({ name, value, source, choices, meaning }: Setting, theme: Theme): SettingItem[] {
  const description = source === "default" ? meaning : `${meaning}. Set in ${printable(source)}`;
  if (Array.isArray(value) && choices.length > 0) {
    return choices.map((choice) => ({
      id: `${name} ${choice}`,
      label: `${name} ${choice}`,
      description,
      currentValue: String(value.includes(choice)),
      values: ["true", "false"],
    }));
  }
  const currentValue = value === null ? UNSET : printable([value].flat().join(", "));
  const item = { id: name, label: name, description, currentValue };
  if (choices.length > 0) return [{ ...item, values: choices }];
  return [{ ...item, submenu: (current, done) => field(name, meaning, current, theme, done) }];
}

/** The words of the `querent config` command that makes this change. */
function change(settings: Setting[], id: string, written: string): string[] {
  const [name = "", choice] = id.split(" ");
  if (choice === undefined) return written.trim() ? ["set", name, written] : ["unset", name];
  const chosen = settings.find((setting) => setting.name === name)?.value;
  const others = [chosen].flat().filter((other) => other !== choice);
  return ["set", name, JSON.stringify(written === "true" ? [...others, choice] : others)];
}

function field(
  name: string,
  meaning: string,
  current: string,
  theme: Theme,
  done: (written?: string) => void,
): Component {
  const input = new Input();
  input.focused = true;
  // As a paste, which leaves the caret at the end.
  if (current !== UNSET) input.handleInput(`\x1b[200~${current}\x1b[201~`);
  input.onSubmit = (written) => done(written === current ? undefined : written);
  input.onEscape = () => done();
  return {
    render: (width) => [
      theme.fg("accent", name),
      ...wrapTextWithAnsi(theme.fg("muted", meaning), width),
      "",
      ...input.render(width),
      "",
      theme.fg("dim", "Enter to save · empty for the default · Esc to go back"),
    ],
    handleInput: (data) => input.handleInput(data),
    invalidate: () => input.invalidate(),
  };
}

/** A project's file can hold anything. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
