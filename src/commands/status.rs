//! `querent status`, which a status line or a prompt runs every few seconds.

use anyhow::Result;
use querent_desktop::detached;
use querent_link::{Counts, StatusFiles};
use querent_store::Store;
use querent_system::{OrLog, console};
use serde_json::json;

use crate::{machines, output};

pub fn run(json: bool) -> Result<()> {
    let places = machines::places()?;
    let here = Store::waiting_in(&places.data)?;
    let here = here.iter().map(|it| Counts::of_one(it.created_at, it.is_awaited));
    let remotes =
        places.remotes().inspect_err(|why| console::warn(&why.to_string())).unwrap_or_default();
    let files = StatusFiles(&places);
    if !remotes.is_empty() && files.ask().or_log("ask for the remotes' counts") == Some(false) {
        detached::command(&["remote", "watch"])?.spawn().or_log("start watching the remotes");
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
