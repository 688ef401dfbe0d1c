//! The interview as a form: every question at once, where a submit sends what is shown.

use serde::{Deserialize, Serialize};

use crate::{Draft, Edit, Entry, Interview, Kind, Rejection, State, Verdict, Via};

/// One question as a form shows it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Field {
    /// Whether its `when` would hold if the form were submitted as shown.
    pub asked: bool,
    /// Whether a submit would report something for it, once any problem is mended.
    pub answered: bool,
    pub stance: Stance,
    pub draft: Draft,
    /// Whether `draft` is only the asker's suggestion. That is stored nowhere until a submit.
    pub preselected: bool,
    pub note: String,
    /// Why it could not be submitted as shown.
    pub problem: Option<String>,
    /// What must be typed before it can be submitted.
    pub phrase: Option<String>,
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
        let mut trial = Interview { state: State::Open, ..self.clone() };
        let field = |(position, entry): (usize, &Entry)| {
            let suggestion =
                entry.preselection().filter(|_| !matches!(self.state, State::Submitted(_)));
            let mut field = Field {
                asked: false,
                answered: false,
                stance: entry.stance(),
                preselected: suggestion.is_some(),
                draft: suggestion.unwrap_or_else(|| entry.response.draft.clone()),
                note: entry.response.note.clone(),
                problem: None,
                phrase: None,
            };
            let mut fill = |phrase| {
                let (question, draft) = (entry.question.id.clone(), field.draft.clone());
                trial.apply(
                    &Edit::Fill { question, stance: field.stance, draft, phrase },
                    Via::Browser,
                    0,
                )
            };
            match fill(None) {
                Ok(_) | Err(Rejection::NotAsked | Rejection::TakesNoAnswer) => {}
                Err(Rejection::NeedsPhrase(phrase)) => {
                    // Its follow-up questions show already, before the phrase is typed.
                    let _ = fill(Some(phrase.clone()));
                    field.phrase = Some(phrase);
                }
                Err(why) => field.problem = Some(why.to_string()),
            }
            field.answered =
                field.problem.is_some() || trial.entries[position].response.decision.is_some();
            field
        };
        let mut fields: Vec<Field> = self.entries.iter().enumerate().map(field).collect();
        trial.asked().into_iter().for_each(|position| fields[position].asked = true);
        fields
    }

    /// The words that a submit from outside the form left behind.
    pub fn left_unsent(&self) -> impl Iterator<Item = &str> {
        let by = |via| self.state == State::Submitted(via);
        let drafts = self.entries.iter().filter(move |entry| {
            (by(Via::Terminal) || by(Via::Cli)) && entry.has_unconfirmed_draft()
        });
        let notes = self.entries.iter().map(|entry| &entry.response.note).chain([&self.note]);
        let words = drafts
            .map(|entry| &entry.response.draft.text)
            .chain(notes.filter(move |_| by(Via::Cli)));
        words.map(String::as_str).filter(|text| !text.trim().is_empty())
    }
}

impl Entry {
    fn stance(&self) -> Stance {
        let decision = self.response.decision.as_ref().filter(|_| !self.response.edited);
        match decision.map(|decision| &decision.verdict) {
            Some(Verdict::Skipped) => Stance::Skipped,
            Some(Verdict::Discuss) => Stance::Discuss,
            Some(Verdict::Answered(_))
                if self.question.kind == Kind::Multi && self.response.draft.is_empty() =>
            {
                Stance::NoOption
            }
            _ => Stance::Open,
        }
    }

    /// A firm recommendation or else the default, for a question that nobody has touched.
    fn preselection(&self) -> Option<Draft> {
        let Entry { question, response } = self;
        if response.edited || response.decision.is_some() {
            return None;
        }
        let recommended = self.open_recommendation().map(|answer| Draft::choosing(answer.selected));
        let default = || Draft {
            selected: question.default_choices(),
            ..Draft::saying(question.default_text().unwrap_or_default())
        };
        Some(Draft { edition: response.draft.edition, ..recommended.unwrap_or_else(default) })
            .filter(|draft| !draft.is_empty() && question.check(draft).is_ok())
    }
}
