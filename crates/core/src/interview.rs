//! An interview: its questions, what was entered for each, and how it ended.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::answer::is_first;
use crate::live::{Live, LiveFlags};
use crate::request::is_false;
use crate::{
    Answer, AnswerStatus, Call, Conviction, Decision, Draft, Kind, Millis, Origin, PreviousAnswer,
    Question, Stance, Unfinished, Verdict, Via, When, text,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Interview {
    pub meta: Arc<InterviewMeta>,
    pub entries: Vec<Entry>,
    /// The person's note on the whole.
    pub note: String,
    pub state: State,
    /// The last sign of the person on any surface; the time-out counts from here.
    pub active_at: Millis,
    /// Set for an interview whose answers are delivered as they are made.
    pub live: Option<Live>,
    /// How its questions were last answered in this project, by id. They are only ever shown.
    pub previous_answers: Arc<HashMap<String, PreviousAnswer>>,
}

/// What the asker set out, apart from the questions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InterviewMeta {
    pub title: Option<String>,
    pub context: Option<String>,
    /// Seconds of inactivity that end the interview.
    pub timeout: Option<u32>,
    pub danger_check: bool,
    pub repairs: Vec<String>,
    /// The name of the format that the asker wants its result in. The core does not read it.
    #[serde(default, rename = "format", skip_serializing_if = "Option::is_none")]
    pub result_format: Option<String>,
    /// The form's settings that the call overrides, by name.
    #[serde(default, alias = "look", skip_serializing_if = "BTreeMap::is_empty")]
    pub theme_overrides: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corrects: Option<Corrects>,
    /// That of the latest call.
    #[serde(default, skip_serializing_if = "Origin::is_empty")]
    pub origin: Origin,
    #[serde(default, skip_serializing_if = "is_false")]
    pub is_from_script: bool,
}

/// Marks an interview as the copy in which another is corrected.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Corrects {
    /// The original's id.
    pub interview: String,
    /// Whether the copy's submit changed anything.
    pub has_changed: bool,
    /// Each of the copy's questions as it was sent.
    #[serde(default)]
    pub sent: Vec<Entry>,
    /// The note on the whole as it was sent.
    #[serde(default)]
    pub sent_note: String,
}

/// The person's settings that bear on the rules.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Policy {
    pub timeout: Option<u32>,
    pub allow_call_timeout: bool,
    pub danger_check: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub question: Arc<Question>,
    pub response: Response,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Response {
    pub draft: Draft,
    pub note: String,
    #[serde(skip_serializing_if = "Unfinished::is_empty")]
    pub unfinished: Unfinished,
    pub decision: Option<Decision>,
    /// A skip, a "chat about this" or a "none of these" that came back as a draft.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft_stance: Option<Stance>,
    /// Whether the draft was touched after the last decision.
    #[serde(skip_serializing_if = "is_false")]
    pub edited: bool,
    /// Whether the person changed it after it was sent.
    #[serde(skip_serializing_if = "is_false")]
    pub corrected: bool,
    #[serde(alias = "insights", skip_serializing_if = "Vec::is_empty")]
    pub analyses: Vec<Analysis>,
    /// The question as its asker put it, while a model's rewording stands in its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<Arc<Question>>,
    /// The [`Draft::question_version`] that brought these options. A model's rewording leaves them in place.
    #[serde(skip_serializing_if = "is_first")]
    pub options_since: u32,
    #[serde(flatten)]
    pub flags: LiveFlags,
}

/// What the person asked a model about one option, and its reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Analysis {
    pub option: usize,
    pub prompt: String,
    /// Markdown, and as untrusted as any model's text.
    pub reply: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Open,
    Submitted(Via),
    Cancelled,
    TimedOut,
    /// Its asker was gone, and another that made the same call got its drafts.
    TakenOver,
}

impl Default for Policy {
    fn default() -> Self {
        Self { timeout: None, allow_call_timeout: false, danger_check: true }
    }
}

impl Interview {
    pub fn new(call: Call, policy: Policy, now: Millis) -> Self {
        let Call { request, mut repairs, saved, saved_note } = call;
        let called_for = request.timeout.filter(|_| policy.allow_call_timeout);
        if called_for != request.timeout {
            repairs.push("timeout: ignored; the person's settings decide how long to wait".into());
        }
        let meta = InterviewMeta {
            title: request.title,
            context: request.context,
            timeout: called_for.or(policy.timeout),
            danger_check: policy.danger_check,
            repairs,
            result_format: None,
            theme_overrides: request.theme_overrides,
            corrects: None,
            origin: Origin::default(),
            is_from_script: request.is_from_script,
        };
        let mut saved = saved.into_iter();
        let unanswered = |question| {
            let response = saved.next().unwrap_or_default();
            Entry { question, response }.as_draft()
        };
        Self {
            meta: Arc::new(meta),
            entries: request.questions.into_iter().map(unanswered).collect(),
            note: saved_note,
            state: State::Open,
            active_at: now,
            live: (!request.wait).then(Live::default),
            previous_answers: Arc::default(),
        }
    }

