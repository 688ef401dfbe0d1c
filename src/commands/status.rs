//! `querent status`, which a status line or a prompt runs every few seconds.

use std::io::Read;
use std::process::Stdio;
use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::Result;
use querent_desktop::detached;
use querent_link::{Counts, StatusFiles};
use querent_store::Store;
use querent_system::{OrLog, console};
use serde_json::json;

use crate::{machines, output};

/// How long the run that starts the links waits for their counts. No later run waits.
const FIRST_COUNTS: Duration = Duration::from_millis(500);

pub fn run(json: bool) -> Result<()> {
    let link_paths = machines::link_paths()?;
    let here = Store::waiting_in(&link_paths.data)?;
    let here = here.iter().map(|it| Counts::of_one(it.created_at, it.is_awaited));
    let remotes =
        link_paths.remotes().inspect_err(|why| console::warn(&why.to_string())).unwrap_or_default();
    let files = StatusFiles(&link_paths);
    if !remotes.is_empty() && files.ask().or_log("ask for the remotes' counts") == Some(false) {
        start_watcher()?;
    }
    let there = Vec::from_iter(remotes.iter().map(|it| (&it.name, files.counts(it))));
    let counts = Counts::sum(here.chain(there.iter().filter_map(|it| it.1)));
    match counts.waiting {
        _ if json => {
            let mut all = json!(counts);
            if !there.is_empty() {
                let offline = there.iter().filter(|it| it.1.is_none());
                all["offline"] = offline.map(|it| it.0.as_str()).collect();
            }
            output::print_json(&all)
        }
        0 => Ok(()),
        count => output::print(&format!("{count} waiting")),
    }
}

fn start_watcher() -> Result<()> {
    let watcher = detached::command(&["remote", "watch"])?.stdout(Stdio::piped()).spawn();
    if let Some(mut said) = watcher.or_log("start watching the remotes").and_then(|it| it.stdout) {
        let (ready, is_ready) = channel();
        std::thread::spawn(move || ready.send(said.read_exact(&mut [0]).is_ok()));
        // A machine that is slower counts as offline this once.
        let _ = is_ready.recv_timeout(FIRST_COUNTS);
    }
    Ok(())
}
