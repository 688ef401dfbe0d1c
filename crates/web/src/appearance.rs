//! The form's theme and style sheets.

use std::path::PathBuf;

use axum::extract::{Query, State};
use axum::{Extension, Json};
use querent_answering::{Answering, Record};
use querent_config::{LARGEST_FILE, Web, theme};
use querent_system::{OrLog, files};

use crate::client::Client;
use crate::server::{IdQuery, Shared, settings_for};
use crate::wire::Appearance;

pub async fn get(
    State(server): Shared,
    Extension(client): Extension<Client>,
    Query(IdQuery { id }): Query<IdQuery>,
) -> Json<Appearance> {
    let about = id.clone();
    let read = move |api: &dyn Answering| {
        let record = id.and_then(|id| api.read(&id).or_log("read an interview's theme"));
        appearance(record.as_ref(), &client)
    };
    Json(server.with_api_for(about, read).await)
}

/// Under an interview's project and call, or with none, under the person's own settings.
fn appearance(record: Option<&Record>, client: &Client) -> Appearance {
    let mut settings = settings_for(record);
    if let Some(record) = record {
        theme::apply(&record.interview.meta.theme_overrides, &mut settings);
    }
    let Web { theme, mode, toggle_key, light_css, dark_css, .. } = settings.web;
    let mut problems = Vec::new();
    let mut read = |path: Option<PathBuf>| {
        let Some(path) = path.filter(|_| !client.is_device()) else { return String::new() };
        let report = |error| problems.push(format!("Cannot read {}: {error}", path.display()));
        files::read_text(&path, LARGEST_FILE).map_err(report).unwrap_or_default()
    };
    let (light_css, dark_css) = (read(light_css), read(dark_css));
    Appearance { theme, mode, toggle_key, light_css, dark_css, problems }
}
