//! The embedded page. It holds no data, so it needs no token.

use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use serde::Deserialize;

use querent_system::ids::secret;

macro_rules! asset {
    ($name:literal, $media_type:literal) => {
        ($name, $media_type, include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".gz")))
    };
}

const ASSETS: &[(&str, &str, &[u8])] = &[
    asset!("form.js", "text/javascript"),
    asset!("chunk.js", "text/javascript"),
    asset!("on-demand.js", "text/javascript"),
    asset!("form.css", "text/css"),
    asset!("review.css", "text/css"),
    asset!("device.js", "text/javascript"),
    asset!("device.css", "text/css"),
    asset!("languages.js", "text/javascript"),
    asset!("chart.js", "text/javascript"),
    asset!("mermaid.js", "text/javascript"),
    asset!("serif.woff2", "font/woff2"),
    asset!("serif-italic.woff2", "font/woff2"),
    asset!("icon.svg", "image/svg+xml"),
    asset!("icon-192.png", "image/png"),
    asset!("icon-512.png", "image/png"),
];

#[derive(Deserialize)]
pub struct FrameOptions {
    /// Whether it may load an image from another machine, because the person clicked for that.
    #[serde(default)]
    remote: bool,
}

pub async fn page() -> Html<&'static str> {
    Html(include_str!("../ui/index.html"))
}

/// The same page for a paired device, which can be put on a Home Screen.
pub async fn device_page() -> Html<&'static str> {
    Html(include_str!("../ui/device/index.html"))
}

pub async fn manifest() -> impl IntoResponse {
    let manifest = include_str!("../ui/device/manifest.json");
    ([(header::CONTENT_TYPE, "application/manifest+json")], manifest)
}

/// A service worker reaches only the pages beside and below it, so it is not among the assets.
pub async fn worker() -> impl IntoResponse {
    let script = include_str!(concat!(env!("OUT_DIR"), "/worker.js"));
    ([(header::CONTENT_TYPE, "text/javascript")], script)
}

pub async fn file(Path(name): Path<String>) -> Response {
    match ASSETS.iter().find(|(known, ..)| *known == name) {
        Some((_, media_type, bytes)) => {
            ([(header::CONTENT_TYPE, *media_type), (header::CONTENT_ENCODING, "gzip")], *bytes)
                .into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// An empty document for a model's HTML or SVG. It has no origin and no network, and the only
/// script that runs in it is ours, which fills it and measures it.
pub async fn frame(Query(options): Query<FrameOptions>) -> Result<Response, StatusCode> {
    let nonce = secret().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    let images = if options.remote { "https: http:" } else { "data:" };
    let policy = format!(
        "sandbox allow-scripts; default-src 'none'; script-src 'nonce-{nonce}'; \
         style-src 'unsafe-inline'; img-src {images}; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'self'"
    );
    let script = include_str!(concat!(env!("OUT_DIR"), "/frame.js"));
    let page = format!(
        "<!doctype html><html lang=en><meta charset=utf-8><title>Preview</title>\
         <body><script nonce={nonce}>{script}</script>"
    );
    Ok(([(header::CONTENT_SECURITY_POLICY, policy)], Html(page)).into_response())
}
