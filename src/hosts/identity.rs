//! Telling one asker from another.

use querent_store::{Asker, digest, random_id};

/// Starts the conversation of every asker that comes over MCP.
pub const OVER_MCP: &str = "mcp-";
const UNNAMED: &str = "unnamed:";

/// A shell has no conversations, so each run is its own asker unless it is given a name.
pub fn shell_conversation() -> String {
    let named = std::env::var("QUERENT_ASKER").ok().filter(|name| !name.is_empty());
    named.map_or_else(|| format!("{UNNAMED}{}", random_id(16)), |name| format!("named:{name}"))
}

/// Whether `caller`, who holds an interview's id, counts as its asker. Only then are the answers
/// that it gets marked as read: anybody else's look must not keep them from the asker.
pub fn stands_for(caller: &Asker, asker: &Asker) -> bool {
    caller.host == asker.host
        && match (is_over_mcp(caller), is_over_mcp(asker)) {
            // A host that was resumed in a new process has a new conversation.
            (true, true) => caller.folder == asker.folder,
            (false, false) => {
                caller.conversation == asker.conversation || is_unnamed(caller) || is_unnamed(asker)
            }
            _ => false,
        }
}

/// What its questions in a live interview are known by, unless it cannot be known again.
pub fn author(asker: &Asker) -> Option<String> {
    let name = format!("{}\0{}", asker.host, asker.conversation);
    (!is_unnamed(asker)).then(|| digest(name.as_bytes())[..16].to_owned())
}

pub fn is_over_mcp(asker: &Asker) -> bool {
    asker.conversation.starts_with(OVER_MCP)
}

fn is_unnamed(asker: &Asker) -> bool {
    asker.conversation.starts_with(UNNAMED)
}
