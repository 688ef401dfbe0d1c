//! The interview as a host's own dialogs: a list to pick from, or a box to write in.

use querent_core::assist::{CHIPS, Task};
use querent_core::document::unstyled;
use querent_core::{Choice, Draft, Entry, Interview, Kind, Question, TextField, text};

use super::wording::{describe, describe_choice, summaries, uploads};
use super::{PromptAction, PromptFlow, Step, review, secret};
use crate::assist::AssistAction;
use crate::content::spoken;
use crate::unsent::left_behind;
use crate::{Effect, InterviewHandle, navigation};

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
    flow: Box<PromptFlow>,
    /// What each row of the last list does. Empty after a box to write in.
    rows: Vec<(String, PromptAction)>,
    /// Whether the last list was of an open question, or said that none is open.
    was_on_open_page: bool,
    /// What a model can be asked to do for this question.
    assist_actions: Vec<AssistAction>,
    /// Whether the last list was dismissed, so that dismissing this one cancels.
    was_dismissed: bool,
    /// The notes and drafts as the last dialog had them.
    entered: Vec<(String, Draft)>,
}

impl Dialogs {
    pub fn new(interview: &Interview) -> Self {
        Self {
            flow: Box::new(PromptFlow::new(interview)),
            rows: Vec::new(),
            was_on_open_page: false,
            assist_actions: Vec::new(),
            was_dismissed: false,
            entered: Vec::new(),
        }
    }

    /// Takes in what a model or the agent has done. Call it before each [`Dialogs::next`] and after
    /// any change. Returns whether the dialog on screen must be replaced; a text box never is.
    pub fn catch_up(&mut self, handle: &dyn InterviewHandle) -> bool {
        let (interview, flow) = (handle.interview(), &mut self.flow);
        let has_reply = flow.poll_assist(handle);
        let is_list = matches!(flow.step, Step::Question(_) | Step::Summary);
        let is_no_longer_open =
            is_list && self.was_on_open_page && !navigation::is_open_page(flow.page(), interview);
        if is_no_longer_open {
            flow.step = navigation::after(flow.page(), interview).into();
        }
        self.assist_actions =
            flow.position().map(|at| AssistAction::available(at, handle)).unwrap_or_default();
        has_reply || is_no_longer_open || is_list && flow.is_outdated(interview)
    }

