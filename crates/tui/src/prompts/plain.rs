//! Numbered prompts and typed lines, with no escape codes or redrawing.

use querent_core::document::unstyled;
use querent_core::secret::{Destination, SecretValue};
use querent_core::{Entry, Interview, Kind, RuleError, text};

use super::line_meaning::{LineError, assist_command, in_summary, on_question};
use super::script::ScriptPrompt;
use super::wording::{describe, describe_choice, indented, summaries, uploads};
use super::{PromptAction, PromptFlow, Step, note, review, secret};
use crate::assist::has_model;
use crate::content::spoken;
use crate::unsent::left_behind;
use crate::{EditError, InterviewHandle, navigation};

pub(super) const HELP: &str = "\
/skip        skip this question
/note TEXT   add to the note on this question; in the review, on the whole
/clear-note  remove that note
/chat        ask to talk about this question first
/accept      take every open recommendation
/back /next  the previous or next question
/review      go to the review
/cancel      send nothing
End a line with \\ to go on to another line.";

const ASSIST_COMMANDS: &str = "\
/more        have a model add options; /remove takes them away
/reword      have it review the wording; /undo takes that back
/ask N TEXT  ask it about option N
/model NAME  use another model; /model alone, the usual one";

pub struct Plain {
    flow: PromptFlow,
    /// Set for a script's question, which has none of the flow's commands.
    script: Option<ScriptPrompt>,
    /// The step whose text was last printed. A retry prints only what changed.
    printed: Option<Step>,
    /// The lines so far of a reply that goes on.
    continued: String,
    /// The note that those lines add to, as it was before they were stored in it.
    note_before: Option<String>,
    /// Whether the last prompt said that nothing is open.
    is_resting: bool,
    /// The secrets that were saved here. Nothing shows as one is typed, so people enter it again.
    saved: Vec<SecretValue>,
    /// Where the secret goes that the prompt asks for.
    destination: Result<Destination, EditError>,
}

impl Plain {
    pub fn new(interview: &Interview) -> Self {
        Self {
            flow: PromptFlow::new(interview),
            script: ScriptPrompt::of(interview),
            printed: None,
            continued: String::new(),
            note_before: None,
            is_resting: false,
            saved: Vec::new(),
            destination: Err(EditError::NoSecrets),
        }
    }

    /// Call it before each prompt, where a line can be read without showing it.
    pub fn find_destination(&mut self, handle: &dyn InterviewHandle) {
        if let Some(question) = self.flow.question(handle.interview()).filter(|it| it.is_secret())
            && !self.is_continued()
        {
            self.destination = handle.secret_destination(&question.id);
        }
    }

    /// Whether the last prompt asked for a secret, so that the reply must not show.
    pub fn asks_secret(&self) -> bool {
        self.flow.shown_secret().is_some()
    }

    /// Whether `line` would be taken as a secret, or as a part of one.
    pub fn takes_as_secret(&self, line: &str) -> bool {
        self.asks_secret() && (self.is_continued() || !secret::is_command(line))
    }

    /// What to print before reading the next line.
    pub fn prompt(&mut self, interview: &Interview) -> String {
        if !self.continued.is_empty() {
            return "> ".to_owned();
        }
        if let Some(script) = &mut self.script {
            return script.prompt(interview);
        }
        let mut lines: Vec<String> = self.flow.remark.take().into_iter().collect();
        if self.flow.record_shown(interview) {
            self.printed = None;
        }
        self.is_resting = self.flow.step == Step::Summary && !interview.wants_person();
        let is_new = match &self.flow.step {
            // Unless it has changed, the question is not printed again after the model's reply.
            Step::Waiting(at) => {
                self.printed = self.printed.is_some().then_some(Step::Question(*at));
                false
            }
            step => self.printed.replace(step.clone()).as_ref() != Some(step),
        };
        match &self.flow.step {
            Step::Question(position) if is_new => {
                lines.extend(question(interview, *position));
                self.flow.next_line = 1 + review::PAGE_LINES;
            }
            Step::Summary if is_new => lines.extend(summary(interview)),
            Step::AcceptAll(offer) => lines.extend(offer.listed.iter().map(|(_, it)| it.clone())),
            _ => {}
        }
        lines.extend(
            uploads(interview).map(|uploads| format!("{uploads} /remove gives up on that.")),
        );
        lines.push(self.instruction(interview));
        format!("{}\n> ", lines.join("\n"))
    }

