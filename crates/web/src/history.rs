//! Past decisions, searched as `querent log` searches them.

use axum::Json;
use axum::extract::{Query, State};
use querent_answering::{Answering, PastDecision, Search};
use querent_core::{AnswerReport, AnswerStatus, text};
use serde::{Deserialize, Serialize};

use crate::error::HttpError;
use crate::server::Shared;
use querent_core::view::answer_in_words;

#[derive(Deserialize)]
pub struct HistoryQuery {
    words: String,
    /// A project's root. Without one, every project is searched.
    project: Option<String>,
    most: u32,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Found {
    decisions: Vec<Past>,
    /// The ids of the interviews that match but cannot be read.
    damaged: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Past {
    interview: String,
    title: Option<String>,
    project: String,
    agent: String,
    date: String,
    question: String,
    answer: String,
    note: Option<String>,
    /// The answers that it replaced, oldest first.
    earlier: Vec<String>,
    comments: Vec<PastComment>,
    /// The interview's notes on the whole.
    notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PastComment {
    place: String,
    quote: String,
    text: String,
}

pub async fn search(
    State(server): Shared,
    Query(HistoryQuery { words, project, most }): Query<HistoryQuery>,
) -> Result<Json<Found>, HttpError> {
    let search = move |api: &dyn Answering| {
        let found = api.search(&Search { words: text::clean(&words), project, limit: most })?;
        let decisions = found.items.into_iter().map(Past::from).collect();
        Ok(Json(Found {
            decisions,
            damaged: found.damaged.iter().map(ToString::to_string).collect(),
        }))
    };
    server.with_own_connection(search).await
}

impl From<PastDecision> for Past {
    fn from(decision: PastDecision) -> Self {
        let PastDecision { interview, title, project, host, date, sent, earlier, .. } = decision;
        let answer = sent.answer;
        let comments = answer.content.comments.iter().flatten().map(|it| PastComment {
            place: it.place.in_words(),
            quote: it.place.quote.clone(),
            text: it.text.clone(),
        });
        Self {
            comments: comments.collect(),
            notes: decision.interview_notes,
            interview: interview.to_string(),
            earlier: earlier.iter().map(|it| in_words(&it.answer)).collect(),
            title,
            project,
            agent: host,
            date,
            answer: in_words(&answer),
            question: querent_core::document::unstyled(&answer.asked_as.unwrap_or(answer.question))
                .into_owned(),
            note: answer.content.note,
        }
    }
}

fn in_words(answer: &AnswerReport) -> String {
    match answer.status {
        AnswerStatus::Skipped => "Skipped".to_owned(),
        AnswerStatus::Discuss => "Chat about this".to_owned(),
        AnswerStatus::Unanswered => "No answer".to_owned(),
        AnswerStatus::NotAsked => "No longer asked".to_owned(),
        _ => answer_in_words(&answer.content),
    }
}
