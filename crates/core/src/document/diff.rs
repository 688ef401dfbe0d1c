//! What each line of a unified diff is.
//!
//! The hard case is a line that starts with `--- ` or `+++ `. It either names a file, or removes or
//! adds a line that itself starts with two signs, such as the SQL comment `-- keep audit rows`.
//! `patch` tells them apart by the counts in the hunk's header, but models miscount and leave
//! headers out. So counts are believed only when they fit the hunk exactly, and otherwise the text
//! after the signs must look like a file's name.

use std::collections::VecDeque;

use super::tree::DiffLineKind::{self, Added, Context, FileHeader, HunkHeader, NoNewline, Removed};

/// How a file's header starts in the output of `diff`, git and Subversion, and in `apply_patch`.
const HEADER_STARTS: &[&str] = &[
    "diff -",
    "Index: ",
    "Binary files ",
    "Only in ",
    "*** Begin Patch",
    "*** End Patch",
    "*** Add File: ",
    "*** Update File: ",
    "*** Delete File: ",
];

/// These belong to a header only directly after another of its lines.
const HEADER_CONTINUATIONS: &[&str] = &[
    "index ",
    "old mode ",
    "new mode ",
    "new file mode ",
    "deleted file mode ",
    "similarity index ",
    "dissimilarity index ",
    "rename from ",
    "rename to ",
    "copy from ",
    "copy to ",
    "====",
    "*** Move to: ",
];

/// Where a line stands, going by the lines before it.
#[derive(Clone, Copy, PartialEq)]
enum DiffPosition {
    Start,
    AfterFileHeader,
    /// In a hunk whose header counts its lines exactly.
    CountedHunk,
    /// In a hunk with wrong counts, no counts or no header.
    UncountedHunk,
}

/// One kind for each line.
pub fn classify(lines: &[String]) -> Vec<DiffLineKind> {
    let mut kinds = Vec::with_capacity(lines.len());
    let mut counted_until = 0;
    while kinds.len() < lines.len() {
        let index = kinds.len();
        let rest = &lines[index..];
        let place = match kinds.last() {
            None => DiffPosition::Start,
            Some(FileHeader) => DiffPosition::AfterFileHeader,
            Some(_) if index < counted_until => DiffPosition::CountedHunk,
            Some(_) => DiffPosition::UncountedHunk,
        };
        if names_both_files(rest, place) {
            kinds.extend([FileHeader, FileHeader]);
        } else if is_hunk_header(&rest[0]) {
            counted_until = index + counted_length(rest).unwrap_or(0);
            kinds.push(HunkHeader);
        } else if is_other_file_header(rest, place) {
            kinds.push(FileHeader);
        } else {
            kinds.push(by_sign(&rest[0]));
        }
    }
    kinds
}

impl DiffLineKind {
    /// For each line, the index of the one that it replaces or that replaces it. A run of removed
    /// lines is paired in order with the added ones that follow it.
    pub fn partners(kinds: impl Iterator<Item = Option<Self>>) -> Vec<Option<usize>> {
        let (mut partners, mut removed, mut previous) = (Vec::new(), VecDeque::new(), None);
        for (index, kind) in kinds.enumerate() {
            partners.push(None);
            match kind {
                Some(Removed) if previous == Some(Added) => removed = VecDeque::from([index]),
                Some(Removed) => removed.push_back(index),
                Some(Added) if let Some(old) = removed.pop_front() => {
                    (partners[old], partners[index]) = (Some(index), Some(old));
                }
                Some(Added | NoNewline) => {}
                _ => removed.clear(),
            }
            previous = kind;
        }
        partners
    }
}

/// A line with no sign is context: models often leave out its leading space.
fn by_sign(line: &str) -> DiffLineKind {
    match line.chars().next() {
        Some('+') => Added,
        Some('-') => Removed,
        _ if line.starts_with("\\ ") => NoNewline,
        _ => Context,
    }
}

fn is_hunk_header(line: &str) -> bool {
    line.starts_with("@@")
}

/// Whether `lines` start with a `---` line and a `+++` line that name the old and the new file.
fn names_both_files(lines: &[String], place: DiffPosition) -> bool {
    let [old, new, after @ ..] = lines else { return false };
    let (Some(old), Some(new)) = (old.strip_prefix("--- "), new.strip_prefix("+++ ")) else {
        return false;
    };
    let hunk_follows = after.first().is_some_and(|line| is_hunk_header(line));
    let are_paths = old == new || (looks_like_path(old) && looks_like_path(new));
    match place {
        DiffPosition::Start | DiffPosition::AfterFileHeader => true,
        // Counts that are each one too high fit exactly, by taking in the next file's header.
        DiffPosition::CountedHunk => are_paths && hunk_follows,
        DiffPosition::UncountedHunk => are_paths || (hunk_follows && is_word(old) && is_word(new)),
    }
}

/// Whether `lines` start with any other line of a file's header, such as a `+++` without its `---`.
fn is_other_file_header(lines: &[String], place: DiffPosition) -> bool {
    let line = &lines[0];
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let Some(name) = line.strip_prefix("--- ").or(line.strip_prefix("+++ ")) else {
        return starts_with_any(HEADER_STARTS)
            || (place == DiffPosition::AfterFileHeader && starts_with_any(HEADER_CONTINUATIONS));
    };
    let hunk_follows = lines.get(1).is_some_and(|line| is_hunk_header(line));
    match place {
        DiffPosition::CountedHunk => false,
        DiffPosition::Start | DiffPosition::AfterFileHeader if hunk_follows => {
            looks_like_path(name)
        }
        _ => is_git_path(name) && is_word(name),
    }
}

fn looks_like_path(name: &str) -> bool {
    // `diff -u` writes a tab and the file's time after the name.
    let has_time =
        name.split_once('\t').is_some_and(|(_, time)| time.starts_with(char::is_numeric));
    is_git_path(name) || has_time || (is_word(name) && name.trim_matches('.').contains(['/', '.']))
}

fn is_git_path(name: &str) -> bool {
    ["a/", "b/", "/dev/null"].iter().any(|start| name.trim_start_matches('"').starts_with(start))
}

fn is_word(name: &str) -> bool {
    name.split_whitespace().count() == 1
}

/// The number of lines in the hunk that `lines` start with, header included, if its counts are
/// exact. This never reads past the next hunk's header, so a whole diff is read at most twice.
fn counted_length(lines: &[String]) -> Option<usize> {
    let (mut old, mut new) = counts(&lines[0])?;
    let mut length = 1;
    while old > 0 || new > 0 {
        let line = lines.get(length).filter(|line| !is_hunk_header(line))?;
        let kind = by_sign(line);
        old = old.checked_sub(usize::from(matches!(kind, Removed | Context)))?;
        new = new.checked_sub(usize::from(matches!(kind, Added | Context)))?;
        length += 1;
    }
    let goes_on = lines
        .get(length)
        .is_some_and(|next| next.starts_with([' ', '+', '-']) && !next.starts_with("--- "));
    (!goes_on).then_some(length)
}

/// The numbers of old and new lines in `@@ -3,4 +3,5 @@`. A count that is left out is 1.
fn counts(header: &str) -> Option<(usize, usize)> {
    let mut ranges = header.split_whitespace().skip(1);
    let mut count = |sign: char| match ranges.next()?.strip_prefix(sign)?.split_once(',') {
        Some((_, count)) => count.parse().ok(),
        None => Some(1),
    };
    Some((count('-')?, count('+')?))
}
