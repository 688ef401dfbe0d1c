//! Keeping the server up while a question waits, so that a bookmark of the form or a phone works.

use querent_config::Settings;
use querent_core::Millis;

use super::{server, tokens};
use crate::devices;

/// Long enough that a server which cannot start is not tried at every poll.
const INTERVAL: Millis = 5000;

#[derive(Default)]
pub struct BookmarkServer {
    looked_at: Option<Millis>,
}

impl BookmarkServer {
    /// Starts the server, without waiting for it, if it has a phone to serve or to ring, or if
    /// `for_browsers` and some browser could sign in to it. Somebody who uses neither gets no server.
    pub fn keep_up(&mut self, settings: &Settings, for_browsers: bool, now: Millis) {
        if self.looked_at.is_some_and(|at| (at..at + INTERVAL).contains(&now)) {
            return;
        }
        self.looked_at = Some(now);
        let has_browser = for_browsers && tokens::is_any_page_signed_in(settings.web.port);
        if (has_browser || devices::need_server(settings)) && !server::is_serving() {
            server::start_unawaited(&settings.web);
        }
    }
}
