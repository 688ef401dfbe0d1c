//! The interview as a host's own dialogs: a list to pick from, or a box to write in.

use querent_core::assist::{CHIPS, Task};
use querent_core::{Choice, Entry, Interview, Kind, text};

use super::wording::{describe, describe_choice, summaries};
use super::{Move, Step, Walk};
use crate::consultation::Offer;
use crate::content::spoken;
use crate::{Effect, InterviewHandle, course};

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
    walk: Box<Walk>,
    /// What each row of the last list does. Empty after a box to write in.
    offered: Vec<(String, Move)>,
    /// Whether the last list was of an open question, or said that none is open.
    was_at_front: bool,
    /// The model help that can be had for this question.
    offers: Vec<Offer>,
}

impl Dialogs {
    pub fn new(interview: &Interview) -> Self {
        Self {
            walk: Box::new(Walk::new(interview)),
            offered: Vec::new(),
            was_at_front: false,
            offers: Vec::new(),
        }
    }

    /// Follows a model and the agent, before each [`Dialogs::next`] and whenever either may have
    /// acted. Says whether the dialog on screen must make way, which a box to write in never does.
    pub fn catch_up(&mut self, desk: &dyn InterviewHandle) -> bool {
        let (interview, walk) = (desk.interview(), &mut self.walk);
        let has_heard = walk.hear_model(desk);
        let is_list = matches!(walk.step, Step::Question(_) | Step::Review);
        let is_overtaken =
            is_list && self.was_at_front && !course::is_at_front(walk.page(), interview);
        if is_overtaken {
            walk.step = course::after(walk.page(), interview).into();
        }
        self.offers = walk.position().map(|at| Offer::all(at, desk)).unwrap_or_default();
        has_heard || is_overtaken || is_list && walk.is_outdated(interview)
    }

    pub fn next(&mut self, interview: &Interview) -> Dialog {
        self.walk.put_question(interview);
        self.was_at_front = course::is_at_front(self.walk.page(), interview);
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
            (Step::Prompt(_, option), Some(Entry { question, .. })) => {
                let label = &question.choices()[*option].label;
                return write(format!("Ask about {}:", text::quote(label)), CHIPS[0], true);
            }
            (Step::Model(_), _) => {
                return write("The model's name, or nothing for the usual one:".into(), "", false);
            }
            (Step::Help(position), Some(entry)) => {
                self.offered = help_rows(*position, entry, &self.offers);
            }
            (Step::Waiting(_), _) => {
                title.extend(self.walk.consultation.request.iter().map(|it| it.activity().into()));
                self.offered = vec![("Stop".into(), Move::Stop)];
            }
            (Step::Question(position), Some(entry)) => {
                title.extend(previews(entry));
                self.offered = question_rows(*position, entry, interview, !self.offers.is_empty());
            }
            _ => {
                let is_live = interview.is_live();
                title.push(if is_live { course::outlook(interview) } else { "Review".into() });
                self.offered = review_rows(interview);
            }
        }
        let rows = self.offered.iter().map(|(row, _)| row.clone()).collect();
        Dialog::Pick { title: title.join("\n"), rows }
    }

    /// Takes the picked row or the written text; `None` if the dialog was dismissed.
    /// Dismissing a live interview only hides it.
    pub fn reply(
        &mut self,
        reply: Option<String>,
        desk: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let next = match reply {
            None if matches!(self.walk.step, Step::Waiting(_)) => Move::Stop,
            None if self.walk.step != self.walk.home() => Move::Go(self.walk.home()),
            None if desk.interview().is_live() => return Some(Effect::Hide),
            None => Move::Cancel,
            Some(text) if self.offered.is_empty() => Move::Write(text),
            Some(picked) => match self.offered.iter().find(|(row, _)| *row == picked) {
                Some((_, next)) => next.clone(),
                None => {
                    self.walk.remark = Some("That is not one of the rows.".into());
                    return None;
                }
            },
        };
        self.walk.make(next, desk);
        self.was_at_front = course::is_at_front(self.walk.page(), desk.interview());
        None
    }
}

fn previews(entry: &Entry) -> impl Iterator<Item = String> {
    let choices = entry.question.choices().iter();
    choices.filter_map(|choice| {
        Some(format!("Preview of {}:\n{}", choice.label, spoken(choice.preview.as_ref()?)))
    })
}

fn question_rows(
    position: usize,
    entry: &Entry,
    interview: &Interview,
    has_help: bool,
) -> Vec<(String, Move)> {
    if interview.obstacle(position).is_some() {
        return vec![("Go on".into(), Move::Next)];
    }
    let Entry { question, response } = entry;
    let draft = &response.draft;
    let is_multi = question.kind == Kind::Multi;
    let option = |(at, choice)| {
        let text = text::one_line(&describe_choice(interview, question, choice));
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
        ("Model help…", Move::Go(Step::Help(position)), has_help),
        ("Add a note on the whole…", Move::Go(Step::Note(None)), interview.is_live()),
        ("All questions", Move::Go(Step::Review), interview.is_live()),
        ("Back", Move::Previous, position > 0 && !interview.is_live()),
    ];
    let others =
        others.into_iter().filter(|row| row.2).map(|(row, next, _)| (row.to_owned(), next));
    question.choices().iter().enumerate().map(option).chain(others).collect()
}

fn help_rows(position: usize, entry: &Entry, offers: &[Offer]) -> Vec<(String, Move)> {
    let ask = |(option, choice): (usize, &Choice)| {
        let row = format!("Ask about {}. {}", option + 1, text::one_line(&choice.label));
        (row, Move::Go(Step::Prompt(position, option)))
    };
    let choices = entry.question.choices();
    let rows = |offer: Offer| {
        let next = match offer {
            Offer::Ask => return choices.iter().enumerate().map(ask).collect(),
            Offer::More => Move::Consult(Task::More),
            Offer::Review => Move::Consult(Task::Review),
            Offer::Undo => Move::UndoReview,
            Offer::Model => Move::Go(Step::Model(position)),
        };
        vec![(offer.label().to_owned(), next)]
    };
    let back = ("Back".to_owned(), Move::Go(Step::Question(position)));
    offers.iter().copied().flat_map(rows).chain([back]).collect()
}

fn review_rows(interview: &Interview) -> Vec<(String, Move)> {
    let change = |(number, (position, summary))| {
        (format!("{number}. {summary}"), Move::Go(Step::Question(position)))
    };
    let mut rows = match (interview.is_live(), interview.wants_person()) {
        (false, _) => vec![("Submit".to_owned(), Move::Submit)],
        (true, true) => vec![("Go on".to_owned(), Move::Next)],
        (true, false) => Vec::new(),
    };
    rows.extend((1_usize..).zip(summaries(interview)).map(change));
    rows.push(("Add a note on the whole…".to_owned(), Move::Go(Step::Note(None))));
    rows
}
