//! Who asks, and from where.

use std::path::{Path, PathBuf};

use querent_core::text;
use querent_system::{ids, paths};
use serde::{Deserialize, Serialize};

/// One conversation of one host. Two calls are by the same asker only if all of this is equal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AskerId {
    /// The agent's product, as the inbox shows it.
    pub host: String,
    pub kind: AskerKind,
    /// Only ever compared.
    pub conversation: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum AskerKind {
    /// One run of a command, which can never be known again.
    Script,
    /// Every run of a command with one `QUERENT_ASKER`.
    NamedScript,
    Mcp,
    /// One session of a host that runs a hook for each call.
    Hook,
    /// One session of pi.
    Extension,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Asker {
    pub id: AskerId,
    /// It may be on another machine, so a surface opens only [`crate::Record::local_folder`].
    pub folder: PathBuf,
    /// The root of the folder's repository, or else the folder.
    pub project: String,
    /// What the person knows the folder by, such as `shop/services/api`.
    pub project_name: String,
    pub machine: String,
    pub branch: Option<String>,
}

impl AskerId {
    /// The host of sample questions, whose answers are not decisions.
    pub const DEMO_HOST: &str = "demo";

    pub fn new(host: &str, kind: AskerKind, conversation: String) -> Self {
        Self { host: host.to_owned(), kind, conversation }
    }

    /// An asker that is equal to no other.
    pub fn unique(host: &str, kind: AskerKind) -> Self {
        Self::new(host, kind, ids::random_id(16))
    }

    pub fn is_demo(&self) -> bool {
        self.host == Self::DEMO_HOST
    }

    /// What its questions in a live interview are known by, unless it cannot be known again.
    pub fn author(&self) -> Option<String> {
        let name = format!("{}\0{}", self.host, self.conversation);
        (self.kind != AskerKind::Script).then(|| ids::digest(name.as_bytes())[..16].to_owned())
    }
}

impl Asker {
    /// An asker that works in this folder of this machine.
    pub fn at(id: AskerId, folder: &Path) -> Self {
        Self {
            id,
            folder: folder.to_owned(),
            project: paths::project_of(folder),
            project_name: Self::project_name(folder, paths::repository_of(folder)),
            machine: ids::machine_name(),
            branch: paths::branch_of(folder),
        }
    }

    /// The folder's path from its repository's name on. Outside a repository it is the last three
    /// names below the home folder, since the last alone is often `api` or `src`.
    pub fn project_name(folder: &Path, repository: Option<&Path>) -> String {
        let (base, most) = match repository {
            Some(root) => (root.parent().map(Path::to_owned), usize::MAX),
            None => (std::env::home_dir().filter(|home| home != folder), 3),
        };
        let below = base.and_then(|base| folder.strip_prefix(base).ok()).unwrap_or(folder);
        let names = below.iter().skip(usize::from(below.has_root())).map(|it| it.to_string_lossy());
        let names: Vec<_> = names.collect();
        let name = names[names.len().saturating_sub(most)..].join("/");
        text::one_line(&text::clean(if name.is_empty() { "/" } else { &name }))
    }

    /// Whether this caller, who holds an interview's id, counts as that interview's `asker`. Only
    /// then do the answers that it gets count as delivered: anybody else's look must not keep them
    /// from the asker.
    pub fn collects_for(&self, asker: &Self) -> bool {
        use AskerKind::{Mcp, NamedScript, Script};
        self.id.host == asker.id.host
            && match (self.id.kind, asker.id.kind) {
                // A host that was resumed in a new process has a new conversation.
                (Mcp, Mcp) => self.folder == asker.folder,
                (Script, Script | NamedScript) | (NamedScript, Script) => true,
                _ => self.id == asker.id,
            }
    }
}
