//! What Claude Code's transcript says about the call that is being made.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use querent_core::Origin;
use querent_system::OrLog;
use serde_json::Value;

use crate::setup::parts::claude_folder;

/// Transcripts grow to hundreds of megabytes. Claude Code repeats the title near the end.
const TAIL_BYTES: u64 = 1 << 20;
/// Claude Code writes the transcript on a timer, so the call may not be in it yet.
const RETRY_PAUSES: [Duration; 30] = [Duration::from_millis(50); 30];

/// What the model said before its latest call, and the conversation's name.
pub fn read_origin(path: &Path) -> Origin {
    let mut pauses = RETRY_PAUSES.into_iter();
    loop {
        let tail = read_tail(path).or_log("read Claude Code's transcript").unwrap_or_default();
        let (origin, has_call) = parse(&tail);
        match pauses.next().filter(|_| !has_call) {
            Some(pause) => std::thread::sleep(pause),
            None => return origin,
        }
    }
}

/// The transcript of the Claude Code that started this process. The session id in the environment
/// is of no use, since an MCP server outlives `/clear`.
pub fn of_parent() -> Option<PathBuf> {
    let folder = claude_folder().ok()?;
    let session = fs::read(folder.join("sessions").join(format!("{}.json", parent_id()?))).ok()?;
    let session: Value = serde_json::from_slice(&session).ok()?;
    let name = format!("{}.jsonl", session["sessionId"].as_str()?);
    let projects = fs::read_dir(folder.join("projects")).ok()?.flatten();
    projects.map(|project| project.path().join(&name)).find(|path| path.is_file())
}

fn parent_id() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(not(unix))]
    None
}

/// Also says whether there is a call since the last prompt or tool result.
fn parse(transcript: &[u8]) -> (Origin, bool) {
    let (mut said, mut has_call, mut own_title, mut title) = (Vec::new(), false, None, None);
    let lines = transcript.split(|byte| *byte == b'\n');
    for line in lines.filter_map(|line| serde_json::from_slice::<Value>(line).ok()) {
        let text = |value: &Value| value.as_str().map(String::from);
        match line["type"].as_str() {
            Some("user") => (said, has_call) = (Vec::new(), false),
            Some("assistant") => {
                for block in line["message"]["content"].as_array().into_iter().flatten() {
                    said.extend(text(&block["text"]));
                    has_call |= block["type"] == "tool_use";
                }
            }
            Some("custom-title") => own_title = text(&line["customTitle"]),
            Some("ai-title") => title = text(&line["aiTitle"]),
            _ => {}
        }
    }
    let (said, conversation_name) = (Some(said.join("\n\n")), own_title.or(title));
    (Origin { said, conversation_name, pane: None }, has_call)
}

fn read_tail(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut tail)?;
    Ok(tail)
}
