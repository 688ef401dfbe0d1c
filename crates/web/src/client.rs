//! Who a request is from. The guard that lets it in says so.

use querent_core::{Actor, Via};
use querent_system::ids;

#[derive(Debug, Clone, PartialEq)]
pub enum Client {
    /// A browser or a program that came through the desktop's listener.
    Desktop,
    /// A paired device, by its name. It must not get the server to read a file of its choosing.
    Device(String),
}

impl Client {
    pub fn is_device(&self) -> bool {
        matches!(self, Self::Device(_))
    }

    /// Who its decisions are recorded as made by.
    pub fn actor(&self) -> Actor {
        let name = match self {
            Self::Desktop => None,
            Self::Device(device) => Some(format!("{} ({device})", ids::user_name())),
        };
        Actor { via: Via::Browser, name }
    }
}
