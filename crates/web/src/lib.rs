//! The browser form and its server. One server shows every agent's interviews; it holds no data
//! of its own, so it can be killed or replaced at any moment.

mod appearance;
mod assets;
mod assist;
mod client;
mod countdown;
mod device_guard;
mod device_listener;
mod device_origin;
mod device_sign_in;
mod error;
mod guard;
mod history;
mod image_index;
mod images;
mod interview_content;
mod interviews;
mod live_progress;
mod ntfy;
mod pages;
mod record_cache;
mod review_document;
mod routes;
mod script_question;
mod secrets;
mod server;
mod sign_in;
mod snapshots;
mod tokens;
#[cfg(test)]
mod typescript;
mod updates;
mod wire;

use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, Instant};

use querent_answering::{Answering, Summary};
use querent_core::Millis;
use querent_desktop::devices::{Registry, need_server};
use querent_system::{OrLog, now};

use crate::pages::RELOAD_GRACE;
use crate::server::Server;
pub use crate::server::{Config, SnapshotHooks, settings_for};
use crate::tokens::ProcessKeys;
pub use crate::tokens::TokenStore;

const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// How long questions that no asker waits for keep the server up for a bookmark.
const UNAWAITED_LIFETIME: Millis = 24 * 60 * 60 * 1000;

/// Serves until the server is idle or no longer wanted. `on_ready` runs once a page may connect.
pub fn serve(
    listener: TcpListener,
    api: Box<dyn Answering>,
    config: Config,
    on_ready: impl FnOnce() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let server = Arc::new(Server::new(api, config, ProcessKeys::new()?));
    on_ready()?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let desktop = routes::serve(listener, routes::for_desktop(server.clone()))?;
        tokio::select! {
            outcome = desktop => Ok(outcome?),
            () = until_unneeded(&server) => Ok(()),
            never = device_listener::run(&server) => match never {},
            never = ntfy::run(&server) => match never {},
        }
    })
}

/// A phone may come at any time, and another machine's question must ring with no asker here.
fn is_needed_for_phone() -> bool {
    let settings = settings_for(None);
    let is_offered = |origin: &String| Registry::read().open_offer(origin).is_some();
    need_server(&settings) || settings.devices.url.as_ref().is_some_and(is_offered)
}

async fn until_unneeded(server: &Arc<Server>) {
    let (mut page_seen, mut needed) = (Instant::now(), Instant::now());
    while (server.config.is_wanted)() {
        tokio::time::sleep(CHECK_INTERVAL).await;
        if server.pages.is_any_open() {
            (page_seen, needed) = (Instant::now(), Instant::now());
        } else if page_seen.elapsed() > RELOAD_GRACE {
            server.pages.unwatch_if_empty();
        }
        server.observers.unwatch_if_empty();
        if server.config.idle.is_some_and(|idle| needed.elapsed() > idle) {
            let pending = server.with_api(|api| api.list()).await.or_log("list the interviews");
            let has_bookmark = server.config.tokens.is_any_page_signed_in();
            let is_fresh =
                |it: &Summary| !it.is_resting && now() - it.active_at < UNAWAITED_LIFETIME;
            let needs_server = |it: &Summary| it.is_awaited || has_bookmark && is_fresh(it);
            if !pending.is_some_and(|all| all.items.iter().any(needs_server))
                && !is_needed_for_phone()
            {
                return;
            }
            needed = Instant::now();
        }
    }
}
