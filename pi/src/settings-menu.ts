import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import {
  type Component,
  Input,
  type SettingItem,
  SettingsList,
  truncateToWidth,
  wrapTextWithAnsi,
} from "@earendil-works/pi-tui";
import { runQuerent } from "./cli.ts";
import { errorMessage } from "./errors.ts";

const MAX_VISIBLE_ROWS = 12;
/** The rows that pi and the rest of the menu take. */
const RESERVED_ROWS = 14;
const UNSET = "not set";

/** One setting, as `querent config --json` prints it. */
interface Setting {
  name: string;
  value: string | number | boolean | string[] | null;
  source: string;
  choices: string[];
  meaning: string;
}

/** Shows the settings as a list. `querent config` reads, checks and saves every value. */
export async function showSettingsMenu(ctx: ExtensionContext): Promise<void> {
  if (ctx.mode !== "tui") {
    ctx.ui.notify("`querent config` shows and changes the settings.", "info");
    return;
  }
  const read = async (): Promise<Setting[]> =>
    JSON.parse((await runQuerent(["config", "--json"], ctx.cwd)).stdout);
  let settings = await read();
  let saving = Promise.resolve();
  await ctx.ui.custom<void>((tui, theme, _keys, done) => {
    let warning = "";
    const items = settings.flatMap((setting) => toItems(setting, theme));
    const save = async (id: string, entered: string): Promise<void> => {
      const args = ["config", "--", ...configArgs(settings, id, entered)];
      const { stderr } = await runQuerent(args, ctx.cwd).catch((failure) => ({
        stderr: String(failure.stderr || failure),
      }));
      warning = stderr.trim().split("\n").at(-1)?.replace("querent: ", "") ?? "";
      try {
        settings = await read();
      } catch (error) {
        warning ||= `The settings could not be read again: ${errorMessage(error)}`;
      }
      for (const fresh of settings.flatMap((setting) => toItems(setting, theme))) {
        Object.assign(items.find((item) => item.id === fresh.id) ?? {}, fresh);
      }
      tui.requestRender();
    };
    const list = new SettingsList(
      items,
      Math.max(3, Math.min(MAX_VISIBLE_ROWS, tui.terminal.rows - RESERVED_ROWS)),
      {
        label: (text, selected) => (selected ? theme.fg("accent", text) : text),
        value: (text, selected) => theme.fg(selected ? "accent" : "muted", text),
        description: (text) => theme.fg("muted", text),
        hint: (text) => theme.fg("dim", text),
        cursor: theme.fg("accent", "❯ "),
      },
      (id, entered) => {
        saving = saving.then(() => save(id, entered));
      },
      () => done(),
      { enableSearch: true },
    );
    return {
      capturesViewportInput: true,
      render: (width: number): string[] => {
        const border = (text: string): string => theme.fg("borderMuted", text);
        const title = `${border("─")} ${theme.bold("Querent's settings")} ${border("─".repeat(width))}`;
        const warningLines = warning ? wrapTextWithAnsi(theme.fg("warning", warning), width) : [];
        return [title, ...list.render(width), ...warningLines].map((line) =>
          truncateToWidth(line, width, ""),
        );
      },
      handleInput: (data: string): void => {
        warning = "";
        list.handleInput(data);
      },
      invalidate: (): void => list.invalidate(),
    };
  });
  await saving;
}

/** One row, or for a list with fixed choices one row each, such as `pi.tools ask_user`. */
function toItems({ name, value, source, choices, meaning }: Setting, theme: Theme): SettingItem[] {
  const description =
    source === "default" ? meaning : `${meaning}. Set in ${stripControls(source)}`;
  if (Array.isArray(value) && choices.length > 0) {
    return choices.map((choice) => ({
      id: `${name} ${choice}`,
      label: `${name} ${choice}`,
      description,
      currentValue: String(value.includes(choice)),
      values: ["true", "false"],
    }));
  }
  const currentValue = value === null ? UNSET : stripControls([value].flat().join(", "));
  const item = { id: name, label: name, description, currentValue };
  if (choices.length > 0) return [{ ...item, values: choices }];
  return [{ ...item, submenu: (current, done) => textField(name, meaning, current, theme, done) }];
}

/** The arguments of the `querent config` command that makes this change. */
function configArgs(settings: Setting[], id: string, entered: string): string[] {
  const [name = "", choice] = id.split(" ");
  if (choice === undefined) return entered.trim() ? ["set", name, entered] : ["unset", name];
  const chosen = settings.find((setting) => setting.name === name)?.value;
  const others = [chosen].flat().filter((other) => other !== choice);
  return ["set", name, JSON.stringify(entered === "true" ? [...others, choice] : others)];
}

function textField(
  name: string,
  meaning: string,
  current: string,
  theme: Theme,
  done: (entered?: string) => void,
): Component {
  const input = new Input();
  input.focused = true;
  // Unlike `setValue`, a paste leaves the caret at the end.
  if (current !== UNSET) input.handleInput(`\x1b[200~${current}\x1b[201~`);
  input.onSubmit = (entered) => done(entered === current ? undefined : entered);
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

/** Values can come from a project's settings file, which must not send escape codes. */
function stripControls(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
