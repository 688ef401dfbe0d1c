//! The interview as a form: every question at once, where a submit sends what is shown.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Draft, Edit, Entry, Interview, Kind, RuleError, State, Unfinished, Verdict, Via, When,
};

/// One question as a form shows it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Field {
    /// Whether its `when` would hold if the form were submitted as shown.
    pub asked: bool,
    /// Whether a submit would report something for it, once any problem is fixed.
    pub answered: bool,
    pub stance: Stance,
    pub draft: Draft,
    /// The first version whose positions still hold.
    pub options_since: u32,
    /// Whether `draft` is only the asker's suggestion. That is stored nowhere until a submit.
    pub preselected: bool,
    pub note: String,
    pub unfinished: Unfinished,
    /// Why it could not be submitted as shown.
    pub problem: Option<String>,
    /// What must be typed before it can be submitted.
    pub phrase: Option<String>,
    /// In a correction, what was sent before.
    pub sent: Option<String>,
    /// Whether a submit would replace `sent`.
    pub changed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Stance {
    /// The draft is the answer, or if it is empty there is none.
    Open,
    /// A `multi` answered with none of its options.
    NoOption,
    Skipped,
    Discuss,
}

impl Interview {
    pub fn form(&self) -> Vec<Field> {
        let answerable = self.is_live().then(|| self.asked());
        let mut filled: HashMap<&str, Entry> = HashMap::new();
        let mut fields = Vec::new();
        for (position, entry) in self.entries.iter().enumerate() {
            let holds = |when: &When| filled.get(&*when.id).is_some_and(|it| it.meets(when));
            // In a live interview only what was sent brings up a question.
            let asked = match &answerable {
                Some(positions) => positions.binary_search(&position).is_ok(),
                None => entry.question.when.as_ref().is_none_or(holds),
            };
            let suggests = asked && !matches!(self.state, State::Submitted(_));
            let suggestion = entry.preselection().filter(|_| suggests);
            let mut field = Field {
                asked,
                answered: entry.response.decision.is_some(),
                stance: entry.stance(),
                preselected: suggestion.is_some(),
                draft: suggestion.unwrap_or_else(|| entry.response.draft.clone()),
                options_since: entry.response.options_since,
                note: entry.response.note.clone(),
                unfinished: entry.response.unfinished.clone(),
                problem: None,
                phrase: None,
                sent: self.sent_in_words(position),
                changed: false,
            };
            if asked {
                let after = self.simulate_submit(entry, &mut field);
                field.changed = self.sent_entry(position).is_some_and(|it| after.differs_from(it));
                filled.insert(&entry.question.id, after);
            }
            fields.push(field);
        }
        fields
    }

    /// Notes in `field` what submitting it would come to, and returns the entry as it would then be.
    /// The rules judge it in an interview of its own, so that the cost does not grow with the rest.
    fn simulate_submit(&self, entry: &Entry, field: &mut Field) -> Entry {
        let mut alone = entry.clone();
        // A submit waits for these, so they are no problem to fix.
        alone.response.unfinished.uploads.clear();
        if alone.question.when.is_some() {
            Arc::make_mut(&mut alone.question).when = None;
        }
        let mut trial = Interview {
            meta: self.meta.clone(),
            entries: vec![alone],
            note: String::new(),
            state: State::Open,
            active_at: 0,
            live: None,
            previous_answers: self.previous_answers.clone(),
        };
        let mut fill = |phrase| {
            let (question, draft) = (entry.question.id.clone(), field.draft.clone());
            let edit = Edit::Fill { question, stance: field.stance, draft, phrase };
            trial.apply(&edit, Via::Browser, 0)
        };
        match fill(None) {
            Ok(_) | Err(RuleError::TakesNoAnswer) => {}
            Err(RuleError::NeedsPhrase(phrase)) => {
                // Its follow-up questions show already, before the phrase is typed.
                field.problem = fill(Some(phrase.clone())).err().map(|why| why.to_string());
                field.phrase = Some(phrase);
            }
            Err(why) => field.problem = Some(why.to_string()),
        }
        let filled = trial.entries.remove(0);
        field.answered = field.problem.is_some() || filled.response.decision.is_some();
        filled
    }

    /// The interview with what its form shows filled in, preselections included. Nothing is
    /// submitted.
    pub fn as_shown(&self) -> Self {
        let mut shown = self.clone();
        // In a live interview a decision would read as an answer that was sent.
        if self.is_live() {
            return shown;
        }
        for (entry, field) in self.entries.iter().zip(self.form()) {
            let (question, stance) = (entry.question.id.clone(), field.stance);
            let fill = Edit::Fill { question, stance, draft: field.draft, phrase: None };
            // What the rules refuse stays a draft.
            let _ = shown.apply(&fill, Via::Browser, self.active_at);
        }
        shown
    }
}

impl Entry {
    pub(crate) fn stance(&self) -> Stance {
        let decision = self.response.decision.as_ref().filter(|_| !self.response.edited);
        match decision.map(|decision| &decision.verdict) {
            Some(Verdict::Skipped) => Stance::Skipped,
            Some(Verdict::Discuss) => Stance::Discuss,
            Some(Verdict::Answered(_))
                if self.question.kind == Kind::Multi
                    && self.question.as_meant(self.response.draft.clone()).is_empty() =>
            {
                Stance::NoOption
            }
            _ => self.response.draft_stance.unwrap_or(Stance::Open),
        }
    }

    /// A firm recommendation or else the default, for a question that nobody has touched.
    pub(crate) fn preselection(&self) -> Option<Draft> {
        let Entry { question, response } = self;
        if response.edited || response.decision.is_some() {
            return None;
        }
        let recommended = self.open_recommendation().map(|answer| Draft::choosing(answer.selected));
        let default = || Draft {
            selected: question.default_choices(),
            ..Draft::saying(question.default_text().unwrap_or_default())
        };
        Some(Draft {
            question_version: response.draft.question_version,
            ..recommended.unwrap_or_else(default)
        })
        .filter(|draft| !draft.is_empty() && question.check(draft).is_ok())
    }
}
