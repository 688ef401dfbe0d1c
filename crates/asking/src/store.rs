//! The store as every process opens it.

use querent_config::folders;
use querent_store::Store;

use crate::error::{Error, Result};

/// Whoever changes a live interview through it also brings that interview's mirrors up to date.
pub fn open_store() -> Result<Store> {
    let folder = folders::data().map_err(Error::NoStoreFolder)?;
    Ok(Store::open(&folder)?.with_observer(querent_snapshots::write_mirrors))
}