    pub fn set_origin(&mut self, origin: &Origin) {
        let origin = origin.cleaned();
        if self.meta.origin != origin {
            Arc::make_mut(&mut self.meta).origin = origin;
        }
    }

    /// Takes all that was entered in an earlier interview of the same call, as drafts.
    pub fn copy_drafts_from(&mut self, earlier: &Self) {
        let has_sent = earlier.answered_at().is_some();
        for (entry, earlier) in self.entries.iter_mut().zip(&earlier.entries) {
            let flags = std::mem::take(&mut entry.response.flags);
            *entry = earlier.as_draft();
            entry.response.flags = flags;
            if has_sent && earlier.response.decision.is_some() {
                entry.mask();
            }
        }
        self.note = if has_sent { crate::masked_note(&earlier.note) } else { earlier.note.clone() };
    }

    /// When the answers that the asker can read were sent. In a live interview, the latest.
    pub fn answered_at(&self) -> Option<Millis> {
        if self.is_live() {
            return self.entries.iter().filter_map(|it| it.response.decision.as_ref()?.at).max();
        }
        matches!(self.state, State::Submitted(_)).then_some(self.active_at)
    }

    pub fn is_open(&self) -> bool {
        self.state == State::Open
    }

    /// The title, or else the first question, on one line.
    pub fn name(&self) -> String {
        let first = self.entries.first().map(|entry| &entry.question.text);
        text::one_line(self.meta.title.as_ref().or(first).map_or("", String::as_str))
    }

    /// [`Interview::name`] for a person, without Markdown's marks.
    pub fn shown_name(&self) -> String {
        crate::document::unstyled(&self.name()).into_owned()
    }

    pub fn position(&self, question: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.question.id == question)
    }

    /// [`Interview::position`] for every id, for a caller that looks up many.
    pub fn positions(&self) -> HashMap<&str, usize> {
        self.entries.iter().enumerate().map(|(at, it)| (it.question.id.as_str(), at)).collect()
    }

    /// Positions of the questions that can be answered now, in order: their `when` holds, and in a
    /// live interview they are not withdrawn and wait for nothing.
    pub fn asked(&self) -> Vec<usize> {
        if self.is_live() {
            use AnswerStatus::{NotAsked, Waiting, Withdrawn};
            let statuses = self.statuses().into_iter().enumerate();
            let asked = statuses.filter(|(_, it)| !matches!(it, NotAsked | Waiting | Withdrawn));
            return asked.map(|(position, _)| position).collect();
        }
        let mut premises: HashMap<&str, &Entry> = HashMap::new();
        let mut asked = Vec::new();
        for (position, entry) in self.entries.iter().enumerate() {
            let holds = |when: &When| premises.get(&*when.id).is_some_and(|it| it.meets(when));
            if entry.question.when.as_ref().is_none_or(holds) {
                premises.insert(&entry.question.id, entry);
                asked.push(position);
            }
        }
        asked
    }

    /// A lone question is sent without a review step.
    pub fn is_lone(&self) -> bool {
        !self.is_live() && self.asked().len() == 1
    }

    /// The [`Draft::question_version`] of each question.
    pub fn question_versions(&self) -> Vec<u32> {
        self.entries.iter().map(|entry| entry.response.draft.question_version).collect()
    }

    /// Whether "accept all" has anything to take.
    pub fn has_open_recommendation(&self) -> bool {
        self.asked().into_iter().any(|at| self.entries[at].open_recommendation().is_some())
    }

    /// Whether anything was entered, other than what a live interview has already sent.
    pub fn has_input(&self) -> bool {
        !self.note.trim().is_empty()
            || self.entries.iter().any(|entry @ Entry { response, .. }| {
                let has_answer = match self.is_live() {
                    true => entry.has_unconfirmed_draft() && !response.flags.withdrawn,
                    false => entry.stance() != Stance::Open || !response.draft.is_empty(),
                };
                has_answer
                    || !response.unfinished.is_empty()
                    || response.note.trim() != response.flags.sent_note.trim()
            })
    }

    /// When the inactivity countdown ends, if one runs.
    pub fn expires_at(&self) -> Option<Millis> {
        let seconds = self.meta.timeout.filter(|_| self.wants_person())?;
        Some(self.active_at + Millis::from(seconds) * 1000)
    }
}

