//! Asking one prompt at a time, for surfaces that cannot draw: [`plain`] lines for screen readers
//! and dumb terminals, and a host's own [`dialogs`]. Both take the same [`Walk`].

pub mod dialogs;
pub mod plain;

use querent_core::{
    AnswerReport, Choice, Conviction, Draft, Edit, Entry, Interview, Kind, Question, Rejection,
    Weight,
};

use crate::content::spoken as unmarked;
use crate::{Declined, Desk};

/// A way through an interview, and where it stands.
pub struct Walk {
    step: Step,
    /// What the last reply led to, for the person to hear before the next prompt.
    remark: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
enum Step {
    Question(usize),
    /// Own words for a question, to go with these options.
    Words(usize, Vec<usize>),
    Phrase(usize, Draft),
    /// A note on a question, or on the whole.
    Note(Option<usize>),
    Review,
}

#[derive(Debug, Clone, PartialEq)]
enum Move {
    /// Answers with these options, and these words if any.
    Choose(Vec<usize>, String),
    /// Ticks or unticks, without answering yet.
    Toggle(usize),
    /// Text for the step that asked for it.
    Write(String),
    Discuss,
    Skip,
    AcceptAll,
    Note(Option<usize>, String),
    Go(Step),
    Previous,
    Next,
    Submit,
    Cancel,
}

impl Walk {
    pub fn new(interview: &Interview) -> Self {
        Self { step: interview.next_open(None).map_or(Step::Review, Step::Question), remark: None }
    }

    fn position(&self) -> Option<usize> {
        match self.step {
            Step::Question(at) | Step::Words(at, _) | Step::Phrase(at, _) => Some(at),
            Step::Note(at) => at,
            Step::Review => None,
        }
    }

    /// The step that a sub-step, such as a note, returns to.
    fn home(&self) -> Step {
        self.position().map_or(Step::Review, Step::Question)
    }

    fn make(&mut self, next: Move, desk: &mut dyn Desk) {
        let outcome = desk.edit(Edit::Touch).and_then(|()| self.try_move(next, desk));
        if let Err(why) = outcome {
            self.remark = Some(why.to_string());
        }
    }

    fn try_move(&mut self, next: Move, desk: &mut dyn Desk) -> Result<(), Declined> {
        let entry = self.position().map(|position| desk.interview().entries[position].clone());
        let question = entry.as_ref().map(|entry| entry.question.id.clone()).unwrap_or_default();
        let draft = entry.as_ref().map(|entry| entry.response.draft.clone()).unwrap_or_default();
        match next {
            Move::Choose(selected, text) => {
                self.answer(Draft { selected, text, ..draft }, None, desk)?
            }
            Move::Toggle(position) => {
                let selected = draft.toggled(position);
                desk.edit(Edit::Select { question, selected })?;
            }
            Move::Write(text) => self.write(text, entry, desk)?,
            Move::Discuss => {
                desk.edit(Edit::Discuss { question }).and_then(|()| self.go_on(desk))?
            }
            Move::Skip => desk.edit(Edit::Skip { question }).and_then(|()| self.go_on(desk))?,
            Move::AcceptAll => {
                desk.edit(Edit::AcceptRecommendations)?;
                self.step = Step::Review;
            }
            Move::Note(about, text) => {
                let question = about.map(|_| question);
                desk.edit(Edit::Note { question, text })?;
                self.remark = Some("Note kept.".into());
                self.step = self.home();
            }
            Move::Go(step) => self.step = step,
            Move::Previous => {
                let mut earlier = desk.interview().asked().into_iter().rev();
                let previous = earlier.find(|at| self.position().is_none_or(|now| *at < now));
                self.step = previous.map_or(self.home(), Step::Question);
            }
            Move::Next if entry.is_some_and(|entry| !entry.takes_answer()) => self.go_on(desk)?,
            Move::Next => self.advance(desk.interview()),
            Move::Submit => desk.edit(Edit::Submit)?,
            Move::Cancel => desk.edit(Edit::Cancel)?,
        }
        Ok(())
    }

    fn write(
        &mut self,
        text: String,
        entry: Option<Entry>,
        desk: &mut dyn Desk,
    ) -> Result<(), Declined> {
        match (self.step.clone(), entry) {
            (Step::Phrase(_, draft), _) => self.answer(draft, Some(text), desk),
            (Step::Note(about), _) => self.try_move(Move::Note(about, text), desk),
            (_, Some(Entry { question, .. })) if question.kind == Kind::Image => {
                self.step = self.home();
                desk.attach(&question.id, &text).map(|remark| self.remark = remark)
            }
            (Step::Words(_, selected), _) => self.try_move(Move::Choose(selected, text), desk),
            (_, Some(entry)) if entry.takes_answer() => {
                self.try_move(Move::Choose(Vec::new(), text), desk)
            }
            _ => Err(Rejection::TakesNoAnswer.into()),
        }
    }

