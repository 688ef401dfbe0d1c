//! The interview as data. pi-interview's fields say what they can; `querent` holds the drafts
//! exactly, by position, so that equal labels and own words come back as they were.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Origin;
use crate::question_state::QuestionState;
use querent_core::document;
use querent_core::{
    Analysis, AnswerStatus, Choice, Draft, Entry, Interview, Kind, Question, Report, Response,
    Stance, Status, Unfinished,
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct QuerentData {
    pub note: String,
    /// By question id.
    pub entered: BTreeMap<String, Entered>,
    /// By question id, the positions of the options that a model added.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub generated: BTreeMap<String, Vec<usize>>,
    /// By question id, the copy of a reviewed file.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub documents: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Entered {
    #[serde(flatten)]
    pub draft: Draft,
    #[serde(default)]
    pub note: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stance: Option<Stance>,
    /// Files of version 0.1 lack this, and keep an option's required words in `text`.
    pub unfinished: Option<Unfinished>,
}

/// A recovery file: the questions document, with what was entered.
pub fn recovery(interview: &Interview, origin: &Origin) -> String {
    let interview = &interview.masked();
    format!("{:#}\n", of(interview, &Report::as_it_stands(&origin.id, interview), origin))
}

/// Whether a JSON file that starts with these bytes is one of Querent's recovery files.
pub fn is_recovery(start: &[u8]) -> bool {
    let members = start.trim_ascii_start().strip_prefix(b"{");
    members.is_some_and(|members| members.trim_ascii_start().starts_with(b"\"querent\""))
}

pub fn of(interview: &Interview, report: &Report, origin: &Origin) -> Value {
    let copy = |path: &str| origin.image(path).map(String::from);
    let copies = |paths: &[String]| -> Vec<String> {
        paths.iter().map(|path| copy(path).unwrap_or_else(|| path.clone())).collect()
    };
    let mut own = QuerentData { note: notes_on_the_whole(interview), ..QuerentData::default() };
    let (mut questions, mut answers, mut analyses) = (Vec::new(), Vec::new(), Vec::new());
    let mut keys = Map::new();
    let gone = not_to_ask_again(interview);
    let entries = interview.entries.iter().zip(QuestionState::of_all(interview, report));
    for (entry, question_state) in entries.filter(|(it, _)| !gone.contains(&it.question.id)) {
        let Entry { question, response } = entry;
        let mut moved = Question::clone(question);
        moved.depends_on.retain(|premise| !gone.contains(premise));
        for (position, choice) in moved.options.iter_mut().enumerate() {
            if std::mem::take(&mut choice.generated) {
                own.generated.entry(question.id.clone()).or_default().push(position);
            }
        }
        querent_core::move_in_question(&mut moved, &copy);
        moved.review.round = None;
        let document = moved.review.copy.take().map(|copy| copy.to_string());
        let mut data = question_data(&moved);
        // A call cannot give both a file and its text, or it could pass one text off as another.
        match document {
            Some(text) if moved.review.file.is_none() => data["document"] = text.into(),
            Some(text) => drop(own.documents.insert(question.id.clone(), text)),
            None => {}
        }
        questions.push(data);
        let Some(mut question_state) = question_state else { continue };
        if question.kind.has_choices() {
            keys.insert(question.id.clone(), (0..question.choices().len()).map(key).collect());
        }
        let numbered = response.analyses.iter().enumerate();
        analyses.extend(numbered.filter_map(|(at, analysis)| insight_data(question, at, analysis)));
        question_state.content.attachments = copies(&question_state.content.attachments);
        answers.extend(answer_data(question, &question_state));
        let attachments = copies(&question_state.draft.attachments);
        let draft = Draft { attachments, question_version: 0, ..question_state.draft };
        // An empty draft is kept too if the person emptied it, or a recommendation would come back.
        let Response { edited, draft_stance: stance, note, unfinished, .. } =
            entry.as_draft().response;
        if edited || !note.is_empty() || !unfinished.is_empty() {
            let unfinished = Some(unfinished);
            own.entered.insert(question.id.clone(), Entered { draft, note, stance, unfinished });
        }
    }
    let mut description = interview.meta.context.clone();
    document::move_in(&mut description, &copy);
    without_nulls(json!({
        "querent": own,
        "title": interview.meta.title,
        "description": description,
        "questions": questions,
        "savedAnswers": answers,
        "savedOptionInsights": analyses,
        "optionKeysByQuestion": keys,
        "savedAt": origin.saved_at,
        "wasSubmitted": report.status == Status::Submitted,
        "savedFrom": {"cwd": origin.folder, "branch": origin.branch, "sessionId": origin.id},
    }))
}

fn notes_on_the_whole(interview: &Interview) -> String {
    let notes = interview.live.iter().flat_map(|live| &live.notes).chain([&interview.note]);
    notes.map(String::as_str).filter(|note| !note.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// The ids of what was withdrawn, what only that would bring up, and Querent's own questions.
fn not_to_ask_again(interview: &Interview) -> HashSet<&String> {
    let mut gone = HashSet::new();
    for Entry { question, response } in &interview.entries {
        let is_orphan = question.when.as_ref().is_some_and(|when| gone.contains(&when.id));
        if response.flags.withdrawn || response.flags.ours || is_orphan {
            gone.insert(&question.id);
        }
    }
    gone
}

/// The native shape, with bare labels and `recommended` wherever those say the same.
fn question_data(question: &Question) -> Value {
    let mut data = json!(question);
    let label = |position: &usize| question.options[*position].label.as_str();
    let recommended = question.recommended();
    let by_label = recommended.iter().all(|at| question.choices_named(label(at)) == [*at]);
    match &recommended[..] {
        [only] if by_label && question.kind != Kind::Multi => {
            data["recommended"] = label(only).into()
        }
        [_, ..] if by_label => data["recommended"] = recommended.iter().map(label).collect(),
        _ => {}
    }
    for (position, choice) in question.options.iter().enumerate() {
        let recommended = choice.recommended && by_label;
        let bare = Choice { recommended, ..Choice::new(&choice.label, &choice.label) };
        // A string that looks like JSON would be read as that.
        if *choice == bare && !choice.label.starts_with(['{', '[']) {
            data["options"][position] = choice.label.as_str().into();
        }
    }
    data
}

fn answer_data(question: &Question, question_state: &QuestionState) -> Option<Value> {
    let QuestionState { status, via, content, .. } = question_state;
    if matches!(status, AnswerStatus::Unanswered | AnswerStatus::NotAsked) && content.note.is_none()
    {
        return None;
    }
    let mut values: Vec<(String, Option<String>)> =
        content.selected.iter().flatten().map(|it| (it.label.clone(), it.note.clone())).collect();
    let words = content.number.as_ref().map(ToString::to_string).or(content.text.clone());
    match (words, values.first_mut()) {
        (Some(words), Some((_, note))) if question.kind != Kind::Multi => {
            *note = Some(note.take().map_or(words.clone(), |note| format!("{words}\n{note}")));
        }
        (words, _) => values.extend(words.map(|words| (words, None))),
    }
    let has_notes = values.iter().any(|(_, note)| note.is_some());
    let mut values = values.into_iter().map(|(option, note)| {
        if has_notes {
            without_nulls(json!({"option": option, "note": note}))
        } else {
            option.into()
        }
    });
    let attachments = Some(&content.attachments).filter(|paths| !paths.is_empty());
    let (value, attachments) = match question.kind {
        Kind::Image => (json!(content.attachments), None),
        Kind::Multi => (values.collect(), attachments),
        _ => (values.next().unwrap_or("".into()), attachments),
    };
    Some(without_nulls(json!({
        "id": question.id,
        "value": value,
        "attachments": attachments,
        "note": content.note,
        "status": question_state.is_confirmed.then_some(status),
        "via": via.filter(|_| question_state.is_confirmed),
    })))
}

fn insight_data(question: &Question, number: usize, analysis: &Analysis) -> Option<Value> {
    Some(json!({
        "id": format!("{}-insight-{}", question.id, number + 1),
        "questionId": question.id,
        "optionKey": key(analysis.option),
        "optionText": question.choices().get(analysis.option)?.label,
        "prompt": analysis.prompt,
        "summary": analysis.reply,
    }))
}

fn key(position: usize) -> String {
    format!("option-{}", position + 1)
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    object
}
