//! A diff's files, hunks and line numbers.
//!
//! diffy reads each file's header. It is not given the hunks, because it refuses those whose counts
//! are wrong, as a model's often are.

use diffy::patch_set::{FileMode, FileOperation, ParseOptions, PatchSet};
use serde::Serialize;

use super::lines::{Landmark, LandmarkKind, SourceLine};
use crate::document::DiffLineKind::{Added, Context, FileHeader, HunkHeader, NoNewline, Removed};
use crate::document::{DiffLineKind, classify_diff};
use crate::text;

const GIT_HEADER: &str = "diff --git ";
/// How `apply_patch` names a file, and what that does to it.
const PATCH_HEADERS: [(&str, Option<&str>); 3] = [
    ("*** Add File: ", Some("new file")),
    ("*** Delete File: ", Some("deleted")),
    ("*** Update File: ", None),
];

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DiffFile {
    /// The first line of its header.
    pub line: usize,
    pub name: String,
    /// Such as `renamed from src/old.rs` and `binary`.
    pub remarks: Vec<String>,
    pub added: usize,
    pub removed: usize,
}

/// Whether text with no telling name is a diff. One inside a fence belongs to Markdown.
pub fn is_diff(source: &str) -> bool {
    let lines = source.lines().skip_while(|line| line.trim().is_empty());
    // A commit's message may have headings and fences of its own.
    let is_commits = lines.clone().next().is_some_and(is_commit);
    if is_commits && source.lines().any(|line| line.starts_with("diff --")) {
        return true;
    }
    let mut unfenced =
        lines.take_while(|line| !line.trim_start().starts_with(['`', '~'])).peekable();
    if unfenced.peek().is_some_and(|it| it.starts_with("@@ ") || *it == "*** Begin Patch") {
        return true;
    }
    // Prose before a diff is a commit's message, but Markdown with headings is a plan.
    while let Some(line) = unfenced.next_if(|line| !line.starts_with("# ")) {
        let names_files =
            line.starts_with("--- ") && unfenced.peek().is_some_and(|it| it.starts_with("+++ "));
        if names_files || line.starts_with(GIT_HEADER) {
            return true;
        }
    }
    false
}

pub fn read(texts: Vec<String>) -> (Vec<SourceLine>, Vec<Landmark>, Vec<DiffFile>) {
    let mut lines = numbered(texts);
    let partners = DiffLineKind::partners(lines.iter().map(|line| line.diff));
    for (line, partner) in lines.iter_mut().zip(partners) {
        line.partner = partner.map(|index| index + 1);
    }
    let files = files(&lines);
    let hunks = (1..).zip(&lines).filter(|(_, it)| it.diff == Some(HunkHeader));
    let hunks = hunks.map(|(line, it)| (line, LandmarkKind::Hunk, it.text.clone()));
    let starts = files.iter().map(|file| (file.line, LandmarkKind::File, file.name.clone()));
    let mut outline: Vec<Landmark> =
        hunks.chain(starts).map(|(line, kind, title)| Landmark { line, kind, title }).collect();
    outline.sort_by_key(|it| it.line);
    (lines, outline, files)
}

fn numbered(texts: Vec<String>) -> Vec<SourceLine> {
    let kinds = classify_diff(&texts);
    // A message's "- item" is no removal.
    let mut is_message = kinds.iter().any(|kind| matches!(kind, FileHeader | HunkHeader));
    let (mut old, mut new) = (None, None);
    let mut lines = Vec::with_capacity(texts.len());
    let is_mail = texts.first().is_some_and(|it| it.starts_with("From ") && is_commit(it));
    let mut rest = texts.into_iter().zip(kinds).peekable();
    while let Some((text, kind)) = rest.next() {
        let is_signature = is_mail && rest.peek().is_some_and(|next| starts_signature(&text, next));
        is_message = !matches!(kind, FileHeader | HunkHeader)
            && (is_message || is_signature || is_commit(&text));
        let mut line = SourceLine { diff: (!is_message).then_some(kind), ..SourceLine::default() };
        let take = |next: &mut Option<usize>| std::mem::replace(next, next.map(|it| it + 1));
        match line.diff {
            None | Some(FileHeader) => (old, new) = (None, None),
            Some(HunkHeader) => (old, new) = (start(&text, 1, '-'), start(&text, 2, '+')),
            Some(Added) => line.new = take(&mut new),
            Some(Removed) => line.old = take(&mut old),
            Some(Context) => (line.old, line.new) = (take(&mut old), take(&mut new)),
            Some(NoNewline) => {}
        }
        lines.push(SourceLine { text, ..line });
    }
    lines
}

/// The first line of a commit in the output of `git log` and `git format-patch`.
fn is_commit(line: &str) -> bool {
    let rest = line.strip_prefix("commit ").or(line.strip_prefix("From "));
    rest.is_some_and(|rest| rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= 40)
}

