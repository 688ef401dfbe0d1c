//! The paired devices and the open offer, in one file that only this user can read.

use anyhow::Result;
use querent_core::Millis;
use querent_system::{ids, now};
use serde::{Deserialize, Serialize};

use super::offer::{Invitation, Offer};
use crate::web_folder;

const FILE_NAME: &str = "devices.json";
const MINUTE: Millis = 60_000;
/// Counted from the device's latest sign-in.
const LIFETIME: Millis = 90 * 24 * 60 * MINUTE;
const LONGEST_NAME: usize = 24;

#[derive(Default, Serialize, Deserialize)]
pub struct Registry {
    pub devices: Vec<Device>,
    offer: Option<Offer>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Device {
    pub name: String,
    /// The SHA-256 digest of its token.
    pub token_digest: String,
    /// The only address at which its token holds.
    pub origin: String,
    pub paired_at: Millis,
    pub seen_at: Millis,
    /// The [`Invitation::id`] that it was paired by.
    pub offer: String,
}

/// What a browser sends in order to be paired.
pub struct PairRequest<'a> {
    /// The link's secret, or the code.
    pub secret: &'a str,
    /// What kind of device it says that it is.
    pub name: &'a str,
    /// The [`Device::id`] that this browser has had until now.
    pub replaces: Option<&'a str>,
}

impl Device {
    /// What a page calls itself before the server has proved who it is. It lets nobody in.
    pub fn id(&self) -> String {
        ids::digest(self.token_digest.as_bytes())
    }

    pub fn has_expired(&self) -> bool {
        now() >= self.seen_at + LIFETIME
    }
}

impl Registry {
    /// A file that is missing or damaged pairs nobody.
    pub fn read() -> Self {
        web_folder::read_json(FILE_NAME).unwrap_or_default()
    }

    /// The devices whose tokens hold at this address.
    pub fn paired_at(&self, origin: &str) -> impl Iterator<Item = &Device> {
        self.devices.iter().filter(move |it| it.origin == origin && !it.has_expired())
    }

    /// The id of the offer that can still be taken at this address.
    pub fn open_offer(&self, origin: &str) -> Option<&str> {
        self.offer.as_ref().filter(|it| it.is_open(origin, now())).map(|it| it.id.as_str())
    }

    /// Makes an offer, which ends any earlier one.
    pub fn invite(origin: &str) -> Result<Invitation> {
        let (offer, invitation) = Offer::new(origin, now())?;
        Self::change(|registry| registry.offer = Some(offer))?;
        Ok(invitation)
    }

    /// The new device's token, if the offer was open and the secret is right.
    pub fn pair(origin: &str, request: &PairRequest<'_>) -> Result<Option<String>> {
        // Anybody can ask, so with no offer nothing is written.
        if Self::read().open_offer(origin).is_none() {
            return Ok(None);
        }
        let token = ids::secret()?;
        let is_paired = Self::change(|registry| {
            let is_taken =
                |it: &mut Offer| it.is_open(origin, now()) && it.try_with(request.secret);
            let Some(offer) = registry.offer.take_if(is_taken) else { return false };
            registry.devices.retain(|it| Some(it.id().as_str()) != request.replaces);
            registry.devices.push(Device {
                name: registry.free_name(request.name),
                token_digest: ids::digest(token.as_bytes()),
                origin: origin.to_owned(),
                paired_at: now(),
                seen_at: now(),
                offer: offer.id,
            });
            true
        })?;
        Ok(is_paired.then_some(token))
    }

    /// Notes a sign-in, which renews the device's token.
    pub fn mark_seen(device: &Device) -> Result<()> {
        if (device.seen_at..device.seen_at + MINUTE).contains(&now()) {
            return Ok(());
        }
        Self::change(|registry| {
            let is_it = |it: &&mut Device| it.token_digest == device.token_digest;
            if let Some(stored) = registry.devices.iter_mut().find(is_it) {
                stored.seen_at = now();
            }
        })
    }

    /// Says whether there was such a device.
    pub fn revoke(name: &str) -> Result<bool> {
        Self::change(|registry| {
            registry.devices.extract_if(.., |it| it.name.eq_ignore_ascii_case(name)).count() > 0
        })
    }

    /// The outcome is given only once it is written, so a full disk buys no further tries.
    fn change<T>(edit: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let lock = web_folder::lock_file("devices.lock")?;
        lock.lock()?;
        let mut registry = Self::read();
        let outcome = edit(&mut registry);
        web_folder::write_json(FILE_NAME, &registry)?;
        Ok(outcome)
    }

    /// A name that is easy to type in a shell, and that no other device has.
    fn free_name(&self, wanted: &str) -> String {
        let wanted: String = wanted.to_lowercase().chars().take(LONGEST_NAME).collect();
        let words = wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let base = Some(words.collect::<Vec<_>>().join("-")).filter(|it| !it.is_empty());
        let base = base.unwrap_or_else(|| "device".into());
        let mut names = [base.clone()].into_iter().chain((2..).map(|n: u32| format!("{base}-{n}")));
        let is_free = |name: &String| self.devices.iter().all(|it| it.name != *name);
        names.find(is_free).expect("the names do not end")
    }
}
