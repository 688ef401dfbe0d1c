//! Which conversation a call belongs to. MCP has no word for one, so it is the host's process, the
//! client's name and the project: a restarted server is the same asker, and another agent is not.

use std::collections::HashMap;

use anyhow::Result;
use querent_answering::{Asker, AskerId, AskerKind};
use querent_store::{Presence, Store};
use querent_system::ids;

use super::client::Client;

/// One host process may run a server for each of several agents. So a server takes the lowest slot
/// that no living one has, which after a restart is the slot that it had before.
#[derive(Default)]
pub struct ServerSlots(HashMap<String, (String, Presence)>);

impl ServerSlots {
    pub fn asker(&mut self, client: &Client, store: &Store) -> Result<Asker> {
        let folder = client.folder()?;
        let origin = client.thread.clone().unwrap_or_else(host_process);
        let traits =
            [&*ids::machine_name(), &folder.to_string_lossy(), &client.name, &origin].join("\0");
        let group = format!("mcp-{}", &ids::digest(traits.as_bytes())[..16]);
        if client.thread.is_none() && !self.0.contains_key(&group) {
            self.0.insert(group.clone(), store.take_slot(&group)?);
        }
        let conversation = self.0.get(&group).map_or(group, |(slot, _)| slot.clone());
        Ok(Asker::at(AskerId::new(&client.host(), AskerKind::Mcp, conversation), &folder))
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
    static OWN: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| ids::random_id(16));
    OWN.clone()
}
