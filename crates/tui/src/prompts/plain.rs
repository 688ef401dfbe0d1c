//! Numbered prompts and typed lines, with no escape codes or redrawing.

use querent_core::assist::{CHIPS, Task};
use querent_core::{Entry, Interview, Kind, text};

use super::wording::{describe, describe_choice, indented, summaries};
use super::{Move, Step, Walk};
use crate::consultation::has_model;
use crate::content::spoken;
use crate::{InterviewHandle, course};

const HELP: &str = "\
/skip        skip this question
/note TEXT   a note on this question; in the review, on the whole
/chat        ask to talk about this question first
/accept      take every open recommendation
/back /next  the previous or next question
/review      go to the review
/cancel      send nothing
End a line with \\ to go on to another line.";

const MODEL_HELP: &str = "\
/more        have a model add options
/reword      have it review the wording; /undo takes that back
/ask N TEXT  ask it about option N
/model NAME  use another model; /model alone, the usual one";

pub struct Plain {
    walk: Walk,
    /// The step whose text was last printed. A retry prints only what changed.
    printed: Option<Step>,
    /// Lines that ended in a backslash.
    continued: String,
    /// Whether the last prompt said that nothing is open.
    rests: bool,
}

impl Plain {
    pub fn new(interview: &Interview) -> Self {
        Self { walk: Walk::new(interview), printed: None, continued: String::new(), rests: false }
    }

    /// What to print before reading the next line.
    pub fn prompt(&mut self, interview: &Interview) -> String {
        if !self.continued.is_empty() {
            return "> ".to_owned();
        }
        let mut lines: Vec<String> = self.walk.remark.take().into_iter().collect();
        if self.walk.put_question(interview) {
            self.printed = None;
        }
        self.rests = self.walk.step == Step::Review && !interview.wants_person();
        // What a model says is not to be pushed off the screen by the same question again.
        let step = if let Step::Waiting(at) = self.walk.step {
            Step::Question(at)
        } else {
            self.walk.step.clone()
        };
        let is_new = self.printed.replace(step.clone()) != Some(step);
        match &self.walk.step {
            Step::Question(position) if is_new => lines.extend(question(interview, *position)),
            Step::Review if is_new => lines.extend(review(interview)),
            _ => {}
        }
        lines.push(self.instruction(interview));
        format!("{}\n> ", lines.join("\n"))
    }

    /// Whether there is something to print although no line has come. A question that arrives is
    /// only announced, since half a line may have been typed for something else.
    pub fn has_news(&mut self, desk: &dyn InterviewHandle) -> bool {
        let has_arrived = self.rests && desk.interview().wants_person();
        self.continued.is_empty() && (self.walk.hear_model(desk) || has_arrived)
    }

    /// Whether `line` would be taken as the person's own words.
    pub fn takes_as_words(&self, line: &str, interview: &Interview) -> bool {
        let entry = self.walk.position().map(|position| &interview.entries[position]);
        let is_prose =
            entry.is_some_and(|it| !matches!(it.question.kind, Kind::Number | Kind::Image));
        let is_phrase = matches!(self.walk.step, Step::Phrase(..));
        match self.interpret(line, interview) {
            Ok(Move::Write(_)) => is_prose && !is_phrase,
            other => matches!(other, Ok(Move::Note(..))),
        }
    }

    pub fn reply(&mut self, line: &str, desk: &mut dyn InterviewHandle) {
        let line = text::clean(line);
        if let Some(start) = line.strip_suffix('\\') {
            self.continued.extend([start, "\n"]);
            return;
        }
        let whole = std::mem::take(&mut self.continued) + &line;
        match self.interpret(&whole, desk.interview()) {
            Ok(next) => self.walk.make(next, desk),
            Err(help) if help == HELP && has_model(desk) => {
                self.walk.remark = Some(format!("{MODEL_HELP}\n{HELP}"));
            }
            Err(remark) => self.walk.remark = Some(remark),
        }
    }

