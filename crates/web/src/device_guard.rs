//! Who gets in at the devices' listener. Every request there comes from loopback and may come from
//! anywhere, so only a token counts.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, future};
use querent_system::http::is_loopback;
use subtle::ConstantTimeEq;

use crate::client::Client;
use crate::device_sign_in::bearer_of;
use crate::guard::{host_of, with_security_headers};
use crate::server::Server;

const REVOCATION_POLL: Duration = Duration::from_millis(250);

/// Refuses other sites, and other names that resolve here. Some proxies put their target in Host.
pub async fn own_origin_only(
    State(server): State<Arc<Server>>,
    request: Request,
    next: Next,
) -> Response {
    let Some(origin) = server.device_origin.get() else {
        return StatusCode::FORBIDDEN.into_response();
    };
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let own_host = host_of(origin.split_once("://").unwrap_or_default().1);
    let is_ours = |host: &str| host.eq_ignore_ascii_case(own_host) || is_loopback(host);
    if !text(header::HOST).map(host_of).is_some_and(is_ours)
        || text(header::ORIGIN).is_some_and(|given| given != origin)
    {
        return StatusCode::FORBIDDEN.into_response();
    }
    let mut response = with_security_headers(next.run(request).await);
    // nginx would otherwise hold a stream's lines back.
    response.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

/// Lets a paired device in. Its requests and streams end when it is revoked.
pub async fn paired_only(
    State(server): State<Arc<Server>>,
    mut request: Request,
    next: Next,
) -> Response {
    let given = request.headers().get(header::AUTHORIZATION).and_then(|it| it.to_str().ok());
    let given = given.and_then(|it| it.strip_prefix("Bearer ")).unwrap_or_default();
    let id = given.split('.').next().unwrap_or_default().to_owned();
    let is_signed_in = bool::from(bearer_of(&server, &id).as_bytes().ct_eq(given.as_bytes()));
    let Some(device) = is_signed_in.then(|| server.device_origin.find(&id)).flatten() else {
        return StatusCode::UNAUTHORIZED.into_response();
    };
    request.extensions_mut().insert(Client::Device(device.name));
    let is_paired = move || server.device_origin.find(&id).is_some();
    let response = tokio::select! {
        response = next.run(request) => response,
        () = until_revoked(is_paired.clone()) => return StatusCode::UNAUTHORIZED.into_response(),
    };
    if response.body().size_hint().exact().is_some() {
        return response;
    }
    response.map(|body| {
        let lines = body.into_data_stream().take_until(until_revoked(is_paired.clone()));
        Body::from_stream(lines.take_while(move |_| future::ready(is_paired())))
    })
}

async fn until_revoked(is_paired: impl Fn() -> bool) {
    loop {
        tokio::time::sleep(REVOCATION_POLL).await;
        if !is_paired() {
            return;
        }
    }
}
