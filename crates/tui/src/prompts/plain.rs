//! Numbered prompts and typed lines, with no escape codes or redrawing.

use querent_core::assist::{CHIPS, Task};
use querent_core::{Entry, Interview, Kind, text};

use super::wording::{describe, describe_choice, indented, summaries};
use super::{PromptAction, PromptFlow, Step};
use crate::assist::has_model;
use crate::content::spoken;
use crate::{InterviewHandle, navigation};

const HELP: &str = "\
/skip        skip this question
/note TEXT   a note on this question; in the review, on the whole
/chat        ask to talk about this question first
/accept      take every open recommendation
/back /next  the previous or next question
/review      go to the review
/cancel      send nothing
End a line with \\ to go on to another line.";

const ASSIST_COMMANDS: &str = "\
/more        have a model add options
/reword      have it review the wording; /undo takes that back
/ask N TEXT  ask it about option N
/model NAME  use another model; /model alone, the usual one";

/// Why a typed line did nothing. Its text is printed before the next prompt.
#[derive(Debug, thiserror::Error)]
enum LineError {
    #[error("{HELP}")]
    WantsHelp,
    #[error("That was not taken.")]
    ModelBusy,
    #[error("Nothing is entered yet.")]
    Empty,
    #[error("Write the note after /note.")]
    EmptyNote,
    #[error("Nothing is chosen. /skip skips this.")]
    NothingChosen,
    #[error("Answer again, or /next for later.")]
    Stale,
    #[error("Nothing was sent. /note TEXT adds a note, and /cancel cancels.")]
    NotSubmitted,
    #[error("Type #{0} for row {0}, or ={0} for the option called {0}.")]
    AmbiguousNumber(usize),
    #[error("The options are 1 to {count}.")]
    NoSuchOption { count: usize },
}

pub struct Plain {
    flow: PromptFlow,
    /// The step whose text was last printed. A retry prints only what changed.
    printed: Option<Step>,
    /// Lines that ended in a backslash.
    continued: String,
    /// Whether the last prompt said that nothing is open.
    is_resting: bool,
}

impl Plain {
    pub fn new(interview: &Interview) -> Self {
        Self {
            flow: PromptFlow::new(interview),
            printed: None,
            continued: String::new(),
            is_resting: false,
        }
    }

    /// What to print before reading the next line.
    pub fn prompt(&mut self, interview: &Interview) -> String {
        if !self.continued.is_empty() {
            return "> ".to_owned();
        }
        let mut lines: Vec<String> = self.flow.remark.take().into_iter().collect();
        if self.flow.record_shown(interview) {
            self.printed = None;
        }
        self.is_resting = self.flow.step == Step::Review && !interview.wants_person();
        // Do not print the question again after a model's reply, or it would push the reply away.
        let step = if let Step::Waiting(at) = self.flow.step {
            Step::Question(at)
        } else {
            self.flow.step.clone()
        };
        let is_new = self.printed.replace(step.clone()) != Some(step);
        match &self.flow.step {
            Step::Question(position) if is_new => lines.extend(question(interview, *position)),
            Step::Review if is_new => lines.extend(review(interview)),
            _ => {}
        }
        lines.push(self.instruction(interview));
        format!("{}\n> ", lines.join("\n"))
    }

    /// Whether there is something to print although no line has come. A question that arrives is
    /// only announced, since half a line may have been typed for something else.
    pub fn has_output(&mut self, handle: &dyn InterviewHandle) -> bool {
        let has_arrived = self.is_resting && handle.interview().wants_person();
        self.continued.is_empty() && (self.flow.poll_assist(handle) || has_arrived)
    }

    /// Whether `line` would be taken as the person's own words.
    pub fn takes_as_words(&self, line: &str, interview: &Interview) -> bool {
        let entry = self.flow.position().map(|position| &interview.entries[position]);
        let is_prose =
            entry.is_some_and(|it| !matches!(it.question.kind, Kind::Number | Kind::Image));
        let is_phrase = matches!(self.flow.step, Step::Phrase(..));
        match self.interpret(line, interview) {
            Ok(PromptAction::Write(_)) => is_prose && !is_phrase,
            other => matches!(other, Ok(PromptAction::Note(..))),
        }
    }