    fn instruction(&self, interview: &Interview) -> String {
        if let Some(request) = &self.walk.consultation.request {
            return format!("{} Enter stops it.", request.activity());
        }
        let Some(position) = self.walk.position() else {
            let outlook = course::outlook(interview);
            return match (interview.is_live(), interview.wants_person()) {
                (false, _) => {
                    "Press Enter to submit, or type a question's number to change it.".into()
                }
                (true, true) => format!("{outlook}. Press Enter to go on."),
                (true, false) => format!("{outlook} Type a number to answer again, or /note TEXT."),
            };
        };
        if interview.obstacle(position).is_some() {
            return "Press Enter to go on.".into();
        }
        let Entry { question, response } = &interview.entries[position];
        let what = match (&self.walk.step, question.kind) {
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

    fn interpret(&self, line: &str, interview: &Interview) -> Result<Move, String> {
        let position = self.walk.position();
        let about = position.filter(|at| interview.entries[*at].takes_answer());
        if matches!(self.walk.step, Step::Waiting(_)) {
            return match line.trim() {
                "" | "/back" => Ok(Move::Stop),
                "/cancel" => Ok(Move::Cancel),
                _ => Err("That was not taken.".into()),
            };
        }
        if let Some(help) = for_model(line.trim()) {
            return Ok(help);
        }
        if let Some(note) = line.trim_start().strip_prefix("/note ") {
            return Ok(Move::Note(about, note.to_owned()));
        }
        // Any other command is the whole line, so "/cancel is the broken route" is an answer.
        Ok(match (line.trim(), &self.walk.step) {
            ("/help" | "?", _) => return Err(HELP.into()),
            ("/note", _) => return Err("Write the note after /note.".into()),
            ("/skip", _) if position.is_some() => Move::Skip,
            ("/chat", _) if position.is_some() => Move::Discuss,
            ("/accept", _) => Move::AcceptAll,
            ("/back", Step::Question(_) | Step::Review) => Move::Previous,
            ("/back", _) => Move::Go(self.walk.home()),
            ("/next", _) => Move::Next,
            ("/review", _) => Move::Go(Step::Review),
            ("/cancel", _) => Move::Cancel,
            (_, Step::Review) => in_review(line.trim(), interview)?,
            ("", Step::Question(at)) if interview.obstacle(*at).is_some() => Move::Next,
            (_, Step::Question(position)) => {
                on_question(line, *position, &interview.entries[*position])?
            }
            ("", _) => return Err("Nothing is entered yet.".into()),
            _ => Move::Write(line.to_owned()),
        })
    }
}

fn for_model(line: &str) -> Option<Move> {
    let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
    Some(match (command, rest) {
        ("/more", "") => Move::Consult(Task::More),
        ("/reword", "") => Move::Consult(Task::Review),
        ("/undo", "") => Move::UndoReview,
        ("/model", name) if !name.contains(' ') => Move::UseModel(name.into()),
        ("/ask", _) => {
            let (number, prompt) = rest.split_once(' ').unwrap_or((rest, CHIPS[0]));
            let option = number.parse::<usize>().ok()?.checked_sub(1)?;
            Move::Consult(Task::Ask { option, prompt: prompt.into() })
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

fn in_review(line: &str, interview: &Interview) -> Result<Move, String> {
    if interview.is_live() && line.is_empty() {
        return Ok(Move::Next);
    }
    let submits = ["", "y", "yes", "submit", "/submit"].contains(&line.to_lowercase().as_str());
    if submits && !interview.is_live() {
        return Ok(Move::Submit);
    }
    let rows = summaries(interview);
    let row = numbers(line).and_then(|numbers| rows.get(numbers.first()?.checked_sub(1)?));
    row.map(|(position, _)| Move::Go(Step::Question(*position)))
        .ok_or_else(|| "Nothing was sent. /note TEXT adds a note, and /cancel cancels.".into())
}

/// An empty line keeps what the person already gave, and never takes a default.
fn on_question(line: &str, position: usize, entry: &Entry) -> Result<Move, String> {
    let Entry { question, response } = entry;
    let count = question.choices().len();
    if line.trim().is_empty() {
        let draft = response.draft.clone();
        return match response.decision {
            _ if entry.has_unconfirmed_draft() => Ok(Move::Choose(draft.selected, draft.text)),
            Some(_) if response.flags.stale => Err("Answer again, or /next for later.".into()),
            None if entry.takes_answer() => Err("Nothing is chosen. /skip skips this.".into()),
            _ => Ok(Move::Next),
        };
    }
    if !question.kind.has_choices() {
        return Ok(Move::Write(line.to_owned()));
    }
    let Some(numbers) = numbers(line) else {
        let name = line.trim();
        let named = name.strip_prefix('=').unwrap_or(name);
        return Ok(match question.choices_named(named)[..] {
            [only] => Move::Choose(vec![only], String::new()),
            _ if question.kind == Kind::Multi && name == "none" => {
                Move::Choose(Vec::new(), String::new())
            }
            _ => Move::Write(line.to_owned()),
        });
    };
    let rows = count + usize::from(question.allow_other) + usize::from(question.allow_chat);
    if let ([number], [labelled]) = (&numbers[..], &question.choices_named(line.trim())[..]) {
        if *number == labelled + 1 || !(1..=rows).contains(number) {
            return Ok(Move::Choose(vec![*labelled], String::new()));
        }
        return Err(format!(
            "Type #{number} for row {number}, or ={number} for the option called {number}."
        ));
    }
    let words = question.allow_other.then_some(count + 1);
    let chat = question.allow_chat.then_some(words.unwrap_or(count) + 1);
    let (options, extras): (Vec<usize>, Vec<usize>) =
        numbers.iter().partition(|it| (1..=count).contains(*it));
    let selected: Vec<usize> = options.into_iter().map(|number| number - 1).collect();
    match extras[..] {
        [] => Ok(Move::Choose(selected, String::new())),
        [only] if Some(only) == words => Ok(Move::Go(Step::Words(position, selected))),
        [only] if Some(only) == chat && selected.is_empty() => Ok(Move::Discuss),
        _ => Err(format!("The options are 1 to {count}.")),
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
