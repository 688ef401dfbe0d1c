//! One row for each host. `install`, `uninstall`, `doctor` and the MCP server all read it.

use std::path::PathBuf;

use anyhow::Result;
use querent_config::Settings;
use querent_config::folders;
use querent_core::Millis;

use crate::setup::parts::{self, home, under_home};
use crate::setup::{InstallState, InstallTarget, Launch, Part, pi};

pub struct Host {
    /// As `querent install` and the inbox spell it.
    pub name: &'static str,
    pub about: &'static str,
    /// Its command, if it has one.
    pub program: Option<&'static str>,
    /// The host's own folder, which is there once it has been used.
    pub folder: fn() -> Result<PathBuf>,
    /// What `querent install` adds to its files.
    pub parts: fn(&InstallTarget<'_>) -> Result<Vec<Part>>,
    /// What those let the agent do without asking.
    pub allows: Option<&'static str>,
    /// What the person does after installing.
    pub next_step: &'static str,
    pub mcp: Option<McpClient>,
}

/// How a host behaves as an MCP client.
pub struct McpClient {
    pub name: ClientName,
    /// Unless its entry says how long the host lets a call take.
    pub waits: Waits,
    pub traits: &'static [Trait],
    /// The variable that names the project, for a host that starts its servers somewhere else.
    pub project_variable: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    /// It shows the person the text of a progress notification.
    ShowsProgress,
    /// It shows the person the forms of elicitation.
    ShowsForms,
    /// Its forms cut each line at the terminal's edge, and each row after some 45 characters.
    CutsForms,
    /// In its forms a digit chooses a row and sends it, so typing ahead could answer.
    SendsOnDigit,
    /// It lets the model send only the fields of a call that are advertised.
    ClosesSchema,
    /// One server works for several terminals, so its environment may be another's.
    SharesServers,
    /// It asks the person before each call of a tool that can write, and `install` cannot prevent
    /// that. So plans are saved by a tool of their own, and asking is read-only.
    PromptsForWrites,
    /// It gives a call up without telling the server, so the model must get the id early.
    DropsCalls,
    /// It keeps a transcript in Claude Code's format.
    HasTranscript,
    /// It gives a prompt's argument only the first word of the line.
    SplitsPromptArguments,
}

/// The name that its client gives in `clientInfo`, in lower case.
pub enum ClientName {
    Exactly(&'static str),
    Containing(&'static str),
}

/// When `ask_human` and `wait_for_answers` return as pending. Keep each well below the time at which
/// the host gives up on a call.
#[derive(Clone, Copy)]
pub struct Waits {
    pub ask: Millis,
    pub wait: Millis,
    pub applies: Applies,
}

#[derive(Clone, Copy)]
pub enum Applies {
    Always,
    /// Only if the call asks for progress, which restarts the host's clock.
    WithProgress,
}

/// Inside the 60 s that most clients allow.
pub const USUAL_WAIT: Millis = 45_000;

const USUAL: Waits = Waits { ask: USUAL_WAIT, wait: USUAL_WAIT, applies: Applies::Always };
const WITH_PROGRESS: Waits =
    Waits { ask: 14_400_000, wait: 14_400_000, applies: Applies::WithProgress };
const RESTART: &str = "Restart the agent. `querent inbox` shows every agent's questions.";
const OWN_TOOLS: Option<&str> =
    Some("Allowed without a prompt: the tools of Querent's own server, and no others.");

pub const HOSTS: &[Host] = &[
    Host {
        name: "pi",
        about: "pi, as an extension",
        program: Some("pi"),
        folder: folders::pi_agent,
        parts: pi::parts,
        allows: None,
        next_step: "Start pi, or run /reload in it.",
        mcp: Some(McpClient {
            name: ClientName::Exactly("pi"),
            waits: WITH_PROGRESS,
            traits: &[],
            project_variable: None,
        }),
    },
    Host {
        name: "omp",
        about: "oh-my-pi, as an extension",
        program: Some("omp"),
        folder: || Ok(pi::omp_agent(&home()?)),
        parts: pi::parts,
        allows: None,
        next_step: "Start omp, or start it again.",
        mcp: None,
    },
    Host {
        name: "claude",
        about: "Claude Code, over MCP",
        program: Some("claude"),
        folder: parts::claude_folder,
        parts: parts::claude,
        allows: OWN_TOOLS,
        next_step: RESTART,
        mcp: Some(McpClient {
            name: ClientName::Exactly("claude-code"),
            // After two minutes it moves the call to the background, and the model carries on.
            waits: Waits { ask: 110_000, wait: 110_000, applies: Applies::Always },
            traits: &[
                Trait::ShowsProgress,
                Trait::ShowsForms,
                Trait::CutsForms,
                Trait::HasTranscript,
                Trait::PromptsForWrites,
                Trait::SplitsPromptArguments,
            ],
            project_variable: Some("CLAUDE_PROJECT_DIR"),
        }),
    },
    Host {
        name: "codex",
        about: "Codex, over MCP",
        program: Some("codex"),
        folder: || under_home("CODEX_HOME", ".codex"),
        parts: parts::codex,
        allows: None,
        next_step: RESTART,
        mcp: Some(McpClient {
            name: ClientName::Containing("codex"),
            waits: Waits { wait: 270_000, ..USUAL },
            traits: &[
                Trait::ShowsForms,
                Trait::SendsOnDigit,
                Trait::SharesServers,
                Trait::DropsCalls,
            ],
            project_variable: None,
        }),
    },
    Host {
        name: "opencode",
        about: "opencode, over MCP",
        program: Some("opencode"),
        folder: || Ok(under_home("XDG_CONFIG_HOME", ".config")?.join("opencode")),
        parts: parts::opencode,
        allows: None,
        next_step: RESTART,
        mcp: Some(McpClient {
            name: ClientName::Containing("opencode"),
            waits: WITH_PROGRESS,
            traits: &[Trait::ClosesSchema],
            project_variable: None,
        }),
    },
    Host {
        name: "gemini",
        about: "Gemini CLI, over MCP",
        program: Some("gemini"),
        folder: || Ok(under_home("GEMINI_CLI_HOME", "")?.join(".gemini")),
        parts: parts::gemini,
        allows: OWN_TOOLS,
        next_step: "Restart Gemini CLI in a trusted folder. `querent inbox` shows every agent's questions.",
        mcp: Some(McpClient {
            name: ClientName::Containing("gemini"),
            waits: Waits { wait: 540_000, ..USUAL },
            traits: &[Trait::ShowsProgress, Trait::DropsCalls],
            project_variable: None,
        }),
    },
    Host {
        name: "copilot",
        about: "GitHub Copilot CLI, over MCP",
        program: Some("copilot"),
        folder: || under_home("COPILOT_HOME", ".copilot"),
        parts: parts::copilot,
        allows: None,
        next_step: RESTART,
        mcp: Some(McpClient {
            name: ClientName::Exactly("copilot-cli"),
            waits: USUAL,
            traits: &[Trait::ShowsProgress, Trait::ShowsForms, Trait::PromptsForWrites],
            project_variable: None,
        }),
    },
    Host {
        name: "qwen",
        about: "Qwen Code, over MCP",
        program: Some("qwen"),
        folder: || under_home("QWEN_HOME", ".qwen"),
        parts: parts::qwen,
        allows: OWN_TOOLS,
        next_step: RESTART,
        mcp: Some(McpClient {
            name: ClientName::Containing("qwen"),
            waits: USUAL,
            traits: &[],
            project_variable: None,
        }),
    },
    Host {
        name: "cursor",
        about: "Cursor, over MCP",
        program: Some("cursor"),
        folder: || Ok(home()?.join(".cursor")),
        parts: parts::cursor,
        allows: None,
        next_step: RESTART,
        mcp: Some(McpClient {
            name: ClientName::Containing("cursor"),
            waits: USUAL,
            traits: &[],
            project_variable: Some("WORKSPACE_FOLDER_PATHS"),
        }),
    },
    Host {
        name: "skill",
        about: "Any agent with a shell, as an Agent Skill",
        program: None,
        folder: || Ok(home()?.join(".agents").join("skills")),
        parts: parts::skill,
        allows: None,
        next_step: RESTART,
        mcp: None,
    },
];

impl Host {
    pub fn parts(&self, launch: &Launch, settings: &Settings) -> Result<Vec<Part>> {
        (self.parts)(&InstallTarget { folder: (self.folder)()?, launch, settings })
    }

    pub fn state(&self, launch: &Launch, settings: &Settings) -> Result<InstallState> {
        InstallState::of(&self.parts(launch, settings)?, &(self.folder)()?, self.program)
    }
}

pub fn named(name: &str) -> Option<&'static Host> {
    HOSTS.iter().find(|host| host.name == name)
}

/// The host whose MCP client has this lower-case name.
pub fn of_mcp_client(name: &str) -> Option<(&'static Host, &'static McpClient)> {
    let mut clients = HOSTS.iter().filter_map(|host| Some((host, host.mcp.as_ref()?)));
    clients.find(|(_, client)| match client.name {
        ClientName::Exactly(known) => name == known,
        ClientName::Containing(part) => name.contains(part),
    })
}
