//! pi-grill's state file, version 4: written as a live interview's mirror, and read to carry on an
//! interview that pi-grill began.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::text::{self, one_line, quote};
use crate::{
    AnswerReport, AnswerStatus, Decision, Draft, Entry, Interview, Verdict, Via, limits,
    read_within,
};

const VERSION: u64 = 4;
/// What pi-grill calls the choice of somebody who wrote their own answer.
const OWN_WORDS: &str = "Something else (type it)";
const SKIPPED: &str = "skipped by the user";

/// What the state says of an interview that the interview does not know. Times are in RFC 3339.
pub struct Origin<'a> {
    pub id: &'a str,
    pub folder: &'a str,
    pub created_at: String,
    pub updated_at: String,
    pub revision: i64,
}

#[derive(Deserialize)]
struct Stored {
    content: String,
    questions: Vec<StoredQuestion>,
    notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredQuestion {
    id: String,
    status: Status,
    user_choice: Option<String>,
    reason: Option<String>,
    status_note: Option<String>,
    #[serde(flatten)]
    wording: serde_json::Map<String, Value>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Status {
    Pending,
    Current,
    Answered,
    Skipped,
    Deprecated,
    Removed,
}

pub fn write(interview: &Interview, origin: &Origin<'_>) -> Value {
    let current = interview.next_open(None).filter(|_| interview.is_open());
    let current_id = current.map(|position| &interview.entries[position].question.id);
    let reports = crate::Report::new(origin.id, interview);
    let entries = interview.entries.iter().filter(|entry| entry.takes_answer());
    let questions: Vec<Value> = entries
        .zip(&reports.answers)
        .map(|(entry, report)| question(entry, report, current_id == Some(&report.id)))
        .collect();
    let count = |statuses: &[&str]| {
        questions.iter().filter(|it| statuses.iter().any(|status| it["status"] == *status)).count()
    };
    json!({
        "schemaVersion": VERSION,
        "content": interview.idea().map_or_else(|| interview.name(), String::from),
        "cwd": origin.folder,
        "createdAt": origin.created_at,
        "updatedAt": origin.updated_at,
        "questions": questions,
        "notes": reports.notes,
        "currentQuestionId": current_id,
        "answeredCount": count(&["answered"]),
        "validQuestionCount": count(&["answered", "skipped", "pending", "current"]),
        "ui": {
            "focusedPane": "answer", "selectedQuestionId": current_id,
            "selectedOptionByQuestion": {}, "optionScrollOffsetByQuestion": {},
            "listScrollOffset": 0, "activeSurface": "question", "revision": origin.revision,
        },
        "querent": reports,
    })
}

/// One answer as pi-grill's listeners get it.
pub fn answer_details(answer: &AnswerReport) -> Value {
    let (label, reason) = choice_and_reason(answer);
    let first = answer.content.selected.iter().flatten().next();
    let value = match (first, answer.status) {
        (Some(first), _) => first.value.clone(),
        (None, AnswerStatus::Skipped) => "__skipped__".to_owned(),
        (None, _) => reason.clone().unwrap_or_default(),
    };
    json!({
        "id": answer.id, "value": value, "label": label, "index": first.map_or(0, |it| it.index),
        "other": label == OWN_WORDS, "reason": reason.unwrap_or_default(), "status": answer.status,
        "via": answer.via,
    })
}

/// `LABEL (reason: TEXT)`. What that shape has no place for is said in the native words.
pub(super) fn spoken(answer: &AnswerReport) -> String {
    let (label, reason) = choice_and_reason(answer);
    let is_plain = |it: &crate::Selected| !it.generated && !it.has_twin && it.note.is_none();
    let fits = matches!(answer.status, AnswerStatus::Answered | AnswerStatus::Skipped)
        && matches!(answer.content.selected.as_deref(), None | Some([_]))
        && answer
            .content
            .selected
            .iter()
            .flatten()
            .all(|it| is_plain(it) && it.original_label.is_none())
        && answer.content.attachments.is_empty()
        && answer.asked_as.is_none()
        && answer.via != Some(Via::Cli);
    if !fits {
        return answer.summary();
    }
    let on_one_line = |text: String| if text.contains('\n') { quote(&text) } else { text };
    let reason = reason.map(|text| format!(" (reason: {})", on_one_line(text)));
    let note = answer.content.note.as_ref().map(|note| format!(" (note: {})", quote(note)));
    [Some(one_line(&label)), reason, note].into_iter().flatten().collect()
}

/// Fills an empty design interview from a state file, or says what is wrong with the file.
pub fn import(bytes: &[u8], mut interview: Interview) -> Result<Interview, String> {
    if bytes.len() > limits::STATE_BYTES {
        return Err("it is larger than the limit of 16 MiB".into());
    }
    let value: Value = serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))
        .map_err(|error| format!("it is not valid JSON: {error}"))?;
    if value["schemaVersion"] != VERSION {
        return Err(format!("its schemaVersion is not {VERSION}"));
    }
    let stored: Stored = serde_json::from_value(value).map_err(|error| error.to_string())?;
    if Some(text::clean_typed(stored.content.trim()).as_str()) != interview.idea() {
        return Err("it is about another idea".into());
    }
    for batch in stored.questions.chunks(limits::QUESTIONS) {
        let questions: Vec<Value> = batch.iter().map(StoredQuestion::as_asked).collect();
        let (before, now) = (interview.entries.len(), interview.active_at);
        read_within(json!(questions).to_string().as_bytes(), Some(""))
            .and_then(|call| interview.amend(&call.request, None, now))
            .map_err(|refusal| {
                refusal
                    .problems
                    .iter()
                    .map(|it| format!("{}: {}", it.path, it.message))
                    .collect::<Vec<_>>()
                    .join("; ")
            })?;
        if interview.entries.len() != before + batch.len() {
            return Err("two questions have one id".into());
        }
    }
    for (entry, stored) in interview.entries.iter_mut().zip(&stored.questions) {
        stored
            .restore(entry)
            .map_err(|why| format!("question {}: {why}", text::excerpt(&stored.id)))?;
    }
    let notes = stored.notes.iter().map(|note| text::clean_typed(note)).collect();
    interview.live.get_or_insert_default().notes = notes;
    Ok(interview)
}

