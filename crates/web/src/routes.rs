//! The routes. Everything under `/api` needs a sign-in.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use querent_core::limits;

use crate::server::Server;
use crate::{
    appearance, assets, assist, guard, history, images, interviews, sign_in, snapshots, updates,
};

/// Room for several answers of the largest size.
pub const BODY_BYTES: usize = 8 * limits::ANSWER_BYTES;

pub fn all(server: Arc<Server>) -> Router {
    let upload = post(images::upload).layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES));
    let api = Router::new()
        .route("/events", get(updates::stream))
        .route("/appearance", get(appearance::get))
        .route("/history", get(history::search))
        .route("/interviews/{id}", get(interviews::view))
        .route("/interviews/{id}/edits", post(interviews::edits))
        .route("/interviews/{id}/submit", post(interviews::submit))
        .route("/interviews/{id}/correction", post(interviews::start_correction))
        .route("/interviews/{id}/assist", post(assist::start))
        .route("/interviews/{id}/models", get(assist::models))
        .route("/interviews/{id}/snapshots", post(snapshots::save))
        .route("/interviews/{id}/uploads/{upload}", upload)
        .route("/interviews/{id}/paths", post(images::attach_paths))
        .route("/interviews/{id}/images/{image}", get(images::file))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::from_fn_with_state(server.clone(), guard::signed_in_only));
    Router::new()
        .route("/", get(assets::page))
        .route("/frame", get(assets::frame))
        .route("/assets/{name}", get(assets::file))
        .route("/identity", post(sign_in::prove_identity))
        .route("/sign-in", post(sign_in::sign_in))
        .nest("/api", api)
        .layer(middleware::from_fn(guard::loopback_only))
        .with_state(server)
}
