//! What the server knows in order to let a page in.

use querent_system::ids;

/// The tokens that let a page in. Each is looked up by its SHA-256 digest.
pub trait TokenStore: Send + Sync {
    fn find(&self, digest: &str) -> Option<String>;

    /// The token that the page is to keep. A link's token is used up by this.
    fn redeem(&self, digest: &str) -> std::io::Result<Option<String>>;

    /// Whether some browser could come back by a bookmark.
    fn is_any_page_signed_in(&self) -> bool;
}

/// Made afresh by each server process, so that nothing overheard works with the next.
pub struct ProcessKeys {
    pub nonce: String,
    /// What a page that has signed in sends with each request.
    pub bearer: String,
    /// Signs the bearer of each paired device.
    pub for_devices: String,
}

impl ProcessKeys {
    pub fn new() -> std::io::Result<Self> {
        Ok(Self { nonce: ids::secret()?, bearer: ids::secret()?, for_devices: ids::secret()? })
    }
}
