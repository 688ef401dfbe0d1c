//! An interview as a series of the host's own forms, one field each. They are the dialogs that pi's
//! RPC mode gets, so they have own words, notes and the phrase of a dangerous question.

use std::collections::HashSet;

use querent_answering::{InterviewId, Session};
use querent_config::Assist;
use querent_core::document::{self, BlockKind};
use querent_core::{Choice, Kind, Question, Request};
use querent_system::events::Waker;
use querent_system::now;
use querent_tui::prompts::dialogs::{Dialog, Dialogs};
use querent_tui::{SessionHandle, SessionTasks};

/// A host's form does not scroll far, and shows Markdown as it is written.
const MOST_QUESTIONS: usize = 6;
const MOST_OPTIONS: usize = 9;
const LONGEST_TEXT: usize = 1200;
const MOST_LINES: usize = 6;
/// These leave room for what a form adds, such as "Dangerous:" and "(recommended)".
const TINY_TEXT: usize = 64;
const TINY_ROW: usize = 28;
const SEND: &str = "Send it";
const BACK: &str = "Back";
/// Hosts put the cursor on the first row, where an Enter that was meant for the chat would take it.
const NEUTRAL_ROW: &str = "(move down to your answer)";
/// A host that takes the first row by itself would go on for ever.
const MOST_NEUTRAL_REPLIES: u32 = 20;

pub struct Elicitation {
    pub id: InterviewId,
    dialogs: Dialogs,
    tasks: SessionTasks,
    /// How many forms have been shown.
    count: u32,
    is_awaited: bool,
    neutral_replies: u32,
    confirms: bool,
    /// The row that awaits its confirmation, as in `rows`.
    picked: Option<(String, String)>,
    /// The rows of the last list: as the host shows each, and as the dialog knows it.
    rows: Vec<(String, String)>,
}

/// Whether forms can show all that these questions hold.
pub fn can_carry(request: &Request, cuts_lines: bool) -> bool {
    if cuts_lines && !is_tiny(request) {
        return false;
    }
    let fits = |question: &Question| {
        let contexts = || question.context.iter().chain(&request.context);
        let choices = question.choices();
        let details = choices.iter().flat_map(|it| it.description.iter().chain(&it.reason));
        let texts = contexts().chain([&question.text]);
        let lines: usize = texts.clone().map(|text| text.lines().count()).sum();
        let length: usize = texts.chain(details).map(|text| text.chars().count()).sum();
        let has_previews = choices.iter().any(|choice| choice.preview.is_some());
        let is_plain = !matches!(question.kind, Kind::Image | Kind::Review)
            && !has_previews
            && contexts().all(|it| is_prose(it));
        // The host would see the value, and MCP forbids asking for one in a form.
        is_plain
            && !question.is_secret()
            && question.has_row_numbers()
            && length <= LONGEST_TEXT
            && lines <= MOST_LINES
            && choices.len() <= MOST_OPTIONS
    };
    request.wait
        && request.questions.len() <= MOST_QUESTIONS
        && request.questions.iter().all(|it| fits(it))
}

/// Whether it is one question of which no line or row would be cut.
fn is_tiny(request: &Request) -> bool {
    let [question] = &request.questions[..] else { return false };
    let lines = question
        .context
        .iter()
        .chain(&request.context)
        .chain(&request.title)
        .chain([&question.text]);
    let row_width = |it: &Choice| -> usize {
        it.description.iter().chain(&it.reason).chain([&it.label]).map(|text| text.len()).sum()
    };
    // A character never takes more cells than bytes.
    lines.map(String::len).sum::<usize>() <= TINY_TEXT
        && question.choices().iter().all(|it| row_width(it) <= TINY_ROW)
}

fn is_prose(markdown: &str) -> bool {
    let is_text = |kind: &BlockKind| {
        matches!(
            kind,
            BlockKind::Paragraph { .. } | BlockKind::Heading { .. } | BlockKind::List { .. }
        )
    };
    document::parse(markdown).iter().all(|block| is_text(&block.kind)) && !markdown.contains("![")
}

impl Elicitation {
    /// `confirms` says that a lone question takes a second form, as several take their review.
    pub fn new(session: &Session, confirms: bool, assist: &Assist, wake: Waker) -> Self {
        Self {
            id: session.id().clone(),
            dialogs: Dialogs::new(session.interview()),
            tasks: SessionTasks::new(assist, wake),
            count: 0,
            is_awaited: false,
            neutral_replies: 0,
            confirms,
            picked: None,
            rows: Vec::new(),
        }
    }

    /// The form that should be up now, if it is not, with its number.
    pub fn next_form(&mut self, session: &mut Session) -> Option<(u32, Dialog)> {
        let handle = &mut SessionHandle { session, tasks: &mut self.tasks };
        handle.tick(now());
        let is_outdated = self.dialogs.catch_up(handle);
        if !handle.session.is_open() || self.is_awaited && !is_outdated {
            return None;
        }
        (self.count, self.is_awaited) = (self.count + 1, true);
        self.picked.take_if(|_| is_outdated);
        if let Some((shown, _)) = &self.picked {
            let title = format!("{}\nYou chose: {shown}", handle.session.interview().shown_name());
            return Some((
                self.count,
                Dialog::Pick { title, rows: [NEUTRAL_ROW, BACK, SEND].map(String::from).into() },
            ));
        }
        let mut dialog = self.dialogs.next(handle.session.interview());
        self.rows.clear();
        if let Dialog::Pick { rows, .. } = &mut dialog {
            self.rows = without_numbers(rows).into_iter().zip(rows.drain(..)).collect();
            rows.push(NEUTRAL_ROW.to_owned());
            rows.extend(self.rows.iter().map(|(shown, _)| shown.clone()));
        }
        Some((self.count, dialog))
    }

    /// Returns whether forms go on. A host declines and cancels by itself too, as when it has no
    /// terminal, so that never ends or answers the interview.
    pub fn reply(&mut self, form: u32, value: Option<String>, session: &mut Session) -> bool {
        if form != self.count {
            return true;
        }
        if value.is_none() && self.dialogs.is_at_top() {
            return false;
        }
        self.is_awaited = false;
        if value.as_deref() == Some(NEUTRAL_ROW) {
            self.neutral_replies += 1;
            return self.neutral_replies < MOST_NEUTRAL_REPLIES;
        }
        let row = self.rows.iter().find(|(shown, _)| Some(shown) == value.as_ref()).cloned();
        let value = match (self.picked.take(), row) {
            (Some((_, picked)), _) if value.as_deref() == Some(SEND) => Some(picked),
            (Some(_), _) => return true,
            (None, Some(row))
                if self.confirms && self.dialogs.would_submit(&row.1, session.interview()) =>
            {
                self.picked = Some(row);
                return true;
            }
            (None, row) => row.map(|(_, row)| row).or(value),
        };
        session.tick(now());
        self.dialogs.reply(value, &mut SessionHandle { session, tasks: &mut self.tasks });
        session.save_drafts();
        true
    }
}

/// Hosts number the rows themselves. Ours stay only where they keep equal labels apart.
fn without_numbers(rows: &[String]) -> Vec<String> {
    let bare = |row: &String| match row.split_once(". ") {
        Some((number, rest)) if number.parse::<usize>().is_ok() => rest.to_owned(),
        _ => row.clone(),
    };
    let bare: Vec<String> = rows.iter().map(bare).collect();
    let distinct: HashSet<&str> = bare.iter().map(String::as_str).chain([NEUTRAL_ROW]).collect();
    if distinct.len() > rows.len() { bare } else { rows.to_vec() }
}
