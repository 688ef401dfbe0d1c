// How to run each host offline. Nothing here concerns Querent, which `querent install` alone sets up.
import { join } from "node:path";

const installed = (path: string) => join(import.meta.dirname, "node_modules", path);
const KEY = "dummy-key";
/** The name of the conversation, which the model also gives to a host that asks for one. */
export const TITLE = "Tide tables";

export interface Host {
  command: string[];
  /** The arguments before a prompt that make it run once, without a terminal. */
  headless: string[];
  env: Record<string, string>;
  /** Files under HOME, as text or as JSON. */
  files: Record<string, string | object>;
  /** On the screen once the host takes a prompt. */
  ready: RegExp;
  /** On the screen once Esc has stopped a tool. */
  interrupted: RegExp;
  /** Whether that takes a second Esc. */
  confirmsEscape?: true;
  /** Whether the model is given an MCP server's `instructions`. */
  passesInstructions: boolean;
}

const allSet = (...names: string[]) => Object.fromEntries(names.map((name) => [name, "1"]));

const geminiSettings = (selectedType: string) => ({
  security: { auth: { selectedType } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
});

export const HOSTS = {
  claude: (url, project) => ({
    // Auto mode needs the real server.
    command: [
      installed("@anthropic-ai/claude-code-linux-x64/claude"),
      "--permission-mode",
      "default",
      "--name",
      TITLE,
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: KEY,
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
      ...allSet("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"),
      ...allSet("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"),
    },
    files: {
      ".claude.json": {
        hasCompletedOnboarding: true,
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
    },
    headless: ["-p"],
    ready: /for shortcuts/,
    interrupted: /Interrupted/,
    passesInstructions: true,
  }),

  codex: (url, project) => ({
    // Its daemon first copies 400 MB, has a time limit for starting, and keeps a socket outside HOME.
    command: [
      installed("@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"),
      "--no-daemon",
    ],
    env: { SCRIPTED_KEY: KEY },
    files: {
      // No `model`, so that tools are handled as for its real default.
      ".codex/config.toml": `model_provider = "scripted"
check_for_update_on_startup = false
tui.animations = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."${project}"]
trust_level = "trusted"
`,
    },
    headless: ["exec", "--skip-git-repo-check"],
    ready: /for shortcuts/,
    interrupted: /interrupted/i,
    passesInstructions: true,
  }),

  gemini: (url, project) => ({
    command: [
      process.execPath,
      installed("@google/gemini-cli/bundle/gemini.js"),
      "-m",
      "gemini-2.5-pro",
    ],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_NO_RELAUNCH: "true" },
    files: {
      ".gemini/settings.json": geminiSettings("gemini-api-key"),
      ".gemini/trustedFolders.json": { [project]: "TRUST_FOLDER" },
    },
    headless: ["-p"],
    ready: /Type your message/,
    interrupted: /cancelled/i,
    // It writes the model's context before its servers have connected.
    passesInstructions: false,
  }),

  opencode: (url) => ({
    command: [installed("opencode-linux-x64/bin/opencode")],
    env: {
      ...allSet("OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH"),
      ...allSet("OPENCODE_DISABLE_DEFAULT_PLUGINS", "OPENCODE_DISABLE_LSP_DOWNLOAD"),
      // With any plugin, it waits for an npm install of its own, which retries for over a minute.
      npm_config_offline: "true",
    },
    files: {
      ".config/opencode/opencode.json": {
        model: "scripted/scripted",
        autoupdate: false,
        share: "disabled",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            models: { scripted: {} },
            options: { baseURL: `${url}/v1`, apiKey: KEY },
          },
        },
      },
    },
    headless: ["run"],
    ready: /Ask anything/,
    interrupted: /· interrupted/,
    confirmsEscape: true,
    passesInstructions: true,
  }),

  copilot: (url, project) => ({
    command: [installed("@github/copilot-linux-x64/copilot")],
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "scripted",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
    },
    files: { ".copilot/config.json": { trustedFolders: [project] } },
    headless: ["-p"],
    ready: /commands/,
    interrupted: /cancelled|aborted/i,
    confirmsEscape: true,
    passesInstructions: false,
  }),

  qwen: (url) => ({
    command: [process.execPath, installed("@qwen-code/qwen-code/cli.js")],
    env: {
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: KEY,
      OPENAI_MODEL: "scripted",
      QWEN_CODE_NO_RELAUNCH: "true",
    },
    files: {
      ".qwen/settings.json": {
        ...geminiSettings("openai"),
        // These make requests of their own.
        ui: { enableFollowupSuggestions: false },
        memory: {
          enableManagedAutoMemory: false,
          enableManagedAutoDream: false,
          enableAutoSkill: false,
        },
      },
    },
    headless: ["-p"],
    ready: /Type your message/,
    interrupted: /cancelled/i,
    passesInstructions: true,
  }),
} satisfies Record<string, (url: string, project: string) => Host>;

export type HostName = keyof typeof HOSTS;