    pub fn reply(&mut self, line: &str, handle: &mut dyn InterviewHandle) {
        let line = text::clean(line);
        if let Some(start) = line.strip_suffix('\\') {
            self.continued.extend([start, "\n"]);
            return;
        }
        let whole = std::mem::take(&mut self.continued) + &line;
        match self.interpret(&whole, handle.interview()) {
            Ok(next) => self.flow.perform(next, handle),
            Err(LineError::WantsHelp) if has_model(handle) => {
                self.flow.remark = Some(format!("{ASSIST_COMMANDS}\n{HELP}"));
            }
            Err(why) => self.flow.remark = Some(why.to_string()),
        }
    }

    fn instruction(&self, interview: &Interview) -> String {
        if let Some(request) = &self.flow.assist.request {
            return format!("{} Enter stops it.", request.activity());
        }
        let Some(position) = self.flow.position() else {
            let summary = navigation::live_summary(interview);
            return match (interview.is_live(), interview.wants_person()) {
                (false, _) => {
                    "Press Enter to submit, or type a question's number to change it.".into()
                }
                (true, true) => format!("{summary}. Press Enter to go on."),
                (true, false) => format!("{summary} Type a number to answer again, or /note TEXT."),
            };
        };
        if interview.obstacle(position).is_some() {
            return "Press Enter to go on.".into();
        }
        let Entry { question, response } = &interview.entries[position];
        let what = match (&self.flow.step, question.kind) {
            (Step::Phrase(..), _) => {
                return format!(
                    "This is dangerous. Type \"{}\" to confirm, or /back.",
                    question.phrase()
                );
            }
            (Step::Words(..) | Step::Note(_), _) | (_, Kind::Text) => "Type your answer",
            (_, Kind::Info) => return "Press Enter to go on.".into(),
            (_, Kind::Number) => "Type a number",
            (_, Kind::Image) if response.draft.attachments.is_empty() => "Type an image's path",
            (_, Kind::Image) => "Attached. Press Enter to go on, or type another path",
            (_, Kind::Multi) => "Type one or more numbers, such as 1 3, or \"none\"",
            _ if question.allow_other => "Type a number, or your own words",
            _ => "Type a number",
        };
        format!("{what}. /help lists commands.")
    }

    fn interpret(&self, line: &str, interview: &Interview) -> Result<PromptAction, LineError> {
        let position = self.flow.position();
        let about = position.filter(|at| interview.entries[*at].takes_answer());
        if matches!(self.flow.step, Step::Waiting(_)) {
            return match line.trim() {
                "" | "/back" => Ok(PromptAction::Stop),
                "/cancel" => Ok(PromptAction::Cancel),
                _ => Err(LineError::ModelBusy),
            };
        }
        if let Some(action) = assist_command(line.trim()) {
            return Ok(action);
        }
        if let Some(note) = line.trim_start().strip_prefix("/note ") {
            return Ok(PromptAction::Note(about, note.to_owned()));
        }
        // Any other command is the whole line, so "/cancel is the broken route" is an answer.
        Ok(match (line.trim(), &self.flow.step) {
            ("/help" | "?", _) => return Err(LineError::WantsHelp),
            ("/note", _) => return Err(LineError::EmptyNote),
            ("/skip", _) if position.is_some() => PromptAction::Skip,
            ("/chat", _) if position.is_some() => PromptAction::Discuss,
            ("/accept", _) => PromptAction::AcceptAll,
            ("/back", Step::Question(_) | Step::Review) => PromptAction::Previous,
            ("/back", _) => PromptAction::Go(self.flow.page_step()),
            ("/next", _) => PromptAction::Next,
            ("/review", _) => PromptAction::Go(Step::Review),
            ("/cancel", _) => PromptAction::Cancel,
            (_, Step::Review) => in_review(line.trim(), interview)?,
            ("", Step::Question(at)) if interview.obstacle(*at).is_some() => PromptAction::Next,
            (_, Step::Question(position)) => {
                on_question(line, *position, &interview.entries[*position])?
            }
            ("", _) => return Err(LineError::Empty),
            _ => PromptAction::Write(line.to_owned()),
        })
    }
}

fn assist_command(line: &str) -> Option<PromptAction> {
    let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
    Some(match (command, rest) {
        ("/more", "") => PromptAction::Assist(Task::More),
        ("/reword", "") => PromptAction::Assist(Task::Review),
        ("/undo", "") => PromptAction::UndoReview,
        ("/model", name) if !name.contains(' ') => PromptAction::UseModel(name.into()),
        ("/ask", _) => {
            let (number, prompt) = rest.split_once(' ').unwrap_or((rest, CHIPS[0]));
            let option = number.parse::<usize>().ok()?.checked_sub(1)?;
            PromptAction::Assist(Task::Ask { option, prompt: prompt.into() })
        }
        _ => return None,
    })
}