    /// Whether there is something to print although no line has come. A question that arrives is
    /// only announced, since half a line may have been typed for something else.
    pub fn has_output(&mut self, handle: &dyn InterviewHandle) -> bool {
        let has_arrived = self.is_resting && handle.interview().wants_person();
        self.continued.is_empty() && (self.flow.poll_assist(handle) || has_arrived)
    }

    /// Whether the last prompt said that nothing is open.
    pub fn is_resting(&self) -> bool {
        self.is_resting
    }

    /// Whether the next line belongs to the same reply as the last.
    pub fn is_continued(&self) -> bool {
        !self.continued.is_empty()
    }

    /// Whether `line` would be taken as the person's own words.
    pub fn takes_as_words(&self, line: &str, interview: &Interview) -> bool {
        if self.script.is_some() {
            return interview.entries[0].question.kind == Kind::Text;
        }
        if self.asks_secret() {
            return false;
        }
        let entry = self.flow.position().map(|position| &interview.entries[position]);
        let is_prose =
            entry.is_some_and(|it| !matches!(it.question.kind, Kind::Number | Kind::Image));
        let is_phrase = matches!(self.flow.step, Step::Phrase(..));
        match self.interpret(&format!("{}{line}", self.continued), interview) {
            Ok(PromptAction::Write(_)) => is_prose && !is_phrase,
            other => matches!(other, Ok(PromptAction::Note(..) | PromptAction::Comment(..))),
        }
    }

    pub fn reply(&mut self, line: &str, handle: &mut dyn InterviewHandle) {
        if self.takes_as_secret(line) {
            return self.reply_with_secret(line, handle);
        }
        if self.refuses_saved_secret(line) {
            return;
        }
        let line = text::clean(line);
        if let Some(script) = &mut self.script {
            return script.reply(&(std::mem::take(&mut self.continued) + &line), handle);
        }
        if let Some(start) = line.strip_suffix('\\').filter(|_| !self.asks_secret()) {
            return self.continue_after(start, handle);
        }
        let whole = std::mem::take(&mut self.continued) + &line;
        let action = self.interpret(&whole, handle.interview());
        self.note_before = None;
        match action {
            Ok(next) => self.flow.perform(next, handle),
            Err(LineError::WantsHelp)
                if self.flow.shown.as_ref().is_some_and(|it| it.kind == Kind::Review) =>
            {
                self.flow.remark = Some(format!("{}\n{HELP}", review::HELP));
            }
            Err(LineError::WantsHelp) if has_model(handle) => {
                self.flow.remark = Some(format!("{ASSIST_COMMANDS}\n{HELP}"));
            }
            Err(why) => self.flow.remark = Some(why.to_string()),
        }
    }

    fn reply_with_secret(&mut self, line: &str, handle: &mut dyn InterviewHandle) {
        let value = SecretValue::from(std::mem::take(&mut self.continued) + line);
        if value.is_unfinished() {
            return self.continued.extend([value.expose(), "\n"]);
        }
        let destination = self.destination.clone();
        match destination.and_then(|to| self.flow.give_secret(&value, &to, handle)) {
            Ok(()) => self.saved.push(value),
            Err(why) => {
                if why == RuleError::Withdrawn.into() {
                    self.flow.step = navigation::after(self.flow.page(), handle.interview()).into();
                }
                self.flow.remark = Some(why.to_string());
            }
        }
    }

    fn refuses_saved_secret(&mut self, text: &str) -> bool {
        let holds_one = self.saved.iter().any(|saved| saved.is_in(text));
        if holds_one {
            self.flow.remark =
                Some("That holds the secret that you saved, so it was not taken.".into());
        }
        holds_one
    }