    fn answer(
        &mut self,
        draft: Draft,
        phrase: Option<String>,
        desk: &mut dyn Desk,
    ) -> Result<(), Declined> {
        let Some(position) = self.position() else { return Ok(()) };
        let question = desk.interview().entries[position].question.id.clone();
        // Kept first, so that words which the rules decline are still there as a draft.
        if phrase.is_none() && !draft.text.is_empty() {
            desk.edit(Edit::Type { question: question.clone(), text: draft.text.clone() })?;
        }
        let was_typed = phrase.is_some();
        match desk.edit(Edit::Answer { question, draft: draft.clone(), phrase }) {
            Ok(()) => return self.go_on(desk),
            Err(Declined::Rule(Rejection::NeedsPhrase(_))) => {
                self.remark = was_typed.then(|| "That is not the phrase.".into());
                self.step = Step::Phrase(position, draft);
            }
            Err(why @ Declined::Rule(Rejection::NeedsText(_))) => {
                self.step = Step::Words(position, draft.selected);
                return Err(why);
            }
            Err(why) => return Err(why),
        }
        Ok(())
    }

    fn go_on(&mut self, desk: &mut dyn Desk) -> Result<(), Declined> {
        if desk.interview().is_lone() {
            return desk.edit(Edit::Submit);
        }
        self.advance(desk.interview());
        Ok(())
    }

    fn advance(&mut self, interview: &Interview) {
        let next = self.position().and_then(|position| interview.next_open(Some(position)));
        self.step = next.map_or(Step::Review, Step::Question);
    }
}

/// A question with all that belongs to it but its options, as running text.
fn describe(interview: &Interview, position: usize) -> Vec<String> {
    let entry = &interview.entries[position];
    let Entry { question, response } = entry;
    let asked = interview.asked();
    let mut lines = Vec::new();
    if position == 0 {
        lines.extend(interview.brief.title.clone());
        lines.extend(interview.brief.context.as_deref().map(unmarked));
    }
    let place = asked.iter().position(|at| *at == position).filter(|_| asked.len() > 1);
    let place = place.map(|at| format!("Question {} of {}", at + 1, asked.len()));
    let weight =
        question.weight.map(|it| if it == Weight::Critical { "critical" } else { "minor" });
    let heading = [place.as_deref(), question.header.as_deref(), weight];
    let heading = heading.into_iter().flatten().collect::<Vec<_>>().join(", ");
    lines.extend((!heading.is_empty()).then_some(heading));
    lines.push(format!("{}{}", if question.dangerous { "Dangerous: " } else { "" }, question.text));
    lines.extend(question.context.as_deref().map(unmarked));
    lines.extend(question.range().map(|range| format!("A number {range}.")));
    lines.extend(question.default_text().map(|text| format!("Suggested: {text}")));
    if response.decision.is_some() {
        lines.push(format!("So far: {}", AnswerReport::decided(entry).summary()));
    }
    if entry.has_unconfirmed_draft() {
        let draft = querent_core::Content::of_draft(question, &response.draft);
        lines.push(format!("Not confirmed yet: {}", draft.summary()));
    }
    lines
}

fn describe_choice(question: &Question, choice: &Choice) -> String {
    let advice = match (choice.recommended, question.conviction) {
        (true, Some(Conviction::Slight)) => " (slightly recommended)",
        (true, Some(Conviction::Strong)) => " (strongly recommended)",
        (true, None) => " (recommended)",
        (false, _) if question.is_default(choice) => " (default)",
        (false, _) => "",
    };
    let description = choice.description.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
    let reason = choice.reason.as_ref().map(|it| format!(" (why: {it})")).unwrap_or_default();
    format!("{}{advice}{description}{reason}", choice.label)
}

/// One line for each question that a submit would report, with its position.
fn summaries(interview: &Interview) -> Vec<(usize, String)> {
    let asked = interview.asked().into_iter().map(|at| (at, &interview.entries[at]));
    let summary = |(at, entry): (usize, &Entry)| {
        let report = AnswerReport::decided(entry);
        let draft = if entry.has_unconfirmed_draft() { "; a draft will not be sent" } else { "" };
        (at, format!("{}: {}{draft}", report.name, report.summary()))
    };
    asked.filter(|(_, entry)| entry.takes_answer()).map(summary).collect()
}
