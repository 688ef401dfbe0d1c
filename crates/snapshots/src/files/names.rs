//! What snapshots and recovery files are called. The patterns are pi-interview's.

use std::path::Path;

use jiff::civil::DateTime;
use querent_answering::Record;
use querent_core::State;

/// Three parts of this size, with the rest of a name, fit every file system.
const PART_BYTES: usize = 50;
const RECOVERY_TIME: &str = "%Y-%m-%d_%H%M%S";

/// `{title}-{project}-{branch}-{timestamp}[-submitted]`
pub fn snapshot(record: &Record, time: DateTime) -> String {
    let title = record.interview.meta.title.as_deref().unwrap_or_default().to_lowercase();
    let (title, [project, branch]) = (safe(&title, "interview"), place(record));
    let ending = if let State::Submitted(_) = record.interview.state { "-submitted" } else { "" };
    format!("{title}-{project}-{branch}-{}{ending}", time.strftime("%Y-%m-%d-%H%M%S"))
}

/// `{date}_{time}_{project}_{branch}_{id}.json`
pub fn recovery(record: &Record, time: DateTime) -> String {
    let [project, branch] = place(record);
    format!("{}_{project}_{branch}_{}.json", time.strftime(RECOVERY_TIME), record.id)
}

/// When a recovery file was first written, or `None` if this is not the name of one.
pub fn time_of_recovery(file: &Path) -> Option<DateTime> {
    let name = file.file_name()?.to_str()?.strip_suffix(".json")?;
    let (time, rest) = name.split_at_checked("2026-01-02_093000".len())?;
    let (place, id) = rest.strip_prefix('_')?.rsplit_once('_')?;
    let is_id = (6..=8).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric());
    DateTime::strptime(RECOVERY_TIME, time).ok().filter(|_| is_id && place.contains('_'))
}

/// `text` as part of a file name that means nothing to a shell, or `fallback` if nothing is left.
pub fn safe(text: &str, fallback: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"._".contains(c));
    let words = words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-");
    let part = joined[..joined.floor_char_boundary(PART_BYTES)].trim_end_matches(['-', '.']);
    if part.is_empty() { fallback } else { part }.to_owned()
}

fn place(Record { asker, .. }: &Record) -> [String; 2] {
    [
        safe(&asker.project_name, "unknown"),
        safe(asker.branch.as_deref().unwrap_or_default(), "nogit"),
    ]
}