    /// Takes the start of a reply that goes on in the next line.
    pub fn continue_after(&mut self, start: &str, handle: &mut dyn InterviewHandle) {
        if self.refuses_saved_secret(start) {
            return;
        }
        self.note_before = Some(self.earlier_note(handle.interview()).to_owned());
        self.continued.extend([&text::clean(start), "\n"]);
        self.keep_continued("", handle);
    }

    /// Stores the reply so far as a draft. `begun` is its line that has not ended.
    pub fn keep_continued(&self, begun: &str, handle: &mut dyn InterviewHandle) {
        let text = format!("{}{begun}", self.continued);
        if self.takes_as_words(begun, handle.interview())
            && let Ok(action) = self.interpret(text.trim_end(), handle.interview())
        {
            // What cannot be stored is declined again, and explained, when the reply ends.
            let _ = self.flow.keep_unfinished(action, handle);
        }
    }

    /// The question that a note is on, or `None` for the whole.
    fn note_subject(&self, interview: &Interview) -> Option<usize> {
        self.flow.position().filter(|at| interview.entries[*at].takes_answer())
    }

    /// The note that `/note` adds to.
    fn earlier_note<'a>(&'a self, interview: &'a Interview) -> &'a str {
        let stored = note(self.note_subject(interview), interview);
        self.note_before.as_deref().unwrap_or(stored).trim_end()
    }

