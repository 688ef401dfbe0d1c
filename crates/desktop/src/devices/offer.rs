//! An offer to pair, which a device takes with its link or its code.

use std::io;

use querent_core::Millis;
use querent_system::ids;
use serde::{Deserialize, Serialize};

pub const OFFER_MINUTES: Millis = 10;
const TRIES: u8 = 5;
const CODE_LENGTH: usize = 8;

/// What the person is shown. Neither part is stored.
pub struct Invitation {
    /// Its secret is in the fragment, which a browser sends to no server.
    pub link: String,
    pub code: String,
    /// Names the offer, and the device that takes it.
    pub id: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Offer {
    pub id: String,
    origin: String,
    /// Of the link's secret and of the code.
    digests: [String; 2],
    expires_at: Millis,
    tries_left: u8,
}

impl Offer {
    pub fn new(origin: &str, now: Millis) -> io::Result<(Self, Invitation)> {
        let (secret, code) = (ids::secret()?, ids::secret_code(CODE_LENGTH)?.to_uppercase());
        let offer = Self {
            id: ids::random_id(12),
            origin: origin.to_owned(),
            digests: [digest(&secret), digest(&code)],
            expires_at: now + OFFER_MINUTES * 60_000,
            tries_left: TRIES,
        };
        let (first, second) = code.split_at(CODE_LENGTH / 2);
        let (link, code) = (format!("{origin}/#pair={secret}"), format!("{first}-{second}"));
        let id = offer.id.clone();
        Ok((offer, Invitation { link, code, id }))
    }

    pub fn is_open(&self, origin: &str, now: Millis) -> bool {
        self.origin == origin && now < self.expires_at && self.tries_left > 0
    }

    /// Spends a try, and says whether `given` is the link's secret or the code.
    pub fn try_with(&mut self, given: &str) -> bool {
        self.tries_left = self.tries_left.saturating_sub(1);
        self.digests.contains(&digest(given))
    }
}

/// A code is the same in any case, and with any dashes and spaces.
fn digest(typed: &str) -> String {
    let letters: String = typed.chars().filter(char::is_ascii_alphanumeric).collect();
    ids::digest(letters.to_lowercase().as_bytes())
}
