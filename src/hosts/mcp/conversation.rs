//! Which conversation a call belongs to. MCP has no word for one, so it is the host's process, the
//! client's name and the project: a restarted server is the same asker, and another agent is not.

use std::collections::HashMap;
use std::fs::File;

use anyhow::Result;
use querent_store::{Asker, Presence, Role, digest};

use super::client::Client;
use crate::hosts::identity::OVER_MCP;
use crate::{folders, hosts};

/// One host process may run a server for each of several agents. So a server takes the lowest seat
/// that no living one has, which after a restart is the seat that it had before.
#[derive(Default)]
pub struct Seats(HashMap<String, (String, Presence)>);

impl Seats {
    pub fn asker(&mut self, client: &Client) -> Result<Asker> {
        let place = hosts::asker(&client.host(), String::new(), &client.folder()?);
        let origin = client.thread.clone().unwrap_or_else(host_process);
        let traits = [&*place.machine, &place.folder, &client.name, &origin].join("\0");
        let row = format!("{OVER_MCP}{}", &digest(traits.as_bytes())[..16]);
        let conversation = if client.thread.is_some() { row } else { self.seat_in(row)? };
        Ok(Asker { conversation, ..place })
    }

    fn seat_in(&mut self, row: String) -> Result<String> {
        if let Some((seat, _)) = self.0.get(&row) {
            return Ok(seat.clone());
        }
        let store = folders::open_store()?;
        let choosing = File::create(folders::data()?.join("mcp.lock"))?;
        choosing.lock()?;
        let mut seats = (0..).map(|number: u32| format!("{row}-{number}"));
        let seat = seats.find(|seat| !store.is_present(Role::Asker(seat))).unwrap_or_default();
        self.0.insert(row, (seat.clone(), store.announce(Role::Asker(&seat), || {})));
        Ok(seat)
    }
}

/// The parent's id. Ids are used again, so on Linux the boot and its starting time go with it.
#[cfg(unix)]
fn host_process() -> String {
    const STARTING_TIME: usize = 19;
    let parent = std::os::unix::process::parent_id();
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let status = read(&format!("/proc/{parent}/stat"));
    let after_name = status.rsplit(')').next().unwrap_or_default();
    let started = after_name.split_whitespace().nth(STARTING_TIME).unwrap_or_default();
    format!("{parent} {started} {}", read("/proc/sys/kernel/random/boot_id"))
}

/// With no parent to go by, each server is a conversation of its own.
#[cfg(not(unix))]
fn host_process() -> String {
    static OWN: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| querent_store::random_id(16));
    OWN.clone()
}
