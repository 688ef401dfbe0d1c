//! A script's question as plain prompts. A line is the answer, or else it filters the list.

use std::collections::HashSet;

use querent_core::script_question::OptionFilter;
use querent_core::{Draft, Edit, Entry, Interview, Kind, Question, text};

use crate::{InterviewHandle, navigation};

/// A screen reader reads every line, so a long list is filtered instead.
const MOST_LISTED: usize = 30;

pub(super) struct ScriptPrompt {
    filter: OptionFilter,
    has_numbers: bool,
    /// What to print before the next instruction.
    lines: Vec<String>,
    /// A number chooses only an option that has been printed beside it.
    printed: HashSet<usize>,
    /// What an empty line gives, as the last prompt named it.
    offered: Option<String>,
}

impl ScriptPrompt {
    pub fn of(interview: &Interview) -> Option<Self> {
        let question = &interview.entries.first().filter(|_| interview.is_from_script())?.question;
        let mut prompt = Self {
            filter: OptionFilter::of(question),
            has_numbers: question.has_row_numbers(),
            lines: vec![question.text.clone()],
            printed: HashSet::new(),
            offered: None,
        };
        if matches!(question.kind, Kind::Single | Kind::Multi) {
            prompt.list(question, Vec::from_iter(0..question.options.len()));
        }
        Some(prompt)
    }

    pub fn prompt(&mut self, interview: &Interview) -> String {
        let Entry { question, response } = &interview.entries[0];
        self.offered = Some(response.draft.text.clone())
            .filter(|it| !it.is_empty())
            .or(question.default_text());
        let instruction = match (question.kind, &self.offered) {
            (Kind::Confirm, _) => "Type yes or no.".to_owned(),
            (Kind::Text, Some(text)) => {
                format!("Type your answer. Enter alone gives {}.", text::quote(text))
            }
            (Kind::Text, None) => "Type your answer.".to_owned(),
            (kind, _) => {
                let what = match (kind == Kind::Multi, self.has_numbers) {
                    (true, true) => "one or more numbers, such as 1 3",
                    (true, false) => "one or more options, with commas between them",
                    (false, true) => "a number",
                    (false, false) => "an option",
                };
                format!("Type {what}, or words to look for.")
            }
        };
        let lines: Vec<String> = self.lines.drain(..).chain([instruction]).collect();
        format!("{} /cancel cancels.\n> ", lines.join("\n"))
    }

    pub fn reply(&mut self, line: &str, handle: &mut dyn InterviewHandle) {
        let question = handle.interview().entries[0].question.clone();
        let outcome = handle.edit(Edit::Touch).and_then(|()| {
            if line.trim() == "/cancel" {
                return handle.edit(Edit::Cancel);
            }
            let Some(draft) = self.draft(line, &question) else { return Ok(()) };
            handle.edit(Edit::Answer { question: question.id.clone(), draft, phrase: None })?;
            navigation::advance(0, handle).map(drop)
        });
        self.lines.extend(outcome.err().map(|why| why.to_string()));
    }

    /// The answer that a line gives. If it gives none, the next prompt says what it found.
    fn draft(&mut self, line: &str, question: &Question) -> Option<Draft> {
        let selected = match (question.kind, text::as_read(line).as_str()) {
            (Kind::Text, _) if line.is_empty() => {
                return Some(Draft::saying(self.offered.clone().unwrap_or_default()));
            }
            (Kind::Text, _) => return Some(Draft::saying(line)),
            (Kind::Confirm, "y" | "yes" | "1") => Some(vec![0]),
            (Kind::Confirm, "n" | "no" | "2") => Some(vec![1]),
            (Kind::Confirm, _) | (_, "") => None,
            _ => self.options(line.trim(), question),
        };
        selected.map(Draft::choosing)
    }

    fn options(&mut self, line: &str, question: &Question) -> Option<Vec<usize>> {
        let each = |separator: fn(char) -> bool| -> Option<Vec<(usize, bool)>> {
            let parts = line.split(separator).map(str::trim).filter(|part| !part.is_empty());
            parts.map(|part| self.option(part, question)).collect()
        };
        let named = match each(|_| false) {
            None if question.kind == Kind::Multi => {
                each(|c| c == ',').or_else(|| each(|c| c == ',' || c == ' '))
            }
            whole => whole,
        };
        let Some(named) = named.filter(|named| !named.is_empty()) else {
            self.list(question, self.filter.find(line));
            return None;
        };
        let options: Vec<usize> = named.iter().map(|(option, _)| *option).collect();
        if named.iter().all(|(_, is_known)| *is_known) {
            return Some(options);
        }
        self.lines.push("Nothing is chosen yet. Type it again if you mean this:".into());
        self.print(question, &options);
        None
    }

    /// The option with this label or number, and whether the person has seen that it is so.
    fn option(&self, name: &str, question: &Question) -> Option<(usize, bool)> {
        let labels = || question.options.iter().map(|it| it.label.trim());
        let labelled = labels().position(|label| label == name).or_else(|| {
            let mut alike =
                labels().enumerate().filter(|(_, label)| label.eq_ignore_ascii_case(name));
            alike.next().filter(|_| alike.next().is_none()).map(|(option, _)| option)
        });
        let numbered = || {
            let option = text::as_read(name).parse::<usize>().ok()?.checked_sub(1)?;
            (self.has_numbers && option < question.options.len())
                .then(|| (option, self.printed.contains(&option)))
        };
        labelled.map(|option| (option, true)).or_else(numbered)
    }

    fn list(&mut self, question: &Question, found: Vec<usize>) {
        self.print(question, &found[..found.len().min(MOST_LISTED)]);
        if found.is_empty() {
            self.lines.push("No option matches.".into());
        } else if found.len() > MOST_LISTED {
            self.lines
                .push(format!("These are the first {MOST_LISTED} of {} options.", found.len()));
        }
    }

    fn print(&mut self, question: &Question, options: &[usize]) {
        for option in options {
            let lead = if self.has_numbers { format!("{}.", option + 1) } else { "•".to_owned() };
            self.lines.push(format!("  {lead} {}", question.options[*option].label));
        }
        self.printed.extend(options);
    }
}