    fn instruction(&self, interview: &Interview) -> String {
        if let Some(request) = &self.flow.assist.request {
            return format!("{} Enter stops it.", request.activity());
        }
        if matches!(self.flow.step, Step::AcceptAll(_)) {
            return "Type /accept again to send these, or press Enter to go back.".into();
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
        let has_numbers = question.has_row_numbers();
        let what = match (&self.flow.step, question.kind) {
            (Step::OptionText(_, option, _), _) => {
                let label = text::one_line(&unstyled(&question.choices()[*option].label));
                let kept = response
                    .draft
                    .clarification(*option)
                    .map(|it| format!(" Enter keeps {}.", text::quote(it)));
                return format!("{label} needs a few words from you.{}", kept.unwrap_or_default());
            }
            (Step::Phrase(..), _) => {
                return format!(
                    "This is dangerous. Type \"{}\" to confirm, or /back.",
                    question.phrase()
                );
            }
            (Step::Words(..), Kind::Review) => "What should change? Type it, or /back",
            (_, Kind::Review) => {
                "Type N: and a comment on line N, or 1 to approve, or 2 to request changes"
            }
            (Step::Words(..) | Step::Note(_), _) | (_, Kind::Text) => "Type your answer",
            (_, Kind::Info) => return "Press Enter to go on.".into(),
            (_, Kind::Secret) => return secret::instruction(&self.destination),
            (_, Kind::Number) => "Type a number",
            (_, Kind::Image) if response.draft.attachments.is_empty() => "Type an image's path",
            (_, Kind::Image) => "Attached. Press Enter to go on, or type another path",
            (_, Kind::Multi) if !has_numbers => "Type one or more of the options, or \"none\"",
            _ if !has_numbers && question.allow_other => "Type an option, or your own words",
            _ if !has_numbers => "Type an option",
            (_, Kind::Multi) => "Type one or more numbers, such as 1 3, or \"none\"",
            _ if question.allow_other => "Type a number, or your own words",
            _ => "Type a number",
        };
        format!("{what}. /help lists commands.")
    }

    fn interpret(&self, line: &str, interview: &Interview) -> Result<PromptAction, LineError> {
        let position = self.flow.position();
        let about = self.note_subject(interview);
        if matches!(self.flow.step, Step::Waiting(_)) {
            return match line.trim() {
                "" | "/back" => Ok(PromptAction::Stop),
                "/cancel" => Ok(PromptAction::Cancel),
                _ => Err(LineError::ModelBusy),
            };
        }
        if line.trim() == "/remove" && uploads(interview).is_some() {
            return Ok(PromptAction::RemoveUploads);
        }
        if let Some(action) = assist_command(line.trim(), self.flow.shown.as_deref()) {
            return Ok(action);
        }
        if let Some(note) = line.trim_start().strip_prefix("/note ") {
            return match self.earlier_note(interview) {
                _ if note.trim().is_empty() => Err(LineError::EmptyNote),
                "" => Ok(PromptAction::Note(about, note.to_owned())),
                earlier => Ok(PromptAction::Note(about, format!("{earlier}\n{note}"))),
            };
        }
        // Any other command is the whole line, so "/cancel is the broken route" is an answer.
        Ok(match (line.trim(), &self.flow.step) {
            ("/help" | "?", _) => return Err(LineError::WantsHelp),
            ("/note", _) => return Err(LineError::EmptyNote),
            ("/clear-note", _) => PromptAction::Note(about, String::new()),
            ("/skip", _) if position.is_some() => PromptAction::Skip,
            ("/chat", _) if position.is_some() => PromptAction::Discuss,
            ("/accept", _) => PromptAction::AcceptAll,
            ("/back", Step::Question(_) | Step::Summary) => PromptAction::Previous,
            ("/back", _) => PromptAction::Go(self.flow.page_step()),
            ("/next", _) => PromptAction::Next,
            ("/review", _) => PromptAction::Go(Step::Summary),
            ("/cancel", _) => PromptAction::Cancel,
            (_, Step::AcceptAll(_)) => PromptAction::Go(self.flow.page_step()),
            ("", Step::OptionText(at, option, _))
                if let Some(kept) =
                    interview.entries[*at].response.draft.clarification(*option) =>
            {
                PromptAction::Write(kept.to_owned())
            }
            (_, Step::Summary) => in_summary(line.trim(), interview)?,
            ("", Step::Question(at)) if interview.obstacle(*at).is_some() => PromptAction::Next,
            (_, Step::Question(at))
                if let Some(meaning) =
                    review::meaning(line, &interview.entries[*at], self.flow.next_line) =>
            {
                meaning?
            }
            (_, Step::Question(position)) => {
                // The line was typed for the question that was printed.
                let entry = &interview.entries[*position];
                let shown = self.flow.shown.as_deref().filter(|it| it.id == entry.question.id);
                on_question(line, *position, shown.unwrap_or(&entry.question), entry)?
            }
            ("", _) => return Err(LineError::Empty),
            _ => PromptAction::Write(line.to_owned()),
        })
    }
}

fn question(interview: &Interview, position: usize) -> Vec<String> {
    let entry @ Entry { question, .. } = &interview.entries[position];
    let mut lines = vec![String::new()];
    lines.extend(describe(interview, position));
    if question.kind == Kind::Review {
        lines.extend(review::page(entry, 1, review::PAGE_LINES));
        lines.extend(review::comments(entry));
    }
    let mut rows: Vec<String> = Vec::new();
    for (option, choice) in question.choices().iter().enumerate() {
        let preview = choice.preview.as_ref().map(|it| format!("\nPreview:\n{}", spoken(it)));
        let row = describe_choice(interview, entry, option) + &preview.unwrap_or_default();
        rows.push(indented(&row));
    }
    if !question.has_row_numbers() {
        return lines.into_iter().chain(rows.iter().map(|row| format!("  • {row}"))).collect();
    }
    if question.kind.has_choices() {
        rows.extend(question.allow_other.then(|| "Something else".into()));
        rows.extend(question.allow_chat.then(|| "Chat about this".into()));
    }
    lines.extend((1..).zip(rows).map(|(number, row)| format!("  {number}. {row}")));
    lines
}

fn summary(interview: &Interview) -> Vec<String> {
    let rows =
        (1..).zip(summaries(interview)).map(|(number, (_, row))| format!("  {number}. {row}"));
    let heading = if interview.is_live() { "All questions" } else { "Review" };
    [String::new(), heading.to_owned()]
        .into_iter()
        .chain(rows)
        .chain(left_behind(interview))
        .collect()
}
