//! `querent status`, which a status line or a prompt runs every few seconds.

use anyhow::Result;
use querent_config::folders;
use querent_store::Store;
use serde_json::json;

use crate::output;

pub fn run(json: bool) -> Result<()> {
    let waiting = Store::waiting_in(&folders::data()?)?;
    match waiting.len() {
        count if json => output::print_json(&json!({
            "waiting": count,
            "askersWaiting": waiting.iter().filter(|it| it.is_awaited).count(),
            "oldestCreatedAt": waiting.iter().map(|it| it.created_at).min(),
        })),
        0 => Ok(()),
        count => output::print(&format!("{count} waiting")),
    }
}
