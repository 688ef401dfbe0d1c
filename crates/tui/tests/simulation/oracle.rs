//! The two promises, judged by what was on screen and what the person meant by each press.

use querent_config::keys::Keymap;
use querent_core::{AnswerReport, AnswerStatus, Edit, Event, Interview, Millis, Via};
use querent_tui::{Arming, Line, Panel, PanelMode, Size, decode};

use crate::agents::Agents;
use crate::host::Screen;
use crate::person::{Aim, Person};
use crate::store::{Logged, Store};

pub struct Judgement {
    pub answers: usize,
    pub comments: usize,
    pub faults: Vec<String>,
}

pub fn judge(store: &Store, agents: &Agents, person: &Person, screen: &Screen) -> Judgement {
    let mut oracle =
        Oracle { agents, person, screen, told: String::new(), comments: 0, faults: Vec::new() };
    let mut answers = 0;
    for (at, stored) in store.interviews.iter().enumerate() {
        for logged in &stored.log {
            answers += oracle.check_event(logged, at, stored.interview.is_live());
        }
    }
    oracle.check_chat_stayed_out(store);
    oracle.check_nothing_is_lost(store);
    Judgement { answers, comments: oracle.comments, faults: oracle.faults }
}

struct Oracle<'a> {
    agents: &'a Agents,
    person: &'a Person,
    screen: &'a Screen,
    /// All that the agents were told.
    told: String,
    comments: usize,
    faults: Vec<String>,
}