fn question(interview: &Interview, position: usize) -> Vec<String> {
    let question = &interview.entries[position].question;
    let mut lines = vec![String::new()];
    lines.extend(describe(interview, position));
    let mut rows: Vec<String> = Vec::new();
    for choice in question.choices() {
        let preview = choice.preview.as_ref().map(|it| format!("\nPreview:\n{}", spoken(it)));
        let row = describe_choice(interview, question, choice) + &preview.unwrap_or_default();
        rows.push(indented(&row));
    }
    if question.kind.has_choices() {
        rows.extend(question.allow_other.then(|| "Something else".into()));
        rows.extend(question.allow_chat.then(|| "Chat about this".into()));
    }
    lines.extend((1..).zip(rows).map(|(number, row)| format!("  {number}. {row}")));
    lines
}

fn review(interview: &Interview) -> Vec<String> {
    let rows =
        (1..).zip(summaries(interview)).map(|(number, (_, row))| format!("  {number}. {row}"));
    let heading = if interview.is_live() { "All questions" } else { "Review" };
    [String::new(), heading.to_owned()].into_iter().chain(rows).collect()
}

fn in_review(line: &str, interview: &Interview) -> Result<PromptAction, LineError> {
    if interview.is_live() && line.is_empty() {
        return Ok(PromptAction::Next);
    }
    let submits = ["", "y", "yes", "submit", "/submit"].contains(&line.to_lowercase().as_str());
    if submits && !interview.is_live() {
        return Ok(PromptAction::Submit);
    }
    let rows = summaries(interview);
    let row = numbers(line).and_then(|numbers| rows.get(numbers.first()?.checked_sub(1)?));
    row.map(|(position, _)| PromptAction::Go(Step::Question(*position)))
        .ok_or(LineError::NotSubmitted)
}

/// An empty line keeps what the person already gave, and never takes a default.
fn on_question(line: &str, position: usize, entry: &Entry) -> Result<PromptAction, LineError> {
    let Entry { question, response } = entry;
    let count = question.choices().len();
    if line.trim().is_empty() {
        let draft = response.draft.clone();
        return match response.decision {
            _ if entry.has_unconfirmed_draft() => {
                Ok(PromptAction::Choose(draft.selected, draft.text))
            }
            Some(_) if response.flags.stale => Err(LineError::Stale),
            None if entry.takes_answer() => Err(LineError::NothingChosen),
            _ => Ok(PromptAction::Next),
        };
    }
    if !question.kind.has_choices() {
        return Ok(PromptAction::Write(line.to_owned()));
    }
    let Some(numbers) = numbers(line) else {
        let name = line.trim();
        let named = name.strip_prefix('=').unwrap_or(name);
        return Ok(match question.choices_named(named)[..] {
            [only] => PromptAction::Choose(vec![only], String::new()),
            _ if question.kind == Kind::Multi && name == "none" => {
                PromptAction::Choose(Vec::new(), String::new())
            }
            _ => PromptAction::Write(line.to_owned()),
        });
    };
    let rows = count + usize::from(question.allow_other) + usize::from(question.allow_chat);
    if let ([number], [labelled]) = (&numbers[..], &question.choices_named(line.trim())[..]) {
        if *number == labelled + 1 || !(1..=rows).contains(number) {
            return Ok(PromptAction::Choose(vec![*labelled], String::new()));
        }
        return Err(LineError::AmbiguousNumber(*number));
    }
    let words = question.allow_other.then_some(count + 1);
    let chat = question.allow_chat.then_some(words.unwrap_or(count) + 1);
    let (options, extras): (Vec<usize>, Vec<usize>) =
        numbers.iter().partition(|it| (1..=count).contains(*it));
    let selected: Vec<usize> = options.into_iter().map(|number| number - 1).collect();
    match extras[..] {
        [] => Ok(PromptAction::Choose(selected, String::new())),
        [only] if Some(only) == words => Ok(PromptAction::Go(Step::Words(position, selected))),
        [only] if Some(only) == chat && selected.is_empty() => Ok(PromptAction::Discuss),
        _ => Err(LineError::NoSuchOption { count }),
    }
}

/// The numbers on a line that holds nothing else.
fn numbers(line: &str) -> Option<Vec<usize>> {
    let line: String = line.chars().map(text::half_width).collect();
    let parts = line.split(|c: char| c == ',' || c.is_whitespace()).filter(|part| !part.is_empty());
    parts
        .map(|part| part.trim_start_matches('#').parse().ok())
        .collect::<Option<Vec<_>>>()
        .filter(|all| !all.is_empty())
}
