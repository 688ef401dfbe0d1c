//! A document that comes again: what has changed, and where the earlier comments now stand.

use serde::{Deserialize, Serialize};
use similar::{DiffOp, DiffTag};

use super::{Comment, CommentPlace, Document, SourceLine};
use crate::document::{DiffLineKind, LineRange};
use crate::{diff_steps, text};

/// How a document differs from the one that the person last reviewed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Round {
    /// 2 for the first document that has one before it.
    pub number: u32,
    /// The earlier comment on the whole.
    pub text: Option<String>,
    pub changes: Vec<Change>,
    pub comments: Vec<EarlierComment>,
}

/// The lines that were `removed` stood before `line`, and `added` lines from there on are new.
/// For a removal at the end, `line` is one past the last.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Change {
    pub line: usize,
    pub added: usize,
    pub removed: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct EarlierComment {
    /// Where its text is now, or else what took its place.
    pub lines: LineRange,
    pub quote: String,
    pub text: String,
    pub is_gone: bool,
    /// The file of a diff that it was on, if it now stands in another.
    pub other_file: Option<String>,
}

impl Round {
    /// For example `Round 2: 3 changes, 2 earlier comments`.
    pub fn in_words(&self) -> String {
        let changes = match self.changes.len() {
            0 => "nothing has changed".to_owned(),
            count => text::count(count, "change"),
        };
        let comments = match self.comments.len() + usize::from(self.text.is_some()) {
            0 => String::new(),
            count => format!(", {}", text::count(count, "earlier comment")),
        };
        format!("Round {}: {changes}{comments}", self.number)
    }

    pub fn has_changed(&self, lines: LineRange) -> bool {
        let before = &self.changes[..self.changes.partition_point(|it| it.line <= lines.last)];
        before.iter().rfind(|it| it.added > 0).is_some_and(|it| it.line + it.added > lines.first)
    }

    /// `None` if `new` is another document. If it `is_expected`, it need not be like the `old`.
    pub(crate) fn between(
        (old, new): (&Document, &Document),
        comments: &[Comment],
        is_expected: bool,
    ) -> Option<Self> {
        if old.name.as_ref().zip(new.name.as_ref()).is_some_and(|(old, new)| old != new) {
            return None;
        }
        let [old_keys, new_keys] = [old, new].map(|it| Vec::from_iter(it.lines.iter().map(key)));
        let steps = diff_steps::between_lines(&old_keys, &new_keys);
        let mut moved_to = vec![None; old_keys.len()];
        for step in steps.iter().filter(|step| step.tag() == DiffTag::Equal) {
            for (old, new) in step.old_range().zip(step.new_range()) {
                moved_to[old] = Some(new + 1).filter(|_| !old_keys[old].is_empty());
            }
        }
        let written = |keys: &[&str]| keys.iter().filter(|key| !key.is_empty()).count();
        let kept = moved_to.iter().flatten().count();
        let is_similar = kept > 0 && 2 * kept >= written(&old_keys).min(written(&new_keys));
        if !is_similar && !is_expected {
            return None;
        }
        let changes = steps.iter().filter(|step| step.tag() != DiffTag::Equal).map(|step| Change {
            line: step.new_range().start + 1,
            added: step.new_range().len(),
            removed: old.lines[step.old_range()].iter().map(|it| it.text.clone()).collect(),
        });
        let carry = |comment: &Comment| carried(comment, (old, new), &moved_to, &steps);
        let mut comments: Vec<EarlierComment> = comments.iter().map(carry).collect();
        comments.sort_by_key(|it| it.lines);
        Some(Self { number: 2, text: None, changes: changes.collect(), comments })
    }
}

/// What a line is compared by. A diff's hashes and hunk positions change whenever anything does.
fn key(line: &SourceLine) -> &str {
    match line.diff {
        Some(DiffLineKind::HunkHeader) => "@@",
        Some(DiffLineKind::FileHeader) if line.text.starts_with("index ") => "index",
        _ => line.text.trim_end(),
    }
}

fn carried(
    Comment { lines, text }: &Comment,
    (old, new): (&Document, &Document),
    moved_to: &[Option<usize>],
    steps: &[DiffOp],
) -> EarlierComment {
    let mut kept = moved_to.get(lines.first - 1..lines.last).unwrap_or_default().iter().flatten();
    let in_place = kept
        .next()
        .map(|first| LineRange { first: *first, last: *kept.next_back().unwrap_or(first) });
    let found = in_place.or_else(|| only_place_of(old.lines_in(*lines), new));
    let replacement = || {
        let step = steps.iter().find(|step| step.old_range().contains(&(lines.first - 1)));
        let line = step.map_or(1, |step| {
            let (offset, now) = (lines.first - step.old_range().start, step.new_range());
            (now.start + offset).min(now.end)
        });
        LineRange::single(line.clamp(1, new.lines.len()))
    };
    let (CommentPlace { quote, file, .. }, lines) =
        (old.place(*lines), found.unwrap_or_else(replacement));
    EarlierComment {
        lines,
        other_file: file.filter(|file| new.place(lines).file.is_some_and(|now| now != *file)),
        is_gone: found.is_none() && !quote.trim().is_empty(),
        quote,
        text: text.clone(),
    }
}

/// For text that was moved, which a diff takes for removed, or whose sign in a diff has changed.
fn only_place_of(wanted: &[SourceLine], document: &Document) -> Option<LineRange> {
    let windows = document.lines.windows(wanted.len().max(1)).enumerate();
    let only_by = |key: fn(&SourceLine) -> &str| {
        let is_same = |lines: &[SourceLine]| lines.iter().map(key).eq(wanted.iter().map(key));
        let mut found = windows.clone().filter(|(_, lines)| is_same(lines));
        found.next().filter(|_| found.next().is_none())
    };
    let (start, _) = only_by(key).or_else(|| only_by(|line| line.without_sign().trim_end()))?;
    Some(LineRange { first: start + 1, last: start + wanted.len() })
}