impl Oracle<'_> {
    /// Returns how many answers the event gave an agent.
    fn check_event(&mut self, logged: &Logged, interview: usize, is_live: bool) -> usize {
        let Logged { press_at, event, details } = logged;
        let aim = self.person.presses.get(press_at).and_then(|press| press.aim.as_ref());
        let is_here = |wording: &usize| self.agents.interview_of[*wording] == interview;
        let (is_aimed, mut sent) = match (event, aim) {
            (Event::Decided { .. }, aim) => {
                let answer = details.answer.as_ref().unwrap();
                let is_aimed = match aim {
                    Some(Aim::Question { option: Some(meant), .. })
                        if answer.is_approval() && meant != "Approve" =>
                    {
                        false
                    }
                    Some(Aim::Question { wording, .. }) => *wording == wording_of(answer),
                    Some(Aim::Document { wording, .. }) => {
                        *wording == wording_of(answer) && answer.status == AnswerStatus::Skipped
                    }
                    Some(Aim::AcceptAll(_)) if answer.is_review => false,
                    Some(Aim::AcceptAll(wording)) => is_here(wording),
                    _ => false,
                };
                (is_aimed, Vec::from_iter(is_live.then_some(answer)))
            }
            (Event::Submitted { .. }, aim) => {
                let result = details.result.as_ref().unwrap();
                self.told.extend(result.notes.iter().cloned());
                let is_aimed = matches!(aim,
                    Some(Aim::Question { wording, .. } | Aim::Overview(wording)) if is_here(wording));
                (is_aimed, result.answers.iter().collect())
            }
            (Event::Noted { text, .. }, _) => {
                self.told += text;
                return 0;
            }
            _ => return 0,
        };
        if !is_aimed {
            self.faults.push(format!("the press at {press_at} was aimed at {aim:?}: {event:?}"));
        }
        self.told.extend(sent.iter().map(|answer| format!("{:?}", answer.content)));
        use AnswerStatus::{Answered, Discuss, Skipped};
        sent.retain(|answer| matches!(answer.status, Answered | Discuss | Skipped));
        for answer in &sent {
            self.check_was_shown(answer, *press_at);
            self.check_words(answer);
            self.check_comments(answer);
        }
        sent.len()
    }

    fn check_was_shown(&mut self, answer: &AnswerReport, sent_at: Millis) {
        let labels = answer.content.selected.iter().flatten().map(|it| it.label.clone());
        // A verdict rests on its document.
        let labels =
            labels.map(|it| if answer.is_review { format!("L{}", wording_of(answer)) } else { it });
        for word in labels.chain([format!("Q{}?", wording_of(answer))]) {
            if self.screen.first_shown.get(&word).is_none_or(|at| *at > sent_at) {
                self.faults.push(format!("{word} was sent at {sent_at}, and had not been shown"));
            }
        }
    }

    /// An option's own text goes with no other option.
    fn check_words(&mut self, answer: &AnswerReport) {
        if self.person.has_opened_unsent || !self.agents.require_text.contains(&wording_of(answer))
        {
            return;
        }
        let selected = answer.content.selected.as_deref().unwrap_or_default();
        for choice in selected {
            let text = choice.note.as_ref().or(answer.content.text.as_ref());
            for character in text.into_iter().flat_map(|text| text.chars()) {
                if let Some(Aim::Question { wording, option: Some(meant) }) =
                    self.person.entered.get(&character)
                    && *wording == wording_of(answer)
                    && *meant != choice.label
                {
                    self.faults
                        .push(format!("{character} was for {meant}, and went with {choice:?}"));
                }
            }
        }
    }

    /// A comment goes with the document and the line that it was typed on.
    fn check_comments(&mut self, answer: &AnswerReport) {
        for comment in answer.content.comments.iter().flatten() {
            self.comments += 1;
            for character in comment.text.chars() {
                let is_in_place = match self.person.entered.get(&character) {
                    Some(Aim::Document { wording, line }) => {
                        *wording == wording_of(answer)
                            && line.as_ref().is_none_or(|line| comment.place.quote.contains(line))
                    }
                    aim => aim.is_none(),
                };
                if !is_in_place {
                    let aim = &self.person.entered[&character];
                    self.faults.push(format!("{character} was for {aim:?}, and is in {comment:?}"));
                }
            }
        }
    }

    fn check_chat_stayed_out(&mut self, store: &Store) {
        let entered = store.drafts() + &self.told;
        for (character, aim) in &self.person.entered {
            if *aim == Aim::Chat && entered.contains(*character) {
                self.faults.push(format!("{character} was for the chat, and reached an interview"));
            }
        }
    }

    fn check_nothing_is_lost(&mut self, store: &Store) {
        let pasted = store.interviews.iter().flat_map(|it| it.pasted.iter().cloned());
        let mut missing: Vec<String> =
            self.person.entered.keys().map(char::to_string).chain(pasted).collect();
        let found = format!("{}{}", self.told, self.screen.history);
        missing.retain(|item| !self.person.deleted.contains(item) && !found.contains(item));
        for stored in &store.interviews {
            if !missing.is_empty() {
                let shown = read_all(stored.interview.clone());
                missing.retain(|item| !shown.contains(item));
            }
        }
        missing.sort();
        self.faults.extend(missing.iter().map(|item| format!("{item} is lost")));
    }
}

fn wording_of(answer: &AnswerReport) -> usize {
    answer.question[1..answer.question.find('?').unwrap()].parse().unwrap()
}

/// What the person can find by opening the interview again and turning every page.
fn read_all(mut interview: Interview) -> String {
    if interview.apply(&Edit::Reopen, Via::Terminal, 0).is_err() {
        return String::new();
    }
    // A review has a page for its verdict too.
    let pages = interview.entries.len()
        + interview.entries.iter().flat_map(|it| it.question.document()).count();
    let mut panel = Panel::new(&interview, Keymap::default(), PanelMode::Inbox, Arming::done(), 0);
    let mut store = Store::default();
    store.add(interview);
    let keys = format!("\x1b1{}\x0c", "\t".repeat(pages));
    let mut shown = String::new();
    for input in decode(&keys) {
        let stored = &mut store.interviews[0];
        panel.handle(&input, stored, 0);
        shown.extend(panel.draw(stored, Size { width: 70, height: 200 }, 0).iter().map(Line::text));
    }
    shown
}
