//! The routes of the two listeners. Everything under `/api` needs a sign-in.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use querent_core::limits;
use querent_system::OrLog;

use crate::server::Server;
use crate::{
    appearance, assets, assist, device_guard, device_sign_in, guard, history, images, interviews,
    review_document, secrets, sign_in, snapshots, updates,
};

/// Room for several answers of the largest size.
pub const BODY_BYTES: usize = 8 * limits::ANSWER_BYTES;

/// For what anybody may send.
const SIGN_IN_BYTES: usize = 1024;

pub fn for_desktop(server: Arc<Server>) -> Router {
    let upload = post(images::upload).layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES));
    let api = Router::new()
        .route("/events", get(updates::stream))
        .route("/appearance", get(appearance::get))
        .route("/history", get(history::search))
        .route("/interviews/{id}", get(interviews::view))
        .route("/interviews/{id}/document", get(review_document::of_subject))
        .route("/interviews/{id}/edits", post(interviews::edits))
        .route("/interviews/{id}/submit", post(interviews::submit))
        .route("/interviews/{id}/correction", post(interviews::start_correction))
        .route("/interviews/{id}/secret", get(secrets::destination).post(secrets::give))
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

/// An allowlist, which shares no table with the desktop's, so that a new route is closed to devices
/// until it is added here. None of these may read or write a path that the request gives.
pub fn for_devices(server: Arc<Server>) -> Router {
    let upload = post(images::upload).layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES));
    let api = Router::new()
        .route("/events", get(updates::stream))
        .route("/appearance", get(appearance::get))
        .route("/history", get(history::search))
        .route("/interviews/{id}", get(interviews::view))
        .route("/interviews/{id}/document", get(review_document::of_subject))
        .route("/interviews/{id}/edits", post(interviews::edits))
        .route("/interviews/{id}/submit", post(interviews::submit))
        .route("/interviews/{id}/correction", post(interviews::start_correction))
        .route("/interviews/{id}/secret", get(secrets::destination).post(secrets::give))
        .route("/interviews/{id}/assist", post(assist::start))
        .route("/interviews/{id}/models", get(assist::models))
        .route("/interviews/{id}/uploads/{upload}", upload)
        .route("/interviews/{id}/images/{image}", get(images::file))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::from_fn_with_state(server.clone(), device_guard::paired_only));
    Router::new()
        .route("/", get(assets::device_page))
        .route("/frame", get(assets::frame))
        .route("/assets/{name}", get(assets::file))
        .route("/manifest.webmanifest", get(assets::manifest))
        .route("/worker.js", get(assets::worker))
        .route("/pair", post(device_sign_in::pair))
        .route("/identity", post(device_sign_in::prove_identity))
        .route("/sign-in", post(device_sign_in::sign_in))
        .layer(DefaultBodyLimit::max(SIGN_IN_BYTES))
        .nest("/api", api)
        .layer(middleware::from_fn_with_state(server.clone(), device_guard::own_origin_only))
        .with_state(server)
}

/// Gives the future that serves these routes.
pub fn serve(
    listener: TcpListener,
    routes: Router,
) -> io::Result<impl Future<Output = io::Result<()>> + Send + use<>> {
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    // A small frame of the event stream must not wait for a second one.
    let listener = axum::serve::ListenerExt::tap_io(listener, |stream| {
        stream.set_nodelay(true).or_log("turn off Nagle's algorithm");
    });
    Ok(axum::serve(listener, routes).into_future())
}
