//! The agents that Querent lives inside.

pub mod claude;
pub mod mcp;
pub mod pi;

use std::fs;
use std::path::Path;

use querent_store::Asker;

/// One conversation of a host, with what tells the person where it is asking from.
pub fn asker(host: &str, conversation: String, folder: &Path) -> Asker {
    Asker {
        host: host.to_owned(),
        conversation,
        folder: folder.to_string_lossy().into_owned(),
        machine: gethostname::gethostname().to_string_lossy().into_owned(),
        branch: branch(folder),
    }
}

/// Read from the repository's files: running git would cost time, and obey a stranger's config.
fn branch(folder: &Path) -> Option<String> {
    let root = folder.ancestors().find(|it| it.join(".git").exists())?;
    let read = |path: &Path| path.is_file().then(|| fs::read_to_string(path).ok()).flatten();
    // In a worktree or a submodule, `.git` is a file that names the real folder.
    let link = read(&root.join(".git"));
    let git = link.as_deref().and_then(|it| it.strip_prefix("gitdir:")).map_or(".git", str::trim);
    let head = read(&root.join(git).join("HEAD"))?;
    Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
}
