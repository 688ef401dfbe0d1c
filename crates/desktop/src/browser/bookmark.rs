//! Keeping the server up while a question waits, so that a bookmark of the form works.

use querent_config::Web;
use querent_core::Millis;

use super::{server, tokens};

/// Long enough that a server which cannot start is not tried at every poll.
const INTERVAL: Millis = 5000;

#[derive(Default)]
pub struct BookmarkServer {
    looked_at: Option<Millis>,
}

impl BookmarkServer {
    /// Starts the server, without waiting for it, if some browser could sign in to it. Somebody
    /// who does not use the form gets no server.
    pub fn keep_up(&mut self, web: &Web, now: Millis) {
        if self.looked_at.is_some_and(|at| (at..at + INTERVAL).contains(&now)) {
            return;
        }
        self.looked_at = Some(now);
        if tokens::is_any_page_signed_in(web.port) && !server::is_serving() {
            server::start_unawaited(web);
        }
    }
}