impl Entry {
    pub fn takes_answer(&self) -> bool {
        self.question.kind != Kind::Info
    }

    /// The question in its asker's words.
    pub fn as_asked(&self) -> &Question {
        self.response.original.as_ref().unwrap_or(&self.question)
    }

    /// The entry with nothing decided, and with a draft that shows what the form showed.
    pub fn as_draft(&self) -> Self {
        let mut response = self.response.clone();
        response.draft_stance = Some(self.stance()).filter(|stance| *stance != Stance::Open);
        if let Some(answer) =
            self.answer().filter(|_| !response.edited && !self.is_draft_the_answer())
        {
            for clarification in &answer.clarifications {
                response.draft.clarify(clarification.option, clarification.text.clone());
            }
        }
        // Its file may be gone or changed by the time that this copy is answered.
        response.draft.secret = None;
        response.edited |= response.decision.take().is_some() || !response.draft.is_empty();
        (response.flags, response.corrected) = Default::default();
        // The surface that was taking them in will not find this copy.
        response.unfinished.uploads.clear();
        Self { question: self.question.clone(), response }
    }

    pub(crate) fn verdict(&self) -> Option<&Verdict> {
        Some(&self.response.decision.as_ref()?.verdict)
    }

    pub fn answer(&self) -> Option<&Answer> {
        match self.verdict()? {
            Verdict::Answered(answer) => Some(answer),
            Verdict::Skipped | Verdict::Discuss => None,
        }
    }

    /// Whether the decision is this answer. One from store format 1 has the words that an option
    /// requires as its own text, while its draft has them on the option.
    pub(crate) fn is_answered_with(&self, answer: &Answer) -> bool {
        self.answer().is_some_and(|own| {
            let converted = || self.question.with_text_on_options(own.as_draft());
            own == answer || self.question.check(&converted()).is_ok_and(|it| it == *answer)
        })
    }

    fn is_draft_the_answer(&self) -> bool {
        self.question.check(&self.response.draft).is_ok_and(|it| self.is_answered_with(&it))
    }

    /// What goes with the decision: the answer, or the words and images to talk about.
    pub fn sent(&self) -> Option<&Answer> {
        self.answer().or(self.response.decision.as_ref()?.to_discuss.as_ref())
    }

    /// The own words, comments and images that a "chat about this" would carry now.
    pub(crate) fn for_discussion(&self) -> Option<Answer> {
        let Draft { text, attachments, comments, .. } = &self.response.draft;
        let text = Some(text.clone()).filter(|text| !text.trim().is_empty());
        (text.is_some() || !attachments.is_empty() || !comments.is_empty()).then(|| Answer {
            text,
            comments: comments.clone(),
            attachments: attachments.clone(),
            ..Answer::default()
        })
    }

    /// Whether something was entered that a submit would leave behind.
    pub fn has_unconfirmed_draft(&self) -> bool {
        self.response.edited
            && match self.answer() {
                Some(_) => !self.is_draft_the_answer(),
                None => !self.response.draft.is_empty(),
            }
    }

    /// What "accept all" takes here: a firm recommendation on a safe, untouched question.
    pub fn open_recommendation(&self) -> Option<Answer> {
        let Entry { question, response } = self;
        let selected = question.recommended();
        let acceptable = !selected.is_empty()
            && !question.dangerous
            && question.conviction != Some(Conviction::Slight)
            && response.decision.is_none()
            && response.draft_stance.is_none()
            && response.draft.is_empty();
        if acceptable { question.check(&Draft::choosing(selected)).ok() } else { None }
    }

    pub(crate) fn meets(&self, when: &When) -> bool {
        let Some(answer) = self.answer() else { return false };
        if self.question.kind.has_choices() {
            let choices = self.question.choices();
            let takes_words = when.is.iter().any(|value| value == When::OWN_WORDS)
                && choices.iter().all(|choice| choice.value != When::OWN_WORDS);
            return takes_words && answer.text.is_some()
                || answer.selected.iter().any(|chosen| when.is.contains(&choices[*chosen].value));
        }
        let number = answer.number.as_ref().map(ToString::to_string);
        let given = number.as_deref().or(answer.text.as_deref()).map(str::trim);
        when.is.iter().any(|value| Some(value.as_str()) == given)
    }
}
