//! What a line that is typed at a plain prompt asks for.

use querent_core::assist::{CHIPS, Task};
use querent_core::{Entry, Interview, Kind, Question, Stance, text};

use super::wording::summaries;
use super::{PromptAction, Step};
use crate::assist::AssistAction;

/// Why a typed line did nothing. Its text is printed before the next prompt.
#[derive(Debug, thiserror::Error)]
pub(super) enum LineError {
    #[error("{}", super::plain::HELP)]
    WantsHelp,
    #[error("That was not taken.")]
    ModelBusy,
    #[error("Nothing is entered yet.")]
    Empty,
    #[error("Write the note after /note.")]
    EmptyNote,
    #[error("Nothing is chosen. /skip skips this.")]
    NothingChosen,
    #[error("Nothing was sent. Type 1 to approve, or 2 to request changes.")]
    NoVerdict,
    #[error("Answer again, or /next for later.")]
    Stale,
    #[error("Nothing was sent. /note TEXT adds a note, and /cancel cancels.")]
    NotSubmitted,
    #[error("The options are 1 to {count}.")]
    NoSuchOption { count: usize },
}

pub(super) fn assist_command(line: &str, question: Option<&Question>) -> Option<PromptAction> {
    let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
    Some(match (command, rest) {
        ("/more", "") => PromptAction::Assist(Task::More),
        ("/reword", "") => PromptAction::Assist(Task::Review),
        ("/undo", "") => PromptAction::UndoAssist(AssistAction::Undo),
        ("/remove", "") => PromptAction::UndoAssist(AssistAction::RemoveGenerated),
        ("/model", name) if !name.contains(' ') => PromptAction::UseModel(name.into()),
        ("/ask", _) => {
            let (number, prompt) = rest.split_once(' ').unwrap_or((rest, CHIPS[0]));
            let option = match question.filter(|question| !question.has_row_numbers()) {
                Some(question) => option_named(question, number)?,
                None => number.parse::<usize>().ok()?.checked_sub(1)?,
            };
            PromptAction::Assist(Task::Ask { option, prompt: prompt.into() })
        }
        _ => return None,
    })
}

pub(super) fn in_summary(line: &str, interview: &Interview) -> Result<PromptAction, LineError> {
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
pub(super) fn on_question(
    line: &str,
    position: usize,
    question: &Question,
    entry: &Entry,
) -> Result<PromptAction, LineError> {
    let response = &entry.response;
    let count = question.choices().len();
    if line.trim().is_empty() {
        let draft = response.draft.clone();
        return match response.decision {
            _ if response.draft_stance == Some(Stance::Skipped) => Ok(PromptAction::Skip),
            _ if response.draft_stance == Some(Stance::Discuss) => Ok(PromptAction::Discuss),
            _ if entry.has_unconfirmed_draft() || response.draft_stance.is_some() => {
                Ok(PromptAction::Choose(draft.selected, draft.text))
            }
            Some(_) if response.flags.stale => Err(LineError::Stale),
            None if entry.takes_answer() => Err(LineError::NothingChosen),
            _ => Ok(PromptAction::Next),
        };
    }
    if question.is_secret() {
        return Err(LineError::WantsHelp);
    }
    if !question.kind.has_choices() {
        return Ok(PromptAction::Write(line.to_owned()));
    }
    let Some(numbers) = numbers(line).filter(|_| question.has_row_numbers()) else {
        let name = line.trim();
        let takes_several = question.kind == Kind::Multi && !question.has_row_numbers();
        let several: Option<Vec<usize>> =
            parts(name).map(|part| option_named(question, part)).collect();
        return Ok(match (option_named(question, name), several) {
            (Some(only), _) => PromptAction::Choose(vec![only], String::new()),
            (_, Some(all)) if takes_several && !all.is_empty() => {
                PromptAction::Choose(all, String::new())
            }
            _ if question.kind == Kind::Multi && name.eq_ignore_ascii_case("none") => {
                PromptAction::Choose(Vec::new(), String::new())
            }
            _ => PromptAction::Write(line.to_owned()),
        });
    };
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

/// A number means only the label that shows it, and never an option's hidden value.
fn option_named(question: &Question, name: &str) -> Option<usize> {
    match question.choices_named(name)[..] {
        _ if let Some(labelled) = question.option_labelled(name) => Some(labelled),
        [only] if numbers(name).is_none() => Some(only),
        _ => None,
    }
}

/// The numbers on a line that holds nothing else.
fn numbers(line: &str) -> Option<Vec<usize>> {
    let line: String = line.chars().map(text::half_width).collect();
    let all: Option<Vec<usize>> = parts(&line).map(|part| part.parse().ok()).collect();
    all.filter(|all| !all.is_empty())
}

fn parts(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c == ',' || c.is_whitespace()).filter(|part| !part.is_empty())
}
