//! Reading a snapshot or recovery file, Querent's or pi-interview's, as a call with drafts.
//!
//! It is a stranger's file: its questions go through the one reader, and its answers are held to
//! the limits of anything that a person enters.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::DATA_ID;
use crate::data::{Entered, QuerentData};
use querent_core::check_words;
use querent_core::document;
use querent_core::{
    Analysis, Call, CallError, Clarification, Draft, Kind, Question, Response, RuleError, Stance,
    Unfinished, limits, text,
};

/// A page holds a request twice over, escaped, and every answer three times.
pub const LARGEST_FILE: usize = 64 << 20;

/// Gives the full path of an image that the file names, or says what is wrong with it.
pub type FindImage<'a> = &'a dyn Fn(&str) -> Result<String, MissingImage>;

#[derive(Debug, thiserror::Error)]
pub enum MissingImage {
    #[error("is not a file in {0}")]
    Outside(&'static str),
    #[error("cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error(transparent)]
    Refused(#[from] querent_core::image::ImageError),
}

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error("it is larger than {} MiB", LARGEST_FILE >> 20)]
    TooLarge,
    #[error("it is {0}")]
    NotText(#[from] text::DecodeError),
    #[error("it holds no saved interview (no script with the id {DATA_ID})")]
    NoData,
    #[error("it is cut off before the end of its data")]
    CutOff,
    #[error("its data is not a JSON object: {0}")]
    NotJson(serde_json::Error),
    #[error("its {0} is damaged: {1}")]
    Part(&'static str, serde_json::Error),
    #[error("its answer to {0} does not fit. {1}")]
    Answer(String, RuleError),
    #[error("its questions cannot be read. {0}")]
    Questions(CallError),
}

#[derive(Deserialize)]
struct SavedAnswer {
    id: String,
    #[serde(default)]
    value: Value,
    attachments: Option<Vec<String>>,
    #[serde(default)]
    status: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SavedInsight {
    question_id: String,
    option_key: String,
    option_text: String,
    prompt: String,
    summary: String,
    bullets: Option<Vec<String>>,
    suggested_text: Option<String>,
}

pub fn read_page(page: &[u8], find_image: FindImage<'_>) -> Result<Call, SnapshotError> {
    let page = as_text(page)?;
    to_call(serde_json::from_slice(&embedded(&page)?).map_err(SnapshotError::NotJson)?, find_image)
}

pub fn read_recovery(file: &[u8], find_image: FindImage<'_>) -> Result<Call, SnapshotError> {
    match serde_json::from_str(&as_text(file)?) {
        Ok(data) => to_call(data, find_image),
        // It is a questions file like any other, which someone may have edited.
        Err(_) => querent_core::read(file).map_err(SnapshotError::Questions),
    }
}

fn as_text(file: &[u8]) -> Result<Cow<'_, str>, SnapshotError> {
    if file.len() > LARGEST_FILE {
        return Err(SnapshotError::TooLarge);
    }
    Ok(text::decode(file)?)
}

/// The text of the script that holds the data.
fn embedded(page: &str) -> Result<Vec<u8>, SnapshotError> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut data: Option<Vec<u8>> = None;
    for Ok(token) in Tokenizer::new_with_emitter(page, emitter) {
        match (token, &mut data) {
            (Token::StartTag(tag), None) if *tag.name == b"script" => {
                let is_data =
                    tag.attributes.get(&b"id"[..]).is_some_and(|id| id[..] == *DATA_ID.as_bytes());
                data = is_data.then(Vec::new);
            }
            (Token::String(text), Some(data)) => data.extend_from_slice(&text),
            (Token::EndTag(_), Some(data)) => return Ok(std::mem::take(data)),
            _ => {}
        }
    }
    Err(if data.is_some() { SnapshotError::CutOff } else { SnapshotError::NoData })
}

fn to_call(mut data: Map<String, Value>, find_image: FindImage<'_>) -> Result<Call, SnapshotError> {
    let mut own: QuerentData = take(&mut data, "querent")?;
    let answers: Vec<SavedAnswer> = take(&mut data, "savedAnswers")?;
    let analyses: Vec<SavedInsight> = take(&mut data, "savedOptionInsights")?;
    let keys: HashMap<String, Vec<String>> = take(&mut data, "optionKeysByQuestion")?;
    data.retain(|name, _| !["savedAt", "wasSubmitted", "savedFrom"].contains(&name.as_str()));
    let mut call =
        querent_core::read(json!(data).to_string().as_bytes()).map_err(SnapshotError::Questions)?;

    // An image that is not found keeps its path as written.
    let beside_the_file = |path: &str| find_image(path).ok();
    document::move_in(&mut call.request.context, &beside_the_file);
    for question in &mut call.request.questions {
        querent_core::move_in_question(Arc::make_mut(question), &beside_the_file);
        if let Some(copy) = own.documents.remove(&question.id) {
            Arc::make_mut(question).review.set_copy(&copy);
        }
        for position in own.generated.remove(&question.id).unwrap_or_default() {
            if let Some(choice) = Arc::make_mut(question).options.get_mut(position) {
                choice.generated = true;
            }
        }
        let name = text::excerpt(&question.id);
        let theirs = || Some(answers.iter().find(|it| it.id == question.id)?.entered(question));
        let entered = own.entered.remove(&question.id).or_else(theirs);
        // Older files have the stance only in the saved answer.
        let saved_stance = || answers.iter().find(|it| it.id == question.id)?.stance();
        let entered = entered.map(|it| Entered { stance: it.stance.or_else(saved_stance), ..it });
        let mut response = match entered.filter(|_| question.kind != Kind::Info) {
            Some(entered) => {
                checked(entered, question).map_err(|why| SnapshotError::Answer(name, why))?
            }
            None => Response::default(),
        };
        response.drop_masked_draft();
        if question.is_secret() {
            response = Response { draft_stance: response.draft_stance, ..Response::default() };
        }
        let named = std::mem::take(&mut response.draft.attachments);
        if named.len() > limits::IMAGES {
            return Err(SnapshotError::Answer(
                text::excerpt(&question.id),
                RuleError::TooManyImages,
            ));
        }
        for path in named {
            match find_image(&path) {
                Ok(found) if response.draft.attachments.contains(&found) => {}
                Ok(found) => response.draft.attachments.push(found),
                Err(why) => call
                    .repairs
                    .push(format!("saved image {}: left out; it {why}", text::excerpt(&path))),
            }
        }
        let keys = keys.get(&question.id).map_or(&[][..], Vec::as_slice);
        let its_own = analyses.iter().filter(|it| it.question_id == question.id);
        response.analyses = its_own.filter_map(|it| it.on_option(question, keys)).collect();
        call.saved.push(response);
    }
    call.saved_note =
        check_words(&own.note).map_err(|why| SnapshotError::Answer("the whole".into(), why))?;
    Ok(call)
}

fn take<T: DeserializeOwned + Default>(
    data: &mut Map<String, Value>,
    name: &'static str,
) -> Result<T, SnapshotError> {
    let part = data.shift_remove(name).filter(|part| !part.is_null());
    part.map_or(Ok(T::default()), serde_json::from_value)
        .map_err(|why| SnapshotError::Part(name, why))
}

fn checked(
    Entered { mut draft, note, stance, unfinished }: Entered,
    question: &Question,
) -> Result<Response, RuleError> {
    draft.question_version = 0;
    draft.selected = question.check_selection(&draft.selected)?;
    draft.text = check_words(&draft.text)?;
    for clarification in &mut draft.clarifications {
        question.check_selection(&[clarification.option])?;
        clarification.text = check_words(&clarification.text)?;
    }
    draft.comments = question.check_comments(&draft.comments)?;
    if unfinished.is_none() {
        draft = question.with_text_on_options(draft);
    }
    let mut unfinished =
        Unfinished { uploads: Vec::new(), abandoned: Vec::new(), ..unfinished.unwrap_or_default() };
    unfinished.prompts.retain(|it| it.option < question.choices().len());
    let prompts = unfinished.prompts.iter_mut().map(|it| &mut it.text);
    let earlier = unfinished.earlier.iter_mut().map(|it| &mut it.text);
    for text in prompts.chain(earlier).chain([&mut unfinished.path]) {
        *text = check_words(text)?;
    }
    let draft_stance = stance.filter(|stance| match stance {
        Stance::Open => false,
        Stance::NoOption => question.kind == Kind::Multi,
        Stance::Skipped => true,
        Stance::Discuss => question.allow_chat,
    });
    Ok(Response {
        draft,
        draft_stance,
        unfinished,
        note: check_words(&note)?,
        edited: true,
        ..Response::default()
    })
}

/// The options with this label, which may have lost its "(Recommended)" to the reader.
fn labelled<'a>(question: &'a Question, written: &str) -> impl Iterator<Item = usize> + 'a {
    let written = text::clean(written);
    let is_meant = move |label: &str| {
        let rest = written.trim().strip_prefix(label).map(str::trim_start);
        rest.is_some_and(|rest| rest.is_empty() || rest.eq_ignore_ascii_case("(recommended)"))
    };
    (0..question.choices().len()).filter(move |at| is_meant(&question.choices()[*at].label))
}

