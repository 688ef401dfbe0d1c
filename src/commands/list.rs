//! `querent list` and `querent show`: looking without changing anything.

use anyhow::Result;
use querent_core::{Report, Status, text};
use querent_store::Record;
use querent_tui::clock;
use serde_json::json;

use crate::cli::Format;
use crate::{console, folders, now};

pub fn run(json: bool) -> Result<()> {
    let store = folders::open_store()?;
    let listing = store.pending()?;
    listing.damage_note().inspect(|note| console::warn(note));
    let pending = &listing.records;
    let awaited = store.awaited();
    let is_awaited = |record: &Record| awaited.contains(&record.id);
    if json {
        let row = |record: &Record| {
            json!({
                "id": record.id,
                "status": Status::Pending,
                "title": record.interview.name(),
                "questions": record.interview.entries.len(),
                "host": record.asker.host,
                "folder": record.asker.folder,
                "createdAt": record.created_at,
                "askerWaiting": is_awaited(record),
                "live": record.interview.is_live(),
            })
        };
        return console::print_json(&pending.iter().map(row).collect::<Vec<_>>());
    }
    if pending.is_empty() && listing.damaged.is_empty() {
        console::tell("Nothing is pending.");
    }
    pending.iter().try_for_each(|record| {
        console::print(&format!(
            "{}  {}",
            heading(record, is_awaited(record)),
            record.interview.name()
        ))
    })
}

pub fn show(id: &str, format: Format) -> Result<()> {
    let store = folders::open_store()?;
    let record = store.get(id)?;
    let report = Report::as_it_stands(id, &record.interview);
    console::print_result(&report, (&store, &record), format)?;
    let untouched = report.answers.iter().filter(|answer| answer.unconfirmed.is_none());
    if !format.json && format.shape.is_none() && report.status == Status::Pending && !report.is_live
    {
        for answer in untouched {
            console::print(&format!(
                "{} [{}]: {}",
                answer.name,
                text::one_line(&answer.id),
                answer.summary()
            ))?;
        }
    }
    Ok(())
}

/// Which interview this is, who asked, from where and how long ago.
pub fn heading(record: &Record, is_awaited: bool) -> String {
    let Record { id, asker, created_at, .. } = record;
    let folder = text::one_line(&text::clean(&asker.folder));
    let gone = if is_awaited { "" } else { " (not waiting)" };
    format!("{id}  {}{gone}  {folder}  {} ago", asker.host, clock(now() - created_at))
}
