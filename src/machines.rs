//! This machine's store together with the remotes.

use anyhow::Result;
use querent_answering::InterviewId;
use querent_config::folders;
use querent_link::{LinkPaths, Links};

pub fn link_paths() -> Result<LinkPaths> {
    Ok(LinkPaths { config: folders::config()?, data: folders::data()?, binary: folders::binary()? })
}

/// No link starts before it is needed, and all end when this is dropped.
pub fn links() -> Result<Links> {
    Ok(Links::new(link_paths()?))
}

/// For a command that works only where the interview is stored.
pub fn local_id(text: &str) -> Result<InterviewId, String> {
    let id = InterviewId::from(text);
    match id.machine() {
        Some(name) => Err(format!("run this on {name}, with the id {}", id.unqualified())),
        None => Ok(id),
    }
}
