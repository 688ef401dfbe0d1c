//! The tokens that let a page in, each in a file that only this user can read.
//!
//! A link carries a ticket: a token that works once and briefly, because links end up on command
//! lines and clipboards. The page trades it for a token of its own. Both hold only for the port
//! that they were made for, so whoever has taken that port cannot pass them on to the real server.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Result;
use querent_core::Millis;
use querent_system::{OrLog, files, ids, now};
use serde::{Deserialize, Serialize};

use crate::web_folder;

const TOKENS_FOLDER: &str = "tokens";
const MINUTE: Millis = 60_000;
/// For a link that a program opens at once.
pub const OPENED_LINK_LIFETIME: Millis = 2 * MINUTE;
/// For a link that waits for the person to click or paste it.
pub const SHOWN_LINK_LIFETIME: Millis = 15 * MINUTE;
/// Counted from the page's latest sign-in.
const PAGE_LIFETIME: Millis = 30 * 24 * 60 * MINUTE;

/// Version 0.1.0 put its lasting token into links. It neither makes nor reads one that begins so.
const OWNER_PREFIX: &str = "owner_";

/// The tokens of the server on one port.
pub struct Tokens {
    folder: PathBuf,
    port: u16,
    owner_token: String,
}

#[derive(Serialize, Deserialize)]
struct Grant {
    token: String,
    port: u16,
    expires_at: Millis,
    is_ticket: bool,
}

impl Tokens {
    pub fn of(port: u16) -> Result<Self> {
        let owner_token = owner_token()?;
        let folder = web_folder::create()?.join(TOKENS_FOLDER);
        files::create_private_folders(&folder)?;
        Ok(Self { folder, port, owner_token })
    }

    /// It lasts, and Querent never shows it or passes it on.
    pub fn owner_token(&self) -> &str {
        &self.owner_token
    }

    pub fn is_any_page_signed_in(&self) -> bool {
        is_any_page_signed_in(Some(self.port))
    }

    pub fn issue_ticket(&self, lifetime: Millis) -> Result<String> {
        self.remove_expired();
        Ok(self.grant(ids::secret()?, lifetime, true)?)
    }

    /// The token that has this digest, if it holds here and now.
    pub fn find(&self, digest: &str) -> Option<String> {
        Some(self.grant_of(digest)?.token)
    }

    /// The token that a page keeps after it has signed in with this one.
    pub fn redeem(&self, digest: &str) -> io::Result<Option<String>> {
        let Some(Grant { is_ticket, token, .. }) = self.grant_of(digest) else { return Ok(None) };
        if !is_ticket {
            // On a full disk the page still gets in, with the time that it had left.
            self.grant(token.clone(), PAGE_LIFETIME, false).or_log("renew a page's token");
            return Ok(Some(token));
        }
        // Written first, so that a write that fails does not use the link up.
        let token = self.grant(ids::secret()?, PAGE_LIFETIME, false)?;
        // Of two pages that race for a ticket, only one deletes it. Nobody learns the other's token.
        match fs::remove_file(self.folder.join(digest)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            removed => removed.map(|()| Some(token)),
        }
    }

    fn grant(&self, token: String, lifetime: Millis, is_ticket: bool) -> io::Result<String> {
        let path = self.folder.join(ids::digest(token.as_bytes()));
        let grant = Grant { token, port: self.port, expires_at: now() + lifetime, is_ticket };
        files::write_atomically(&path, serde_json::to_string(&grant)?, None)?;
        Ok(grant.token)
    }

    fn grant_of(&self, digest: &str) -> Option<Grant> {
        // The digest comes from a request, and becomes a file's name.
        let is_digest = digest.len() == 64 && digest.bytes().all(|it| it.is_ascii_hexdigit());
        let grant = is_digest.then(|| Grant::read(&self.folder.join(digest)))??;
        (grant.port == self.port && now() < grant.expires_at).then_some(grant)
    }

    fn remove_expired(&self) {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|it| it.path());
        for path in paths.filter(|it| Grant::read(it).is_some_and(|it| it.expires_at <= now())) {
            files::remove(&path).or_log("remove an expired token");
        }
    }
}

impl Grant {
    fn read(path: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }
}

/// Whether some browser holds a token for this port, or without one, for any. It creates nothing.
pub(super) fn is_any_page_signed_in(port: Option<u16>) -> bool {
    let files =
        web_folder::location().into_iter().flat_map(|web| fs::read_dir(web.join(TOKENS_FOLDER)));
    let mut grants = files.flatten().flatten().filter_map(|file| Grant::read(&file.path()));
    grants.any(|it| !it.is_ticket && now() < it.expires_at && port.is_none_or(|p| p == it.port))
}

/// A token that is missing, damaged or from version 0.1.0 is replaced.
fn owner_token() -> Result<String> {
    let (path, lock) = (web_folder::create()?.join("token"), web_folder::lock_file("token.lock")?);
    lock.lock()?;
    let is_sound = |token: &String| {
        let secret = token.strip_prefix(OWNER_PREFIX).unwrap_or_default();
        secret.len() >= 32 && secret.chars().all(|c| c.is_ascii_alphanumeric())
    };
    if let Some(token) = fs::read_to_string(&path).ok().filter(is_sound) {
        return Ok(token);
    }
    let token = format!("{OWNER_PREFIX}{}", ids::secret()?);
    files::write_atomically(&path, &token, None)?;
    Ok(token)
}