/// `git format-patch` ends with `-- ` and its version, which removes no line.
fn starts_signature(line: &str, (next, kind): &(String, DiffLineKind)) -> bool {
    line == "-- " && *kind == Context && !next.is_empty() && !next.starts_with(' ')
}

/// The 3 of `-3,4`, where that is the `word` of a hunk's header. A merge's hunk, which starts with
/// `@@@`, has several old versions, so its lines get no numbers.
fn start(header: &str, word: usize, sign: char) -> Option<usize> {
    let header = Some(header).filter(|it| !it.starts_with("@@@"))?;
    let range = header.split_whitespace().nth(word)?.strip_prefix(sign)?;
    Some(range.split(',').next()?.parse::<u32>().ok()?.max(1) as usize)
}

fn files(lines: &[SourceLine]) -> Vec<DiffFile> {
    let mut files: Vec<DiffFile> = Vec::new();
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let mut length = 1;
        match (line.diff, files.last_mut()) {
            (Some(Added), Some(file)) => file.added += 1,
            (Some(Removed), Some(file)) => file.removed += 1,
            (Some(FileHeader), _) => {
                let header = header(&lines[at..]);
                length = header.len();
                let is_binary =
                    lines.get(at + length).is_some_and(|it| it.text == "GIT binary patch");
                files.extend(describe(&header).map(|(name, mut remarks)| {
                    remarks.extend(is_binary.then(|| "binary".to_owned()));
                    let name = text::one_line(&text::clean(&name));
                    DiffFile { line: at + 1, name, remarks, added: 0, removed: 0 }
                }));
            }
            _ => {}
        }
        at += length;
    }
    files
}

/// The header that `lines` start with. A file without hunks has the next one's right behind it.
fn header(lines: &[SourceLine]) -> Vec<&str> {
    let first = lines[0].text.as_str();
    let is_next = |text: &str| {
        ["diff -", "Index: ", "Only in "].iter().any(|start| text.starts_with(start))
            || text.starts_with("*** ") && !text.starts_with("*** Move to: ")
            || text.starts_with("Binary files ") && !first.starts_with("diff -")
    };
    let rest = lines[1..].iter().take_while(|it| it.diff == Some(FileHeader) && !is_next(&it.text));
    [first].into_iter().chain(rest.map(|it| it.text.as_str())).collect()
}

/// The file's name, and what else the header says of it.
fn describe(header: &[&str]) -> Option<(String, Vec<String>)> {
    for (start, remark) in PATCH_HEADERS {
        if let Some(name) = header[0].strip_prefix(start) {
            return Some((name.to_owned(), remark.map(String::from).into_iter().collect()));
        }
    }
    let is_git = header[0].starts_with(GIT_HEADER);
    let options = if is_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
    let written = header.join("\n") + "\n";
    let Some(Ok(patch)) = PatchSet::parse(written.as_str(), options).next() else {
        // The header is shown as it is, so its first line will do for a name.
        return (!header[0].starts_with("*** ")).then(|| (header[0].to_owned(), Vec::new()));
    };
    let is_bare = header[0].strip_prefix(GIT_HEADER).is_some_and(names_one_path_twice);
    let path: fn(&str) -> &str = if is_bare { |name| name } else { without_prefix };
    let (name, remark) = match patch.operation() {
        FileOperation::Create(name) => (path(name), Some("new file".to_owned())),
        FileOperation::Delete(name) => (path(name), Some("deleted".to_owned())),
        FileOperation::Modify { original, modified } if original == modified => (&**modified, None),
        FileOperation::Modify { modified, .. } => (path(modified), None),
        FileOperation::Rename { from, to } => (&**to, Some(format!("renamed from {from}"))),
        FileOperation::Copy { from, to } => (&**to, Some(format!("copied from {from}"))),
    };
    let mode =
        patch.new_mode().filter(|new| patch.old_mode().unwrap_or(&FileMode::Regular) != *new);
    let mode = mode.map(|mode| match mode {
        FileMode::Regular => "now a plain file",
        FileMode::Executable => "executable",
        FileMode::Symlink => "symbolic link",
        FileMode::Gitlink => "submodule",
    });
    let binary = patch.patch().is_binary().then_some("binary");
    let remark = remark.map(|it| text::one_line(&text::clean(&it)));
    Some((
        name.to_owned(),
        remark.into_iter().chain(mode.into_iter().chain(binary).map(String::from)).collect(),
    ))
}

/// As under `--no-prefix`, where a leading `a/` is a folder.
fn names_one_path_twice(names: &str) -> bool {
    names.split_at_checked(names.len() / 2).is_some_and(|(old, new)| Some(old) == new.get(1..))
}

/// git puts `a/` and `b/` before a path, or other letters under `diff.mnemonicPrefix`.
fn without_prefix(path: &str) -> &str {
    let rest = path.strip_prefix(['a', 'b', 'c', 'i', 'o', 'w']);
    rest.and_then(|rest| rest.strip_prefix('/')).unwrap_or(path)
}
