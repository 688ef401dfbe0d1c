//! The browser form and its server. One server shows every agent's interviews; it holds no data
//! of its own, so it can be killed or replaced at any moment.

mod assets;
mod attendance;
mod guard;
mod help;
mod history;
mod images;
mod interview_content;
mod keeping;
mod live_progress;
mod recent;
mod routes;
mod updates;
mod waking;
mod wire;

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use querent_assist::Assist;
use querent_store::{Record, Store};

use crate::attendance::Attendance;
pub use crate::guard::secret;
use crate::images::Named;
pub use crate::keeping::Keeper;
use crate::keeping::OnShow;
use crate::recent::Recent;
use crate::routes::Failure;
use crate::waking::Waking;
pub use crate::wire::{Appearance, Mode, Theme};

pub struct Config {
    pub token: String,
    /// Names this binary. An open page reloads when it changes.
    pub build: String,
    /// Stop after this long with no page open and no asker waiting.
    pub idle: Option<Duration>,
    /// Asked several times a second; the server stops when it turns false.
    pub is_wanted: fn() -> bool,
    /// The look for this interview, or for the empty inbox.
    pub appearance: fn(Option<&Record>) -> Appearance,
    /// The settings for model help, as they now stand for this interview.
    pub assist: fn(&Record) -> Assist,
    pub keeper: Keeper,
}

struct Server {
    config: Config,
    store: Mutex<Store>,
    attendance: Attendance,
    on_show: OnShow,
    named_images: Named,
    recent: Recent,
    waking: Waking,
}

/// Serves until the server is idle or no longer wanted.
pub fn serve(listener: TcpListener, store: Store, config: Config) -> io::Result<()> {
    let server = Arc::new(Server {
        config,
        store: Mutex::new(store),
        attendance: Attendance::new(),
        on_show: OnShow::default(),
        named_images: Named::default(),
        recent: Recent::default(),
        waking: Waking::watch(),
    });
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        // A small frame of the event stream must not wait for a second one.
        let listener =
            axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
        tokio::select! {
            outcome = axum::serve(listener, routes::all(server.clone())) => outcome,
            () = attendance::until_unneeded(&server) => Ok(()),
        }
    })
}

impl Server {
    /// Runs store work off the event loop, since it may wait for a lock or the disk.
    async fn with_store<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Store) -> T + Send + 'static,
    ) -> T {
        let server = self.clone();
        let run = move || work(&server.store.lock().unwrap_or_else(PoisonError::into_inner));
        tokio::task::spawn_blocking(run).await.expect("store work does not panic")
    }

    /// For slow work, such as scaling an image, which must not hold up other pages' drafts.
    async fn with_own_store<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Store) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let store = self.with_store(Store::another).await?;
        tokio::task::spawn_blocking(move || work(&store)).await.expect("store work does not panic")
    }
}