impl StoredQuestion {
    /// The wording that was answered, if that was pinned.
    fn as_asked(&self) -> Value {
        let mut wording = self.wording.clone();
        if let Some(Value::Object(pinned)) = wording.remove("pinned") {
            wording.extend(pinned);
        }
        wording.insert("id".into(), self.id.clone().into());
        wording.into()
    }

    fn restore(&self, Entry { question, response }: &mut Entry) -> Result<(), String> {
        let reason = self.reason.as_deref().map(text::clean_typed).unwrap_or_default();
        let verdict = match (self.status, &self.user_choice) {
            (Status::Answered | Status::Deprecated, Some(label)) => {
                let label = text::clean(label);
                let mut draft = match question.choices_named(label.trim())[..] {
                    [first, ..] => Draft::choosing(vec![first]),
                    [] if label == OWN_WORDS => Draft::default(),
                    [] => Draft::saying(label),
                };
                if draft.is_empty() || question.requires_text(&draft.selected) {
                    draft.text = reason;
                } else {
                    (response.note, response.flags.sent_note) = (reason.clone(), reason);
                }
                let answer = question.check(&draft).map_err(|why| why.to_string())?;
                response.draft = draft;
                Some(Verdict::Answered(answer))
            }
            (Status::Answered, None) => return Err("it is answered, but has no userChoice".into()),
            (Status::Skipped, _) => Some(Verdict::Skipped),
            _ => None,
        };
        response.decision = verdict.map(|verdict| Decision { verdict, via: Via::Terminal });
        response.flags.withdrawn = matches!(self.status, Status::Deprecated | Status::Removed);
        response.flags.remark =
            self.status_note.as_deref().filter(|it| *it != SKIPPED).map(text::clean);
        Ok(())
    }
}

fn question(entry: &Entry, report: &AnswerReport, is_current: bool) -> Value {
    let question = &entry.question;
    let status = match report.status {
        AnswerStatus::Answered => "answered",
        AnswerStatus::Skipped => "skipped",
        AnswerStatus::Withdrawn if entry.answer().is_some() => "deprecated",
        AnswerStatus::Withdrawn | AnswerStatus::NotAsked => "removed",
        _ if is_current => "current",
        _ => "pending",
    };
    let options = question.choices().iter().map(|choice| {
        without_nulls(json!({
            "value": choice.value, "label": choice.label, "description": choice.description,
            "recommended": choice.recommended.then_some(true),
            "recommendationReason": choice.reason,
            "requiresText": choice.requires_text.then_some(true),
        }))
    });
    let recommended = question.choices().iter().find(|choice| choice.recommended);
    let answered = ["answered", "deprecated"].contains(&status);
    let (choice, reason) = match answered {
        true => choice_and_reason(&AnswerReport::decided(entry)),
        false => Default::default(),
    };
    let by_script = (report.via == Some(Via::Cli)).then_some("via: cli");
    let skipped = (report.status == AnswerStatus::Skipped).then_some(SKIPPED);
    without_nulls(json!({
        "id": question.id, "section": question.section.as_deref().unwrap_or_default(),
        "status": status, "question": question.text, "context": question.context,
        "options": options.collect::<Vec<_>>(),
        "recommended": recommended.map(|choice| &choice.value),
        "userChoice": answered.then_some(choice), "reason": reason,
        "statusNote": by_script.or(entry.response.flags.remark.as_deref()).or(skipped),
    }))
}

fn choice_and_reason(answer: &AnswerReport) -> (String, Option<String>) {
    let content = &answer.content;
    let labels = content.selected.iter().flatten().map(|selected| selected.label.clone());
    let labels: Vec<String> =
        labels.chain(content.number.iter().map(ToString::to_string)).collect();
    let label = match answer.status {
        AnswerStatus::Skipped => SKIPPED.to_owned(),
        _ if labels.is_empty() && content.text.is_some() => OWN_WORDS.to_owned(),
        _ => labels.join(", "),
    };
    (label, content.text.clone())
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|members| members.retain(|_, it| !it.is_null()));
    object
}
