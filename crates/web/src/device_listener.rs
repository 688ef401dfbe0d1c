//! The second listener, for paired devices. It follows the settings while the server runs.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use querent_answering::{Role, Subscription};
use querent_desktop::devices::{Address, Listener, Registry};
use tokio::task::JoinHandle;

use crate::routes;
use crate::server::{Server, settings_for};

const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// Dropping this closes the port.
struct Serving {
    address: Address,
    task: JoinHandle<()>,
    _lock: std::fs::File,
    /// Held while a device is paired, so that askers wait for the person.
    presence: Option<Subscription>,
}

/// Listens for as long as `devices.url` is set. A port that is taken is tried again.
pub async fn run(server: &Arc<Server>) -> Infallible {
    let (mut serving, mut failed_at) = (None::<Serving>, None);
    loop {
        let wanted = Address::of(&settings_for(None).devices);
        server.device_origin.set(wanted.as_ref().map(|address| address.origin.clone()));
        if let Some(mut old) = serving.take_if(|it| Some(&it.address) != wanted.as_ref()) {
            old.task.abort();
            // The port is free once the task has ended, which it reports as an error.
            let _ = (&mut old.task).await;
        }
        if let (None, Some(address)) = (&serving, &wanted) {
            match Serving::start(server, address) {
                Ok(started) => (serving, failed_at) = (Some(started), None),
                Err(error) if failed_at != wanted => {
                    tracing::warn!(cause = format!("{error:#}"), "cannot serve devices");
                    failed_at = wanted;
                }
                Err(_) => {}
            }
        }
        if let Some(serving) = &mut serving {
            serving.follow_pairings(server).await;
        }
        tokio::time::sleep(CHECK_INTERVAL).await;
    }
}

impl Serving {
    fn start(server: &Arc<Server>, address: &Address) -> Result<Self> {
        let Listener { socket, lock } = Listener::bind(address)?;
        let serve = routes::serve(socket, routes::for_devices(server.clone()))?;
        let task = tokio::spawn(async move {
            if let Err(cause) = serve.await {
                tracing::warn!(%cause, "cannot serve devices");
            }
        });
        tracing::info!(port = address.port, "listening for devices");
        Ok(Self { address: address.clone(), task, _lock: lock, presence: None })
    }

    async fn follow_pairings(&mut self, server: &Arc<Server>) {
        if Registry::read().paired_at(&self.address.origin).next().is_none() {
            self.presence = None;
        } else if self.presence.is_none() {
            let watch = server.with_api(|api| api.watch(Role::Device, Arc::new(|| {})));
            self.presence = Some(watch.await);
        }
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        self.task.abort();
    }
}
