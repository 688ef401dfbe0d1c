//! Who gets in, and what a page may do once it is in.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use querent_system::http;
use subtle::ConstantTimeEq;

use crate::client::Client;
use crate::server::Server;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' blob: data:; connect-src 'self'; frame-src 'self'; base-uri 'none'; \
    manifest-src 'self'; form-action 'none'; frame-ancestors 'none'";

/// Refuses other sites, and names that merely resolve to this machine. Any port passes, so that
/// a forwarded one works.
pub async fn loopback_only(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let origin_is_ours = |origin: &str| origin.strip_prefix("http://").is_some_and(is_loopback);
    if !text(header::HOST).is_some_and(is_loopback)
        || !text(header::ORIGIN).is_none_or(origin_is_ours)
    {
        return StatusCode::FORBIDDEN.into_response();
    }
    with_security_headers(next.run(request).await)
}

pub fn with_security_headers(mut response: Response) -> Response {
    for (name, value) in [
        ("content-security-policy", POLICY),
        ("cache-control", "no-store"),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "no-referrer"),
        ("x-content-type-options", "nosniff"),
        ("x-dns-prefetch-control", "off"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// A header, and not a cookie: browsers share cookies between ports.
pub async fn signed_in_only(
    State(server): State<Arc<Server>>,
    mut request: Request,
    next: Next,
) -> Response {
    let given = request.headers().get(header::AUTHORIZATION);
    let given = given.and_then(|value| value.as_bytes().strip_prefix(b"Bearer "));
    let is_given = |known: &str| given.is_some_and(|it| it.ct_eq(known.as_bytes()).into());
    if is_given(&server.keys.bearer) || is_given(&server.config.owner_token) {
        request.extensions_mut().insert(Client::Desktop);
        next.run(request).await
    } else {
        StatusCode::UNAUTHORIZED.into_response()
    }
}

fn is_loopback(authority: &str) -> bool {
    http::is_loopback(host_of(authority))
}

/// Without its port.
pub fn host_of(authority: &str) -> &str {
    let with_port = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    with_port.map_or(authority, |(host, _)| host)
}