impl SavedAnswer {
    fn stance(&self) -> Option<Stance> {
        match self.status.as_str()? {
            "skipped" => Some(Stance::Skipped),
            "discuss" => Some(Stance::Discuss),
            "answered" if self.value == json!([]) && self.attachments.is_none() => {
                Some(Stance::NoOption)
            }
            _ => None,
        }
    }

    /// pi-interview saves labels, and the person's own words as if they were one.
    fn entered(&self, question: &Question) -> Entered {
        let attachments = self.attachments.clone().unwrap_or_default();
        let mut draft = Draft { attachments, ..Draft::default() };
        let (mut words, mut notes) = (Vec::new(), Vec::new());
        let values = self.value.as_array().map_or(std::slice::from_ref(&self.value), Vec::as_slice);
        for value in values.iter().take(limits::OPTIONS + 1) {
            let note = value["note"].as_str();
            let written = match value.get("option").unwrap_or(value) {
                Value::String(written) if !written.is_empty() => written.clone(),
                Value::Number(number) => number.to_string(),
                _ => continue,
            };
            match labelled(question, &written).find(|at| !draft.selected.contains(at)) {
                Some(option) => {
                    draft.selected.push(option);
                    let clarification = |text: &str| Clarification { option, text: text.into() };
                    draft.clarifications.extend(note.map(clarification));
                }
                None if question.kind == Kind::Image => draft.attachments.push(written),
                None => {
                    words.push(written);
                    notes.extend(note);
                }
            }
        }
        Entered {
            draft: Draft { text: words.join("\n"), ..draft },
            note: notes.join("\n"),
            stance: None,
            unfinished: Some(Unfinished::default()),
        }
    }
}

impl SavedInsight {
    fn on_option(&self, question: &Question, keys: &[String]) -> Option<Analysis> {
        let by_key = keys.iter().position(|key| *key == self.option_key);
        let by_label: Vec<usize> = labelled(question, &self.option_text).collect();
        // The label comes first, since the reader may have dropped a bare "Other" from the list.
        let option = match by_key {
            Some(at) if by_label.contains(&at) => at,
            _ => {
                by_label.first().copied().or(by_key).filter(|at| *at < question.choices().len())?
            }
        };
        let bullets: Vec<String> =
            self.bullets.iter().flatten().map(|it| format!("- {it}")).collect();
        let suggestion = self.suggested_text.as_ref().map(|text| format!("Suggested: {text}"));
        let parts = [self.summary.clone(), bullets.join("\n"), suggestion.unwrap_or_default()];
        let reply: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        let (prompt, reply) = (check_words(&self.prompt), check_words(&reply.join("\n\n")));
        Some(Analysis { option, prompt: prompt.ok()?, reply: reply.ok()? })
    }
}
