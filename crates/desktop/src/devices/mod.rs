//! Paired devices: phones that reach the server through the person's own tunnel.

mod listener;
mod offer;
mod registry;

use querent_config::{Devices, Settings};
use querent_system::ids;

pub use self::listener::{Listener, is_listening};
pub use self::offer::{Invitation, OFFER_MINUTES};
pub use self::registry::{Device, PairRequest, Registry};

/// Where devices reach the server.
#[derive(Debug, Clone, PartialEq)]
pub struct Address {
    /// As a browser on the device knows it.
    pub origin: String,
    /// On loopback, where the tunnel ends.
    pub port: u16,
}

impl Address {
    /// `None` until the person has set devices up.
    pub fn of(devices: &Devices) -> Option<Self> {
        Some(Self { origin: devices.url.clone()?, port: devices.port })
    }

    fn lock_name(&self) -> String {
        format!("devices-{}-{}.lock", self.port, &ids::digest(self.origin.as_bytes())[..16])
    }
}

/// Whether some device could answer. It creates nothing.
pub fn is_any_paired(devices: &Devices) -> bool {
    devices.url.as_ref().is_some_and(|origin| Registry::read().paired_at(origin).next().is_some())
}

/// Whether the server has work while the person is away: a device to serve, or a phone to ring.
pub fn need_server(settings: &Settings) -> bool {
    settings.alerts.ntfy.is_some() || is_any_paired(&settings.devices)
}
