//! The reader's page: what is being read, where in it the cursor is, and the document.

use querent_config::keys::{Action, ReaderAction, Target};
use querent_core::review::Format;
use querent_core::{Entry, Interview, text};

use super::page_body::{PageBody, field};
use super::question::headline;
use crate::Panel;
use crate::content::{Layout, LayoutMode, Position};
use crate::line::{Line, Tone};
use crate::panel::{FieldPurpose, Layer, PageRow, Passage, ReaderKey, Subject, annotations};
use crate::reader::Reader;

/// With fewer rows, the question scrolls away with the start of the document.
const FEWEST_ROWS_WITH_TITLE: usize = 12;

pub fn write(
    panel: &mut Panel,
    key: ReaderKey,
    interview: &Interview,
    rows: usize,
    body: &mut PageBody,
) {
    let Some((position, entry)) = panel.position().zip(panel.entry(interview)) else { return };
    let (cells, browser_key) = (body.cells, panel.label(Action::Browser));
    let is_scrolled = panel.reader(key, interview).is_scrolled();
    if key.subject == Subject::Document
        && (rows >= FEWEST_ROWS_WITH_TITLE || rows > 2 && !is_scrolled)
    {
        let mut lines = headline(entry).wrap(cells);
        if lines.len() > 1 {
            lines = vec![lines.swap_remove(0).and(" …", Tone::Muted).shorten(cells)];
        } else {
            body.passages.push((Passage::question(position, entry), 0..1));
        }
        body.extend(lines);
    }
    let has_status = rows > 1;
    let height = rows.saturating_sub(body.lines.len() + usize::from(has_status));
    let Panel { readers, documents, layer, .. } = panel;
    let Some(reader) = readers.get_mut(&key) else { return };
    let mode =
        if key.subject == Subject::Document { LayoutMode::Reviewed } else { LayoutMode::Expanded };
    reader.lay_out(cells, height, |source, cells| {
        documents.get(
            source,
            Layout { cells, mode, positions: Position::ALL, expand_key: None, browser_key },
        )
    });
    let mut annotations = annotations(key, entry);
    if let Layer::Typing(FieldPurpose::Comment(lines), editor) = layer {
        let placeholder = format!("Comment on {}", reader.document.place(*lines).lines_in_words());
        annotations.typing =
            Some((*lines, field(Line::default(), "", Some(editor), &placeholder, reader.cells())));
    }
    let shown = reader.draw(cells, &annotations);
    body.lines.extend(has_status.then(|| status(reader, key, entry, cells)));
    for (row, line) in shown {
        body.row(PageRow::LayerItem(line), vec![row], false);
    }
}

/// The search field, or else the file and the heading that the cursor is under.
fn status(
    reader: &mut Reader,
    key: ReaderKey,
    Entry { question, response }: &Entry,
    cells: usize,
) -> Line {
    if let Some(editor) = &mut reader.search_field {
        let rows = field(Line::new("Search: ", Tone::Accent), "", Some(editor), "", cells);
        return rows.into_iter().rfind(|row| row.caret().is_some()).unwrap_or_default();
    }
    let (document, line) = (&reader.document, reader.cursor());
    let count = response.draft.comments.len() + usize::from(!response.draft.text.trim().is_empty());
    let is_review = key.subject == Subject::Document;
    let round = question.review.round.as_ref().filter(|_| is_review);
    let file = document.file_of(line);
    let files = document.files.len();
    let file_number = document.files.partition_point(|file| file.line <= line);
    // From the last to be left out.
    let mut facts = Vec::from_iter(
        [
            reader.search_status().or(Some(format!("{line}/{}", document.lines.len()))),
            (is_review && count > 0).then(|| text::count(count, "comment")),
            round.map(|round| format!("round {}", round.number)),
            (files > 1 && file_number > 0).then(|| format!("file {file_number} of {files}")),
            file.map(|file| format!("+{} -{}", file.added, file.removed)),
        ]
        .into_iter()
        .flatten(),
    );
    let heading = document.landmark_over(line).map(|it| it.title.as_str());
    let name = match key.subject {
        Subject::Document => document.name.clone().filter(|_| file.is_none()),
        Subject::Context => Some(question.name()),
        Subject::Preview(at) => Some(text::one_line(&question.choices()[at].label)),
    };
    let name = name.as_deref();
    let mut place = Line::new(heading.or(name).unwrap_or_default(), Tone::Accent);
    let remarks = file.iter().flat_map(|file| &file.remarks).map(|it| format!(", {it}"));
    let with_name = heading.and(name).map(|name| Line::new(format!("{name} › "), Tone::Muted));
    let whole = with_name
        .unwrap_or_default()
        .join(place.clone())
        .and(String::from_iter(remarks), Tone::Muted);
    let right = |facts: &[String]| {
        Line::new(Vec::from_iter(facts.iter().rev().map(String::as_str)).join(" · "), Tone::Muted)
    };
    while facts.len() > 1 && place.width().min(cells * 2 / 3) + right(&facts).width() + 2 > cells {
        facts.pop();
    }
    let room = cells.saturating_sub(right(&facts).width() + 2);
    if whole.width() <= room {
        place = whole;
    } else if file.is_some() && place.width() > room {
        // A path's end says most.
        let cut = place.width() - room + 1;
        place = Line::new("…", Tone::Accent).join(place.skip(cut));
    }
    place.fit(room).and("  ", Tone::Text).join(right(&facts))
}

