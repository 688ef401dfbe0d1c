//! The agents that Querent lives inside.

pub mod claude;
pub mod identity;
pub mod mcp;
pub mod pi;

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_core::{AnswerReport, image};
use querent_store::{Asker, paths};
use serde::Serialize;

/// An attachment, which the model gets to see and not only to read the path of.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Image {
    /// In Base64.
    pub data: String,
    pub mime_type: String,
}

/// An image that cannot be read any more is still named by its path in the text.
pub fn images(answers: &[AnswerReport]) -> Vec<Image> {
    let load = |path: &String| {
        let bytes = querent_store::read_image(path.as_ref()).ok()?;
        let mime_type = image::check(&bytes).ok()?.media_type.to_owned();
        Some(Image { data: BASE64_STANDARD.encode(bytes), mime_type })
    };
    answers.iter().flat_map(|answer| &answer.content.attachments).filter_map(load).collect()
}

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
    let root = PathBuf::from(paths::project_of(folder));
    let read = |path: &Path| String::from_utf8(paths::read_up_to(path, 4096).ok()?).ok();
    // In a worktree or a submodule, `.git` is a file that names the real folder.
    let link = read(&root.join(".git"));
    let git = link.as_deref().and_then(|it| it.strip_prefix("gitdir:")).map_or(".git", str::trim);
    let head = read(&root.join(git).join("HEAD"))?;
    Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
}
