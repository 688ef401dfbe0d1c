//! Claude Code's `ExitPlanMode`, as a review. Allowing the tool has no place for comments, so those on
//! an approval follow from the `PostToolUse` hook.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use querent_asking::{Delivery, read_document};
use querent_core::review::APPROVE;
use querent_core::{AnswerStatus, Call, Draft, Question, Report, limits};
use querent_system::now;
use serde_json::{Map, Value, json};

use super::question::HostQuestion;
use super::replies::is_by_person;

pub const TOOL: &str = "ExitPlanMode";

pub struct Plan {
    text: String,
    pub call: Call,
}

impl Plan {
    /// The file comes first, since the text in the tool's input may be older.
    pub fn read(text: &Value, file: &Value) -> Result<Self> {
        let is_plan = |path: &Path| {
            path.is_absolute() && path.extension().is_some_and(|it| it == "md") && path.is_file()
        };
        let file = file.as_str().filter(|file| is_plan(Path::new(file)));
        let from_file = file.and_then(|file| read_document(File::open(file).ok()?).ok());
        let name = file.filter(|_| from_file.is_some());
        let inline = || read_document(text.as_str()?.as_bytes()).ok();
        let text = from_file.or_else(inline).context("there is no plan")?;
        let call = Question::review_of("Go ahead with this plan?", name, &text).into();
        Ok(Self { text, call })
    }

    /// The `decision` of the `PermissionRequest` hook. `input` is the tool's.
    pub fn decision(&self, mut input: Map<String, Value>, delivery: &Delivery) -> Result<Value> {
        let report = delivery.report();
        let answer = report.answers.first().context("the review has no question")?;
        let is_persons = is_by_person(&delivery.record.interview, &report) && answer.via.is_some();
        ensure!(is_persons && answer.status != AnswerStatus::Skipped, "the person gave no verdict");
        if !answer.is_approval() {
            return Ok(json!({"behavior": "deny", "message": report.to_text("")}));
        }
        // Without its input Claude Code ignores the approval. The plan in it is the one that was read.
        input.insert("plan".into(), self.text.as_str().into());
        Ok(json!({"behavior": "allow", "updatedInput": input}))
    }

    /// For a plan that Claude Code has taken as approved. Closes its review, or gives what the
    /// person wrote with their approval in Querent.
    pub fn conclude(&self, question: &mut HostQuestion) -> Result<Option<String>> {
        let Some(record) = question.equal_calls()?.pop() else { return Ok(None) };
        let [shown, approved] =
            [&record.interview.entries[0].question, &self.call.request.questions[0]]
                .map(|it| it.review.copy.as_deref().map(str::trim));
        let report = Report::new(&record.id, &record.interview);
        let is_fresh = report.answered_at.is_none_or(|at| now() - at < limits::FRESH_ANSWERS);
        let answer = report.answers.first().filter(|it| it.is_approval());
        match answer {
            _ if !is_fresh => Ok(None),
            Some(answer) => {
                let content = &answer.content;
                let has_words = !answer.review_lines().is_empty()
                    || content.note.is_some()
                    || !content.attachments.is_empty()
                    || !report.notes.is_empty();
                Ok((shown == approved && has_words).then(|| report.to_text("")))
            }
            // The plan can be edited in Claude Code's dialog, and then this one was not approved.
            None => {
                let verdict = (shown == approved).then(|| Draft::choosing(vec![APPROVE]));
                question.record_drafts(record, vec![verdict]).map(|()| None)
            }
        }
    }
}