/// The keys that matter most, as names and meanings, if the reader has the keyboard.
pub fn hints(panel: &Panel, interview: &Interview) -> Option<Vec<(Option<String>, &'static str)>> {
    let key = panel.reader_key(interview).filter(|_| !matches!(panel.layer, Layer::Typing(..)))?;
    let (reader, entry) = panel.readers.get(&key).zip(panel.entry(interview))?;
    let own = |action| panel.keys.reader_chords(action).next().map(|it| it.label());
    let jump = |target, is_useful: bool| own(ReaderAction::Go(target, 1)).filter(|_| is_useful);
    let (document, annotations) = (&reader.document, annotations(key, entry));
    if reader.search_field.is_some() {
        return Some(vec![
            (panel.label(Action::Commit), "go to the match"),
            (panel.label(Action::Back), "close"),
        ]);
    }
    let next_match = (jump(Target::Match, reader.search_status().is_some()), "next match");
    let sideways = (reader.can_pan().then(|| "← →".to_owned()), "scroll");
    let search = (own(ReaderAction::Search), "search");
    let section = if document.format == Format::Diff { "hunk" } else { "heading" };
    let section = (jump(Target::Section, document.outline.len() > 1), section);
    if key.subject != Subject::Document {
        let next = panel.next_expanded(interview).and(panel.label(Action::Preview));
        let close = (panel.label(Action::Back), "close");
        return Some(vec![sideways, (next, "context"), next_match, search, section, close]);
    }
    // A letter that is a command, such as `j`, would be missing from the comment.
    let comment_key = match panel.keys.has_letters() {
        true => panel.label(Action::Commit),
        false => Some("type".into()),
    };
    if reader.is_selecting() {
        return Some(vec![
            (comment_key, "to comment on these lines"),
            (panel.label(Action::Back), "drop"),
        ]);
    }
    let has_comment = entry.response.draft.comment(reader.comment_range(&annotations)).is_some();
    let has_comments = !annotations.comments.is_empty()
        || annotations.round.is_some_and(|it| !it.comments.is_empty());
    let is_markdown = document.format == Format::Markdown;
    Some(vec![
        (own(ReaderAction::Verdict), "verdict"),
        match has_comment {
            true => (panel.label(Action::Commit), "edit"),
            false => (comment_key, "to comment"),
        },
        (own(ReaderAction::DeleteComment).filter(|_| has_comment), "remove"),
        next_match,
        sideways,
        (
            jump(Target::Change, annotations.round.is_some_and(|it| !it.changes.is_empty())),
            "change",
        ),
        search,
        section,
        (jump(Target::File, document.files.len() > 1), "file"),
        (jump(Target::Comment, has_comments), "comment"),
        (own(ReaderAction::Select), "range"),
        (
            panel.label(Action::Preview).filter(|_| is_markdown),
            if reader.shows_source { "rendered" } else { "source" },
        ),
        (panel.label(Action::Help), "keys"),
    ])
}
