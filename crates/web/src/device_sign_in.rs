//! How a device is paired, and how it gets in afterwards. The server has only the digest of its
//! token, and proves that it has before the page sends the token itself.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use querent_desktop::devices::{PairRequest, Registry};
use querent_system::ids;
use serde::{Deserialize, Serialize};

use crate::server::{Server, Shared};
use crate::sign_in::{Challenge, Identity, SignedIn, sign};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pairing {
    /// The link's secret, or the typed code.
    secret: String,
    name: String,
    /// The id by which this browser has been paired until now.
    replaces: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeviceToken {
    token: String,
}

/// A refusal is the same for every cause, so that it tells a stranger nothing.
pub async fn pair(
    State(server): Shared,
    Json(Pairing { secret, name, replaces }): Json<Pairing>,
) -> Result<Json<DeviceToken>, StatusCode> {
    let origin = server.device_origin.get().ok_or(StatusCode::UNAUTHORIZED)?;
    let request = PairRequest { secret: &secret, name: &name, replaces: replaces.as_deref() };
    let token = Registry::pair(&origin, &request).map_err(|error| {
        tracing::warn!(cause = format!("{error:#}"), "cannot pair a device");
        StatusCode::SERVICE_UNAVAILABLE
    })?;
    let token = token.ok_or(StatusCode::UNAUTHORIZED)?;
    tracing::info!("device paired");
    Ok(Json(DeviceToken { token }))
}

pub async fn prove_identity(
    State(server): Shared,
    Json(challenge): Json<Challenge>,
) -> Result<Json<Identity>, StatusCode> {
    let device = server.device_origin.find(&challenge.digest).ok_or(StatusCode::UNAUTHORIZED)?;
    Ok(Json(challenge.answer(&device.token_digest, &server.keys)))
}

pub async fn sign_in(
    State(server): Shared,
    Json(DeviceToken { token }): Json<DeviceToken>,
) -> Result<Json<SignedIn>, StatusCode> {
    let id = ids::digest(ids::digest(token.as_bytes()).as_bytes());
    let device = server.device_origin.find(&id).ok_or(StatusCode::UNAUTHORIZED)?;
    // On a full disk the device still gets in, with the time that it had left.
    if let Err(error) = Registry::mark_seen(&device) {
        tracing::warn!(cause = format!("{error:#}"), "cannot renew a device's token");
    }
    Ok(Json(SignedIn { bearer: bearer_of(&server, &id), token }))
}

/// What a device sends with each request. It holds for this process and this listener alone.
pub fn bearer_of(server: &Server, id: &str) -> String {
    format!("{id}.{}", sign(&server.keys.for_devices, id))
}
