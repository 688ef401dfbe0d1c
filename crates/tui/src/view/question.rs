//! The page of one question.

use querent_core::{Content, Entry, Interview, Kind, Question, RuleError, Verdict, Weight, text};

use super::bar::{Bar, TAB_CELLS};
use super::sheet::{Sheet, field, pointer, waiting_field};
use super::{options, review};
use crate::content::Position;
use crate::editor::Editor;
use crate::line::{Line, Tone, width};
use crate::panel::{Layer, Purpose, Row};
use crate::{Panel, course};

/// The interview's own title and context open its first page.
pub fn introduce(panel: &mut Panel, interview: &Interview, bar: &Bar, sheet: &mut Sheet) {
    if panel.position() != Some(0) {
        return;
    }
    if let Some(title) = interview.meta.title.as_ref().filter(|_| !bar.shows_title) {
        sheet.paragraph(Line::new(title, Tone::Muted));
    }
    let context = interview.meta.context.as_ref();
    if let Some(context) = panel.context_document(context, sheet.cells, Position::ALL) {
        sheet.document(context);
        sheet.gap();
    }
}

pub fn write(
    panel: &mut Panel,
    interview: &Interview,
    entry: &Entry,
    rows: usize,
    sheet: &mut Sheet,
) {
    let Entry { question, response } = entry;
    // A tab shortens a long header, so it is given in full here.
    if let Some(header) = question.header.as_ref().filter(|header| width(header) > TAB_CELLS) {
        sheet.paragraph(Line::new(header, Tone::Muted));
    }
    sheet.headline(headline(entry));
    if let Some(caveat) = panel.position().and_then(|at| course::caveat(interview, at)) {
        sheet.paragraph(Line::new(caveat, Tone::Warning));
    }
    if let Some(original) = response.original.as_ref().filter(|it| it.text != question.text) {
        sheet.paragraph(Line::new(format!("The agent asked: {}", original.text), Tone::Muted));
    }
    let above: &[Position] = if options::has_free_side(question, sheet.cells) {
        &[Position::Above]
    } else {
        &[Position::Above, Position::Side]
    };
    if let Some(context) = panel.context_document(question.context.as_ref(), sheet.cells, above) {
        sheet.document(context);
    }
    if let Some(before) =
        interview.previous_answer(question).filter(|it| !it.fits_beside_options(question))
    {
        let answer = review::spoken(&before.content);
        sheet.paragraph(Line::new(format!("Answered {}: {answer}", before.date), Tone::Muted));
    }
    let is_struck_out = panel.is_struck_out(interview);
    if entry.takes_answer()
        && !is_struck_out
        && panel.view.size.is_some_and(|size| size.height > 10)
    {
        sheet.gap();
    }
    match question.kind {
        _ if is_struck_out => {
            let entered = Content::of_draft(question, &response.draft);
            let entered = (!response.draft.is_empty()).then(|| review::spoken(&entered));
            sheet.labelled("You had", &entered.unwrap_or_default(), None);
        }
        Kind::Single | Kind::Multi | Kind::Confirm => {
            options::write(panel, interview, entry, rows, sheet)
        }
        Kind::Number | Kind::Text | Kind::Image => write_field(panel, entry, sheet),
        Kind::Info => {}
    }
    if let Some(below) =
        panel.context_document(question.context.as_ref(), sheet.cells, &[Position::Below])
    {
        sheet.gap();
        sheet.document(below);
    }
    sheet.labelled("Note", &response.note, panel.editor_for(&Purpose::Note));
    if let Some(editor) = panel.editor_for(&Purpose::WholeNote) {
        sheet.labelled("Note on the whole", "", Some(editor));
    }
    if let Layer::Typing(Purpose::Phrase(draft), editor) = &mut panel.layer {
        sheet.gap();
        // Named here, because on a short screen the chosen row has scrolled away.
        let answer = text::one_line(&review::spoken(&Content::of_draft(question, draft)));
        let answer = Line::new(answer, Tone::Text.bold()).shorten(sheet.cells / 2);
        let request =
            Line::new("To confirm ", Tone::Error).join(answer).and(", type ", Tone::Error);
        sheet.paragraph(request.and(question.phrase(), Tone::Error.bold()));
        sheet.extend(field(pointer(true), "", Some(editor), "", sheet.cells));
    }
}

/// What is wrong with a number, or unusual about it, while it is still being typed.
pub fn verdict(panel: &Panel, interview: &Interview) -> Option<(Tone, String)> {
    let Entry { question, response } = panel.entry(interview)?;
    if question.kind != Kind::Number || matches!(panel.layer, Layer::Keys) {
        return None;
    }
    match question.check(&response.draft) {
        Err(why @ RuleError::OutOfRange(..)) => Some((Tone::Error, why.to_string())),
        Ok(answer) if answer.number.is_none() => {
            Some((Tone::Muted, "Not a number: this goes as your own words.".into()))
        }
        _ => None,
    }
}

fn headline(Entry { question, response }: &Entry) -> Line {
    let mut line =
        Line::new(if question.dangerous { "Dangerous: " } else { "" }, Tone::Error.bold());
    line = match question.weight {
        Some(Weight::Minor) => line.and(&question.text, Tone::Text).and("  minor", Tone::Muted),
        Some(Weight::Critical) => {
            line.and(&question.text, Tone::Text.bold()).and("  critical", Tone::Warning)
        }
        None => line.and(&question.text, Tone::Text.bold()),
    };
    if response.original.is_some() {
        line.push("  reworded", Tone::Muted);
    }
    match response.decision.as_ref().map(|decision| &decision.verdict) {
        Some(Verdict::Skipped) => line.and("  skipped", Tone::Muted),
        _ => line,
    }
}

fn write_field(panel: &mut Panel, Entry { question, response }: &Entry, sheet: &mut Sheet) {
    for path in &response.draft.attachments {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        sheet.extend(Line::new(name, Tone::Text).hang(Line::new("✓ ", Tone::Success), sheet.cells));
    }
    let (text, placeholder) = (&response.draft.text, placeholder(question));
    let lines = if matches!(panel.layer, Layer::None) {
        waiting_field(pointer(true), text, &placeholder, sheet.cells)
    } else {
        let editor = panel.editor_for(&Purpose::Words);
        field(pointer(editor.is_some()), text, editor, &placeholder, sheet.cells)
    };
    sheet.row(Row::Words, lines, true);
    if let Some(range) = question.range() {
        let range = Line::new(format!("A number {range}"), Tone::Muted);
        sheet.extend(range.hang(Line::blank(2), sheet.cells));
    }
}

fn placeholder(question: &Question) -> String {
    let default = question.default_text().map(|text| format!("{text} (default)"));
    default.or(question.placeholder.clone()).unwrap_or_else(|| {
        let prompt = match question.kind {
            Kind::Number => "Type a number",
            Kind::Image => "Type, paste or drop an image's path",
            _ => "Type your answer",
        };
        prompt.to_owned()
    })
}

impl Panel {
    pub(super) fn editor_for(&mut self, wanted: &Purpose) -> Option<&mut Editor> {
        match &mut self.layer {
            Layer::Typing(purpose, editor) if purpose == wanted => Some(editor),
            _ => None,
        }
    }
}
