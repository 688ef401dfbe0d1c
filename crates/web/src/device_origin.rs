//! The origin at which devices are served now. A connection can outlive its listener, so each
//! request is held to this.

use std::sync::{Mutex, PoisonError};

use querent_desktop::devices::{Device, Registry};

#[derive(Default)]
pub struct DeviceOrigin(Mutex<Option<String>>);

impl DeviceOrigin {
    pub fn get(&self) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set(&self, origin: Option<String>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = origin;
    }

    /// The device with this id, if its token holds here and now.
    pub fn find(&self, id: &str) -> Option<Device> {
        Registry::read().paired_at(&self.get()?).find(|device| device.id() == id).cloned()
    }
}