    pub fn next(&mut self, interview: &Interview) -> Dialog {
        self.flow.record_shown(interview);
        self.entered = entered(interview);
        self.was_on_open_page = navigation::is_open_page(self.flow.page(), interview);
        let mut title: Vec<String> = self.flow.remark.take().into_iter().collect();
        let entry = self.flow.position().map(|position| &interview.entries[position]);
        title.extend(self.flow.position().map(|at| describe(interview, at)).unwrap_or_default());
        if let Some(entry) = entry.filter(|it| it.question.kind == Kind::Review) {
            title.extend(review::page(entry, 1, usize::MAX));
            title.extend(review::comments(entry));
        }
        let mut write = |request: String, text: &str, multiline| {
            title.push(request);
            Dialog::Write { title: title.join("\n"), text: text.to_owned(), multiline }
        };
        self.rows.clear();
        match (&self.flow.step, entry) {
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
                    Kind::Image => {
                        write("The image's path:".into(), &response.unfinished.path, false)
                    }
                    Kind::Review => write("What should change?".into(), &response.draft.text, true),
                    Kind::Number => write("Your number:".into(), &response.draft.text, false),
                    _ => write("Your answer:".into(), &response.draft.text, question.multiline),
                };
            }
            (Step::OptionText(_, option, _), Some(Entry { question, response })) => {
                let label = text::quote(&unstyled(&question.choices()[*option].label));
                let text = response.draft.clarification(*option).unwrap_or_default();
                return write(format!("Your words for {label}:"), text, question.multiline);
            }
            (Step::Comment(_), _) => {
                let request = "Your comment. Start with 12: or 12-15: to put it on those lines:";
                return write(request.into(), "", true);
            }
            (Step::AssistPrompt(_, option), Some(Entry { question, response })) => {
                let label = &*unstyled(&question.choices()[*option].label);
                let stored = Some(response.unfinished.prompt(*option)).filter(|it| !it.is_empty());
                return write(
                    format!("Ask about {}:", text::quote(label)),
                    stored.unwrap_or(CHIPS[0]),
                    true,
                );
            }
            (Step::AcceptAll(offer), _) => {
                title.push("Send these recommendations?".into());
                title.extend(offer.listed.iter().map(|(_, line)| line.clone()));
                let back = PromptAction::Go(offer.from.into());
                self.rows =
                    vec![("Back".into(), back), ("Send them".into(), PromptAction::AcceptAll)];
            }
            (Step::Model(_), _) => {
                return write("The model's name, or nothing for the usual one:".into(), "", false);
            }
            (Step::AssistMenu(position), Some(entry)) => {
                self.rows = assist_rows(*position, entry, &self.assist_actions);
            }
            (Step::Waiting(_), _) => {
                title.extend(self.flow.assist.request.iter().map(|it| it.activity().into()));
                self.rows = vec![("Stop".into(), PromptAction::Stop)];
            }
            (Step::Question(position), Some(entry)) => {
                title.extend(previews(entry));
                title.extend(entry.question.is_secret().then(|| secret::ELSEWHERE.to_owned()));
                self.rows =
                    question_rows(*position, entry, interview, !self.assist_actions.is_empty());
            }
            _ => {
                let is_live = interview.is_live();
                title.push(if is_live {
                    navigation::live_summary(interview)
                } else {
                    "Review".into()
                });
                title.extend(left_behind(interview));
                self.rows = summary_rows(interview);
            }
        }
        if let Some(uploads) = uploads(interview) {
            title.push(uploads);
            self.rows.push((
                "Remove the images that have not arrived".into(),
                PromptAction::RemoveUploads,
            ));
        }
        let rows = self.rows.iter().map(|(row, _)| row.clone()).collect();
        Dialog::Pick { title: title.join("\n"), rows }
    }

    /// Whether dismissing the dialog would leave the questions, and not go back a step.
    pub fn is_at_top(&self) -> bool {
        self.flow.step == self.flow.page_step()
    }

    /// Whether picking this row would send the interview, with no step in between.
    pub fn would_submit(&self, row: &str, interview: &Interview) -> bool {
        use PromptAction::{Choose, Discuss, Skip};
        let is_it = |it: &(String, PromptAction)| {
            it.0 == row && matches!(it.1, Choose(..) | Discuss | Skip)
        };
        interview.is_lone() && self.rows.iter().any(is_it)
    }

    fn words_row(&self) -> Option<PromptAction> {
        let mut actions = self.rows.iter().map(|(_, action)| action);
        actions.find(|action| matches!(action, PromptAction::Go(Step::Words(..)))).cloned()
    }

    /// Takes the picked row or the written text; `None` if the dialog was dismissed.
    /// Dismissing a live interview only hides it, and any other is cancelled by the second time.
    pub fn reply(
        &mut self,
        reply: Option<String>,
        handle: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let was_dismissed = std::mem::take(&mut self.was_dismissed);
        let next = match reply {
            None if matches!(self.flow.step, Step::Waiting(_)) => PromptAction::Stop,
            None if !self.is_at_top() => PromptAction::Go(self.flow.page_step()),
            None if handle.interview().is_live() => return Some(Effect::Hide),
            None if was_dismissed => PromptAction::Cancel,
            None => {
                self.flow.remark = Some("Dismiss this again to cancel and send nothing.".into());
                self.was_dismissed = true;
                return None;
            }
            Some(text) if self.rows.is_empty() => PromptAction::Write(text),
            Some(picked) => match self.rows.iter().find(|(row, _)| *row == picked) {
                Some(_)
                    if self.entered != entered(handle.interview())
                        && !handle.interview().is_live() =>
                {
                    self.flow.remark =
                        Some("Something was entered elsewhere. Choose again.".into());
                    return None;
                }
                Some((_, next)) => next.clone(),
                // Some hosts add a row of their own for typing.
                None if let Some(open_field) = self.words_row() => {
                    self.flow.perform(open_field, handle);
                    PromptAction::Write(picked)
                }
                None if self.flow.shown_secret().is_some() => {
                    self.flow.remark = Some("That was not taken.".into());
                    return None;
                }
                None => {
                    self.flow.remark = Some(format!("That is not one of the rows: {picked}"));
                    return None;
                }
            },
        };
        // Elsewhere the agent hears of it only with the submit, and a dialog takes no stray keys.
        let starts_chat = next == PromptAction::Discuss && handle.interview().is_live();
        self.flow.perform(next, handle);
        self.was_on_open_page = navigation::is_open_page(self.flow.page(), handle.interview());
        (starts_chat && self.flow.remark.is_none()).then_some(Effect::Chat)
    }
}

fn entered(interview: &Interview) -> Vec<(String, Draft)> {
    let responses = interview.entries.iter().map(|entry| &entry.response);
    responses.map(|response| (response.note.clone(), response.draft.clone())).collect()
}

fn previews(entry: &Entry) -> impl Iterator<Item = String> {
    let choices = entry.question.choices().iter();
    choices.filter_map(|choice| {
        Some(format!(
            "Preview of {}:\n{}",
            unstyled(&choice.label),
            spoken(choice.preview.as_ref()?)
        ))
    })
}

