//! Reading a model's reply. It is as untrusted as a call, and goes through the same reader.

use serde_json::{Value, json};

use super::prompts::marker;
use super::{AssistReply, ReplyChange, Task};
use crate::document::image_paths_in;
use crate::read::loose_json;
use crate::{Analysis, Choice, Edit, Entry, Question, read, text};

/// Options beyond this many in one reply are dropped.
const MOST_NEW_OPTIONS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ReplyError {
    #[error("The model's reply was empty.")]
    Empty,
    #[error("The model's reply could not be read, so nothing was changed.")]
    Unreadable,
    #[error("The model suggested no options.")]
    NoOptions,
    #[error("The model's review did not keep the options, so nothing was changed.")]
    OptionsLost,
    #[error("The model found nothing to improve.")]
    Unchanged,
}

impl Task {
    /// Turns a complete reply into an edit. `entry` is the one that the prompt was made from.
    pub fn read_reply(&self, entry: &Entry, reply: &str) -> Result<Edit, ReplyError> {
        let reply = without_reasoning(reply).trim();
        let change = match self {
            _ if reply.is_empty() => return Err(ReplyError::Empty),
            Task::More => ReplyChange::More(more(&entry.question, reply)?),
            Task::Review => review(&entry.question, reply)?,
            Task::Ask { option, prompt } => ReplyChange::Analysis(Analysis {
                option: *option,
                prompt: prompt.trim().to_owned(),
                reply: text::clean_typed(reply),
            }),
        };
        let reply = AssistReply { question_version: entry.response.draft.question_version, change };
        Ok(Edit::Assist { question: entry.question.id.clone(), reply })
    }
}

fn more(question: &Question, reply: &str) -> Result<Vec<Choice>, ReplyError> {
    let mut options = question_in(reply, "?")?.options;
    drop_previews_of_other_files(&mut options, question);
    options.truncate(MOST_NEW_OPTIONS);
    if matches!(&options[..], [only] if means_no_option(only)) {
        return Err(ReplyError::NoOptions);
    }
    // The recommendation stays the asker's, so that "accept all" never takes a generated option.
    let generated = |Choice { label, description, preview, .. }| Choice {
        value: label.clone(),
        label,
        description,
        preview,
        generated: true,
        ..Choice::default()
    };
    Ok(options.into_iter().map(generated).collect())
}

/// Only the asker names files. Whoever answers can steer the model, and could otherwise have any
/// image on the machine shown to them.
fn drop_previews_of_other_files(options: &mut [Choice], question: &Question) {
    let sources = question.options.iter().map(|it| &it.preview).chain([&question.context]);
    let named: Vec<String> = sources.flatten().flat_map(|it| image_paths_in(it)).collect();
    for Choice { preview, .. } in options {
        preview.take_if(|it| image_paths_in(it).iter().any(|path| !named.contains(path)));
    }
}

/// With a description, "None" is a real option, as for "Which cache?".
fn means_no_option(choice: &Choice) -> bool {
    let label = choice.label.trim_end_matches('.').to_lowercase();
    choice.description.is_none() && ["none", "n/a", "null", "nothing"].contains(&label.as_str())
}

/// An option is rewritten only if exactly one option of the reply has its marker.
fn review(question: &Question, reply: &str) -> Result<ReplyChange, ReplyError> {
    let mut reviewed = question_in(reply, &question.text)?;
    drop_previews_of_other_files(&mut reviewed.options, question);
    let rewrite = |(position, old): (usize, &Choice)| {
        let mut named = reviewed.options.iter().filter(|new| new.value == marker(position));
        let (new, None) = (named.next()?, named.next()) else { return None };
        Some(Choice {
            label: if new.label == new.value { old.label.clone() } else { new.label.clone() },
            description: new.description.clone().or(old.description.clone()),
            preview: new.preview.clone().or(old.preview.clone()),
            ..old.clone()
        })
    };
    let rewritten: Vec<Option<Choice>> = question.options.iter().enumerate().map(rewrite).collect();
    if rewritten.iter().all(Option::is_none) {
        return Err(ReplyError::OptionsLost);
    }
    let options = rewritten.into_iter().zip(&question.options);
    let options: Vec<Choice> =
        options.map(|(new, old)| new.unwrap_or_else(|| old.clone())).collect();
    if reviewed.text == question.text && options == question.options {
        return Err(ReplyError::Unchanged);
    }
    Ok(ReplyChange::Review { text: reviewed.text, options })
}

/// The reply as a question with options. It may be a bare list of them, and have words around it.
fn question_in(reply: &str, unchanged_text: &str) -> Result<Question, ReplyError> {
    let span = reply.find(['{', '[']).zip(reply.rfind(['}', ']']));
    let (start, end) = span.filter(|(start, end)| start < end).ok_or(ReplyError::Unreadable)?;
    // Brackets in a sentence, as in "see the docs [1]", are no list of options.
    let before = reply[..start].rsplit('\n').next().unwrap_or_default().trim();
    let after = reply[end + 1..].lines().next().unwrap_or_default().trim();
    let is_set_apart = (before.is_empty() || before.ends_with(':')) && after.is_empty();
    let is_option = |it: &Value| it.is_object() || it.is_string() && is_set_apart;
    let (text, options) = match loose_json(&reply[start..=end]).ok_or(ReplyError::Unreadable)? {
        Value::Object(mut members) => (members.remove("question"), members.remove("options")),
        Value::Array(list) if list.iter().all(is_option) => (None, Some(list.into())),
        _ => return Err(ReplyError::Unreadable),
    };
    // A call's reader would take a lone word such as "none" for a list of one.
    if options.as_ref().is_some_and(|it| it.as_array().is_none_or(Vec::is_empty)) {
        return Err(ReplyError::NoOptions);
    }
    let call = json!({"question": text.unwrap_or(unchanged_text.into()), "options": options});
    let call = read(call.to_string().as_bytes()).map_err(|_| ReplyError::Unreadable)?;
    let question = call.request.questions.first().filter(|question| !question.options.is_empty());
    question.map(|question| Question::clone(question)).ok_or(ReplyError::Unreadable)
}

/// Drops the `<think>` block that local models often start with, from a whole reply or its start.
pub fn without_reasoning(reply: &str) -> &str {
    let start = reply.trim_start();
    for (open, close) in
        [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<thought>", "</thought>")]
    {
        if open.starts_with(start) || start.starts_with(open) {
            return start.split_once(close).map_or("", |(_, answer)| answer.trim_start());
        }
    }
    // Some servers put the opening tag into the prompt.
    match reply.split_once("\n</think>") {
        Some((thought, answer)) if !thought.contains("<think>") => answer.trim_start(),
        _ => reply,
    }
}
