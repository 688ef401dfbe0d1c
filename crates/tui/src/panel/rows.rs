//! The rows of a page, which the cursor moves over.

use querent_core::document::unstyled;
use querent_core::{Entry, Interview, Kind, Stance, Verdict};

use super::{FieldPurpose, Layer, Panel};
use crate::navigation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PageRow {
    Choice(usize),
    /// "Something else…", or the field of a question without options.
    Words,
    Chat,
    /// "None of these", in a `multi`.
    NoOption,
    /// A question's line in the summary.
    Summary(usize),
    Submit,
    /// A line of a menu or list that covers the page, and has a highlight of its own.
    LayerItem(usize),
}

impl Panel {
    /// The rows of this page that the cursor can be on, from the top.
    pub(crate) fn rows(&self, interview: &Interview) -> Vec<PageRow> {
        let Some(Entry { question, .. }) = self.entry(interview) else {
            let listed =
                navigation::listed_questions(interview).into_iter().map(|(position, _)| position);
            if interview.is_live() {
                return listed.map(PageRow::Summary).collect();
            }
            let answerable = listed.filter(|position| interview.entries[*position].takes_answer());
            return answerable.map(PageRow::Summary).chain([PageRow::Submit]).collect();
        };
        match question.kind {
            _ if self.shows_as_withdrawn(interview) => Vec::new(),
            Kind::Info => Vec::new(),
            Kind::Number | Kind::Text | Kind::Secret | Kind::Image => vec![PageRow::Words],
            Kind::Single | Kind::Multi | Kind::Confirm | Kind::Review => {
                let filter = self.filter.trim().to_lowercase();
                let fits = |text: &String| {
                    filter.is_empty() || unstyled(text).to_lowercase().contains(&filter)
                };
                let choices = question.choices().iter().enumerate();
                let shown =
                    choices.filter(|(_, it)| fits(&it.label) || it.description.iter().any(fits));
                let mut rows: Vec<PageRow> =
                    shown.map(|(position, _)| PageRow::Choice(position)).collect();
                rows.extend(question.allow_other.then_some(PageRow::Words));
                rows.extend(question.allow_chat.then_some(PageRow::Chat));
                rows.extend((question.kind == Kind::Multi).then_some(PageRow::NoOption));
                rows
            }
        }
    }

    /// A withdrawn question hides its options, unless the person is typing an answer to it.
    pub(crate) fn shows_as_withdrawn(&self, interview: &Interview) -> bool {
        self.entry(interview).is_some_and(|entry| entry.response.flags.withdrawn)
            && !matches!(
                self.layer,
                Layer::Typing(
                    FieldPurpose::Words | FieldPurpose::WordsFor(_) | FieldPurpose::Path,
                    _
                )
            )
    }

    /// The preview of the highlighted option, with that option's position.
    pub(crate) fn preview<'a>(&self, interview: &'a Interview) -> Option<(usize, &'a str)> {
        let Some(PageRow::Choice(position)) = self.cursor else { return None };
        Some((
            position,
            self.entry(interview)?.question.choices().get(position)?.preview.as_deref()?,
        ))
    }
}

/// The number beside a row, if its question's rows have numbers. Filtering does not change it.
pub(crate) fn row_number(row: PageRow, Entry { question, .. }: &Entry) -> Option<usize> {
    match row {
        _ if !question.kind.has_choices() => None,
        PageRow::Choice(position) => Some(position + 1),
        PageRow::Words => Some(question.choices().len() + 1),
        PageRow::Chat => Some(question.choices().len() + usize::from(question.allow_other) + 1),
        PageRow::NoOption => Some(
            question.choices().len()
                + usize::from(question.allow_other)
                + usize::from(question.allow_chat)
                + 1,
        ),
        PageRow::Summary(_) | PageRow::Submit | PageRow::LayerItem(_) => None,
    }
}

/// Where the person left off, or else where the question suggests.
pub(super) fn first_row(entry: &Entry) -> Option<PageRow> {
    let Entry { question, response } = entry;
    let has_choices = question.kind.has_choices();
    let verdict = response.decision.as_ref().filter(|_| !response.edited).map(|it| &it.verdict);
    let has_words = question.allow_other && !response.draft.text.trim().is_empty();
    let is_none = response.draft.is_empty() && matches!(verdict, Some(Verdict::Answered(_)));
    match (response.draft_stance, response.draft.selected.first()) {
        _ if response.flags.withdrawn || !entry.takes_answer() => None,
        // The document comes first, and nothing in it is a verdict.
        _ if question.kind == Kind::Review => None,
        (Some(Stance::Discuss), _) => (has_choices && question.allow_chat).then_some(PageRow::Chat),
        (Some(Stance::Skipped), _) => None,
        _ if !has_choices => Some(PageRow::Words),
        (Some(Stance::NoOption), _) if question.kind == Kind::Multi => Some(PageRow::NoOption),
        _ if verdict == Some(&Verdict::Discuss) => Some(PageRow::Chat),
        _ if is_none && question.kind == Kind::Multi => Some(PageRow::NoOption),
        (_, Some(selected)) => Some(PageRow::Choice(*selected)),
        _ if has_words => Some(PageRow::Words),
        _ => question.first_highlight().map(PageRow::Choice),
    }
}
