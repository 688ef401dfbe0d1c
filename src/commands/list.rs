//! `querent list` and `querent show`: looking without changing anything.

use anyhow::Result;
use querent_answering::{Answering, InterviewId, RecentFilter, Summary};
use querent_asking::open_store;
use querent_core::{Report, Status, line_name, text};
use querent_system::{console, now};
use querent_tui::clock;
use serde_json::json;

use crate::args::OutputArgs;
use crate::output;

pub fn run(all: bool, json: bool) -> Result<()> {
    let store = open_store()?;
    let mut listing = store.list()?;
    if all {
        let ended = store.recent(&RecentFilter::default())?;
        listing.items.extend(ended.items);
        listing.damaged.extend(ended.damaged);
    }
    listing.damage_note().inspect(|note| console::warn(note));
    if json {
        let row = |it: &Summary| {
            json!({
                "id": it.id,
                "status": it.status,
                "title": it.title,
                "questions": it.questions,
                "host": it.asker.id.host,
                "folder": it.asker.folder.to_string_lossy(),
                "createdAt": it.created_at,
                "askerWaiting": it.is_awaited,
                "live": it.is_live,
            })
        };
        return output::print_json(&listing.items.iter().map(row).collect::<Vec<_>>());
    }
    if listing.items.is_empty() && listing.damaged.is_empty() {
        console::tell(if all { "Nothing has been asked." } else { "Nothing is pending." });
    }
    listing.items.iter().try_for_each(|summary| output::print(&line(summary)))
}

pub fn show(id: &InterviewId, output: OutputArgs) -> Result<()> {
    let store = open_store()?;
    let record = store.get(id)?;
    let report = Report::as_it_stands(id, &record.interview).read_at(now());
    output::print_result(&report, &record, store.mirror_path(id).as_deref(), output)?;
    let untouched = report.answers.iter().filter(|answer| answer.unconfirmed.is_none());
    if !output.json
        && output.format.is_none()
        && report.status == Status::Pending
        && !report.is_live
    {
        for answer in untouched {
            output::print(&format!(
                "{} [{}]: {}",
                line_name(&answer.name),
                text::one_line(&answer.id),
                answer.summary()
            ))?;
        }
    }
    Ok(())
}

/// Which interview this is, who asked, from where and how long ago.
fn line(summary: &Summary) -> String {
    let Summary { id, asker, created_at, title, .. } = summary;
    let folder = text::one_line(&text::clean(&asker.folder.to_string_lossy()));
    let state = match summary.status {
        Status::Pending if summary.is_awaited => String::new(),
        Status::Pending => " (not waiting)".to_owned(),
        _ => format!(" ({})", summary.ending()),
    };
    format!("{id}  {}{state}  {folder}  {} ago  {title}", asker.id.host, clock(now() - created_at))
}
