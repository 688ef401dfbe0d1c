//! Past decisions, searched as `querent log` searches them.

use axum::Json;
use axum::extract::{Query, State};
use querent_core::text;
use querent_store::{Remembered, Store};
use serde::{Deserialize, Serialize};

use crate::routes::{Failure, Shared};
use querent_core::view::answer_in_words;

#[derive(Deserialize)]
pub struct Search {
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
}

pub async fn search(
    State(server): Shared,
    Query(Search { words, project, most }): Query<Search>,
) -> Result<Json<Found>, Failure> {
    let search = move |store: &Store| {
        let found = store.decisions(&text::clean(&words), project.as_deref(), most)?;
        let decisions = found.records.into_iter().map(Past::from).collect();
        Ok(Json(Found { decisions, damaged: found.damaged }))
    };
    server.with_own_store(search).await
}

impl From<Remembered> for Past {
    fn from(Remembered { interview, title, project, host, date, answer, .. }: Remembered) -> Self {
        Self {
            interview,
            title,
            project,
            agent: host,
            date,
            answer: answer_in_words(&answer.content),
            question: answer.asked_as.unwrap_or(answer.question),
            note: answer.content.note,
        }
    }
}
