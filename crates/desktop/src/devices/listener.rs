//! The port for devices, and how other processes know that it is Querent which listens there.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};

use super::Address;
use crate::web_folder;

pub struct Listener {
    pub socket: TcpListener,
    /// To be kept for as long as the socket is served.
    pub lock: File,
}

impl Listener {
    pub fn bind(address: &Address) -> Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, address.port))
            .with_context(|| format!("cannot listen for devices on port {}", address.port))?;
        let lock = web_folder::lock_file(&address.lock_name())?;
        lock.lock()?;
        Ok(Self { socket, lock })
    }
}

/// Whether this store's server serves devices at this address. It creates nothing.
pub fn is_listening(address: &Address) -> bool {
    let lock =
        web_folder::location().ok().and_then(|web| File::open(web.join(address.lock_name())).ok());
    lock.is_some_and(|lock| lock.try_lock_shared().is_err())
}