fn question_rows(
    position: usize,
    entry: &Entry,
    interview: &Interview,
    can_assist: bool,
) -> Vec<(String, PromptAction)> {
    if interview.obstacle(position).is_some() {
        return vec![("Go on".into(), PromptAction::Next)];
    }
    let Entry { question, response } = entry;
    let draft = &response.draft;
    let is_multi = question.kind == Kind::Multi;
    let option = |at: usize| {
        let (lead, text) =
            (row_lead(question, at), text::one_line(&describe_choice(interview, entry, at)));
        match (is_multi, draft.selected.contains(&at)) {
            (false, _) => (format!("{lead}{text}"), PromptAction::Choose(vec![at], String::new())),
            (true, true) => (format!("{lead}[x] {text}"), PromptAction::Toggle(at)),
            (true, false) => (format!("{lead}[ ] {text}"), PromptAction::Toggle(at)),
        }
    };
    let ticked = if is_multi { draft.selected.clone() } else { Vec::new() };
    // The words that the title shows go with the ticks.
    let shows_words =
        entry.has_unconfirmed_draft() || entry.answer().is_some_and(|it| it.text.is_some());
    let own_words =
        if is_multi && question.allow_other && shows_words { draft.text.as_str() } else { "" };
    let is_blank = ticked.is_empty() && own_words.trim().is_empty() && draft.attachments.is_empty();
    let words = match question.kind {
        Kind::Image => "Attach an image…",
        Kind::Number | Kind::Text => "Answer…",
        _ => "Something else…",
    };
    let (asks, has_choices) = (entry.takes_answer(), question.kind.has_choices());
    let (is_lone, takes_text) = (interview.is_lone(), asks && !question.is_secret());
    let others = [
        (
            if is_multi && is_blank { "None of these" } else { "Done" },
            PromptAction::Choose(ticked.clone(), own_words.to_owned()),
            is_multi || !draft.attachments.is_empty() || draft.secret.is_some(),
        ),
        ("Go on", PromptAction::Next, !asks || question.is_secret() && !is_lone),
        (
            "Add a comment…",
            PromptAction::Go(Step::Comment(position)),
            question.kind == Kind::Review,
        ),
        (
            words,
            PromptAction::Go(Step::Words(position, ticked)),
            takes_text && (question.allow_other || !has_choices),
        ),
        ("Chat about this", PromptAction::Discuss, asks && question.allow_chat),
        ("Add a note…", PromptAction::Go(Step::Note(Some(position))), takes_text),
        ("Skip", PromptAction::Skip, asks),
        (
            "Accept all recommendations",
            PromptAction::AcceptAll,
            !is_lone && interview.has_open_recommendation(),
        ),
        ("Model help…", PromptAction::Go(Step::AssistMenu(position)), can_assist),
        (
            "Add a note on the whole…",
            PromptAction::Go(Step::Note(None)),
            interview.is_live() && !question.is_secret(),
        ),
        ("All questions", PromptAction::Go(Step::Summary), interview.is_live()),
        ("Back", PromptAction::Previous, position > 0 && !interview.is_live()),
    ];
    let others =
        others.into_iter().filter(|row| row.2).map(|(row, next, _)| (row.to_owned(), next));
    let deletions = draft.comments.iter().zip(1..).map(|(it, number)| {
        let row = format!("Delete comment {number}, on {}", question.place_in_words(it.lines));
        (row, PromptAction::Comment(TextField::Comment(it.lines), String::new()))
    });
    (0..question.choices().len()).map(option).chain(others).chain(deletions).collect()
}

/// What stands before an option's label. It also keeps equal labels apart.
fn row_lead(question: &Question, option: usize) -> String {
    let (earlier, label) = (&question.choices()[..option], &question.choices()[option].label);
    match question.has_row_numbers() {
        true => format!("{}. ", option + 1),
        false => {
            "•".repeat(
                1 + earlier.iter().filter(|it| unstyled(&it.label) == unstyled(label)).count(),
            ) + " "
        }
    }
}

fn assist_rows(
    position: usize,
    entry: &Entry,
    assist_actions: &[AssistAction],
) -> Vec<(String, PromptAction)> {
    let ask = |(option, choice): (usize, &Choice)| {
        let row = format!(
            "Ask about {}{}",
            row_lead(&entry.question, option),
            text::one_line(&unstyled(&choice.label))
        );
        (row, PromptAction::Go(Step::AssistPrompt(position, option)))
    };
    let choices = entry.question.choices();
    let rows = |action: AssistAction| {
        let next = match action {
            AssistAction::Ask => return choices.iter().enumerate().map(ask).collect(),
            AssistAction::More => PromptAction::Assist(Task::More),
            AssistAction::Reword => PromptAction::Assist(Task::Review),
            AssistAction::Undo | AssistAction::RemoveGenerated => PromptAction::UndoAssist(action),
            AssistAction::Model => PromptAction::Go(Step::Model(position)),
        };
        vec![(action.label().to_owned(), next)]
    };
    let back = ("Back".to_owned(), PromptAction::Go(Step::Question(position)));
    assist_actions.iter().copied().flat_map(rows).chain([back]).collect()
}

fn summary_rows(interview: &Interview) -> Vec<(String, PromptAction)> {
    let change = |(number, (position, summary))| {
        (format!("{number}. {summary}"), PromptAction::Go(Step::Question(position)))
    };
    let mut rows = match (interview.is_live(), interview.wants_person()) {
        (false, _) => vec![("Submit".to_owned(), PromptAction::Submit)],
        (true, true) => vec![("Go on".to_owned(), PromptAction::Next)],
        (true, false) => Vec::new(),
    };
    rows.extend((1_usize..).zip(summaries(interview)).map(change));
    rows.push(("Add a note on the whole…".to_owned(), PromptAction::Go(Step::Note(None))));
    rows
}
