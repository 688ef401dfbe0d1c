//! The interview as a host's own dialogs: a list to pick from, or a box to write in.

use querent_core::{Entry, Interview, Kind, text};

use super::{Move, Step, Walk, describe, describe_choice, summaries, unmarked};
use crate::Desk;

#[derive(Debug, Clone, PartialEq)]
pub enum Dialog {
    /// The rows are all different, because hosts reply with a row's text.
    Pick {
        title: String,
        rows: Vec<String>,
    },
    Write {
        title: String,
        text: String,
        multiline: bool,
    },
}

pub struct Dialogs {
    walk: Walk,
    /// What each row of the last list does. Empty after a box to write in.
    offered: Vec<(String, Move)>,
}

impl Dialogs {
    pub fn new(interview: &Interview) -> Self {
        Self { walk: Walk::new(interview), offered: Vec::new() }
    }

    pub fn next(&mut self, interview: &Interview) -> Dialog {
        let mut title: Vec<String> = self.walk.remark.take().into_iter().collect();
        let entry = self.walk.position().map(|position| &interview.entries[position]);
        title.extend(self.walk.position().map(|at| describe(interview, at)).unwrap_or_default());
        let mut write = |request: String, text: &str, multiline| {
            title.push(request);
            Dialog::Write { title: title.join("\n"), text: text.to_owned(), multiline }
        };
        self.offered.clear();
        match (&self.walk.step, entry) {
            (Step::Note(_), None) => {
                return write("Note on the whole:".into(), &interview.note, true);
            }
            (Step::Note(_), Some(entry)) => {
                return write("Note:".into(), &entry.response.note, true);
            }
            (Step::Phrase(..), Some(Entry { question, .. })) => {
                return write(format!("Type \"{}\" to confirm:", question.phrase()), "", false);
            }
            (Step::Words(..), Some(Entry { question, response })) => {
                return match question.kind {
                    Kind::Image => write("The image's path:".into(), "", false),
                    Kind::Number => write("Your number:".into(), &response.draft.text, false),
                    _ => write("Your answer:".into(), &response.draft.text, question.multiline),
                };
            }
            (Step::Question(position), Some(entry)) => {
                title.extend(previews(entry));
                self.offered = question_rows(*position, entry, interview);
            }
            _ => {
                title.push("Review".into());
                self.offered = review_rows(interview);
            }
        }
        let rows = self.offered.iter().map(|(row, _)| row.clone()).collect();
        Dialog::Pick { title: title.join("\n"), rows }
    }

    /// Takes the picked row or the written text; `None` if the dialog was dismissed.
    pub fn reply(&mut self, reply: Option<String>, desk: &mut dyn Desk) {
        let next = match reply {
            None if self.offered.is_empty() => Move::Go(self.walk.home()),
            None => Move::Cancel,
            Some(text) if self.offered.is_empty() => Move::Write(text),
            Some(picked) => match self.offered.iter().find(|(row, _)| *row == picked) {
                Some((_, next)) => next.clone(),
                None => return self.walk.remark = Some("That is not one of the rows.".into()),
            },
        };
        self.walk.make(next, desk);
    }
}

fn previews(entry: &Entry) -> impl Iterator<Item = String> {
    let choices = entry.question.choices().iter();
    choices.filter_map(|choice| {
        Some(format!("Preview of {}:\n{}", choice.label, unmarked(choice.preview.as_ref()?)))
    })
}

fn question_rows(position: usize, entry: &Entry, interview: &Interview) -> Vec<(String, Move)> {
    let Entry { question, response } = entry;
    let draft = &response.draft;
    let is_multi = question.kind == Kind::Multi;
    let option = |(at, choice)| {
        let text = text::one_line(&describe_choice(question, choice));
        match (is_multi, draft.selected.contains(&at)) {
            (false, _) => (format!("{}. {text}", at + 1), Move::Choose(vec![at], String::new())),
            (true, true) => (format!("{}. [x] {text}", at + 1), Move::Toggle(at)),
            (true, false) => (format!("{}. [ ] {text}", at + 1), Move::Toggle(at)),
        }
    };
    let ticked = if is_multi { draft.selected.clone() } else { Vec::new() };
    let words = match question.kind {
        Kind::Image => "Attach an image…",
        Kind::Number | Kind::Text => "Answer…",
        _ => "Something else…",
    };
    let (asks, has_choices) = (entry.takes_answer(), question.kind.has_choices());
    let is_lone = interview.is_lone();
    let others = [
        (
            "Done",
            Move::Choose(ticked.clone(), String::new()),
            is_multi || !draft.attachments.is_empty(),
        ),
        ("Go on", Move::Next, !asks),
        (
            words,
            Move::Go(Step::Words(position, ticked)),
            asks && (question.allow_other || !has_choices),
        ),
        ("Chat about this", Move::Discuss, asks && question.allow_chat),
        ("Add a note…", Move::Go(Step::Note(Some(position))), asks),
        ("Skip", Move::Skip, asks),
        (
            "Accept all recommendations",
            Move::AcceptAll,
            !is_lone && interview.has_open_recommendation(),
        ),
        ("Back", Move::Previous, position > 0),
    ];
    let others =
        others.into_iter().filter(|row| row.2).map(|(row, next, _)| (row.to_owned(), next));
    question.choices().iter().enumerate().map(option).chain(others).collect()
}

fn review_rows(interview: &Interview) -> Vec<(String, Move)> {
    let change = |(number, (position, summary))| {
        (format!("{number}. {summary}"), Move::Go(Step::Question(position)))
    };
    let mut rows = vec![("Submit".to_owned(), Move::Submit)];
    rows.extend((1_usize..).zip(summaries(interview)).map(change));
    rows.push(("Add a note on the whole…".to_owned(), Move::Go(Step::Note(None))));
    rows
}
