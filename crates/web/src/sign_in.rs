//! How a page gets in. Whoever listens on the port may be a stranger, so the page never sends its
//! token: each side proves that it knows it, and the server goes first.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hmac::{Hmac, KeyInit, Mac};
use querent_system::{OrLog, ids};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use subtle::ConstantTimeEq;

use crate::server::Shared;
use crate::tokens::ProcessKeys;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Challenge {
    pub digest: String,
    nonce: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Identity {
    proof: String,
    nonce: String,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignIn {
    digest: String,
    proof: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignedIn {
    pub bearer: String,
    pub token: String,
}

impl Challenge {
    /// Proves that this server knows `secret`.
    pub fn answer(&self, secret: &str, keys: &ProcessKeys) -> Identity {
        let nonce = keys.nonce.clone();
        Identity { proof: sign(secret, &format!("server {nonce} {}", self.nonce)), nonce }
    }
}

pub async fn prove_identity(
    State(server): Shared,
    Json(challenge): Json<Challenge>,
) -> Result<Json<Identity>, StatusCode> {
    let token = server.config.tokens.find(&challenge.digest).ok_or(StatusCode::UNAUTHORIZED)?;
    Ok(Json(challenge.answer(&token, &server.keys)))
}

pub async fn sign_in(
    State(server): Shared,
    Json(SignIn { digest, proof }): Json<SignIn>,
) -> Result<Json<SignedIn>, StatusCode> {
    let tokens = &server.config.tokens;
    let token = tokens.find(&digest).ok_or(StatusCode::UNAUTHORIZED)?;
    let expected = sign(&token, &format!("page {}", server.keys.nonce));
    if !bool::from(expected.as_bytes().ct_eq(proof.as_bytes())) {
        return Err(StatusCode::UNAUTHORIZED);
    }
    let kept = tokens.redeem(&digest).or_log("redeem a token");
    let token = kept.ok_or(StatusCode::SERVICE_UNAVAILABLE)?.ok_or(StatusCode::UNAUTHORIZED)?;
    Ok(Json(SignedIn { bearer: server.keys.bearer.clone(), token }))
}

pub fn sign(token: &str, message: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(token.as_bytes()).expect("a key may have any length");
    ids::hex(&mac.chain_update(message).finalize().into_bytes())
}
