//! `querent list` and `querent show`: looking without changing anything.

use std::collections::HashSet;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use querent_answering::{Answering, InterviewId, RecentFilter, Summary};
use querent_asking::open_store;
use querent_core::{Millis, Report, Status, line_name, text};
use querent_system::{console, now};
use querent_tui::clock;
use serde_json::json;

use crate::args::OutputArgs;
use crate::{machines, output};

/// How long the list waits for another machine.
const REMOTE_WAIT: Millis = 5000;

pub fn run(all: bool, json: bool) -> Result<()> {
    let links = machines::links()?;
    let (store, deadline) = (links.with(open_store()?), now() + REMOTE_WAIT);
    let (mut printed, mut listed_for) = (HashSet::new(), None);
    links.connect_all();
    // Each machine's lines come as soon as it has answered.
    while let connecting @ 1.. = links.connecting().len()
        && now() < deadline
    {
        if !json && listed_for.replace(connecting) != Some(connecting) {
            print_lines(&store.list()?.items, &mut printed)?;
        }
        sleep(Duration::from_millis(5));
    }
    let late = links.connecting().into_iter().map(|name| format!("{name} has not answered yet."));
    let mut listing = store.list()?;
    late.chain(store.notices()).for_each(|notice| console::warn(&notice));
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
    print_lines(&listing.items, &mut printed)
}

fn print_lines(summaries: &[Summary], printed: &mut HashSet<InterviewId>) -> Result<()> {
    let mut new = summaries.iter().filter(|it| printed.insert(it.id.clone()));
    new.try_for_each(|summary| output::print(&line(summary)))
}

pub fn show(id: &InterviewId, output: OutputArgs) -> Result<()> {
    let (links, store) = (machines::links()?, open_store()?);
    let mirror = store.mirror_path(id).filter(|_| id.machine().is_none());
    let record = links.with(store).read(id)?;
    let report = Report::as_it_stands(id, &record.interview).read_at(now());
    output::print_result(&report, &record, mirror.as_deref(), output)?;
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
        Status::Pending if summary.is_offline => " (offline)".to_owned(),
        Status::Pending if summary.is_awaited => String::new(),
        Status::Pending => " (not waiting)".to_owned(),
        _ => format!(" ({})", summary.ending()),
    };
    format!("{id}  {}{state}  {folder}  {} ago  {title}", asker.id.host, clock(now() - created_at))
}
