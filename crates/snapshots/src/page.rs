//! The whole page: where it is from, how it ended, its questions by section, and its data.

use std::path::Path;

use crate::html::Html;
use crate::standing::Standing;
use crate::{DATA_ID, Origin, card, content, data};
use querent_core::live::{Closing, Live};
use querent_core::{AnswerStatus, Interview, Report, State, Via};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Querent">
"#;

/// A self-contained page, which [`read_page`](crate::read_page) turns back into a call.
pub fn page(interview: &Interview, origin: &Origin) -> String {
    let report = Report::as_it_stands(&origin.id, interview);
    let statuses: Vec<Option<Standing>> =
        interview.entries.iter().map(|entry| Standing::of(entry, &report)).collect();
    let mut html = Html::default();
    html.markup(HEAD);
    html.within("title", "", |html| html.text(&interview.name()));
    html.markup(concat!("\n<style>\n", include_str!("page.css"), "</style>\n</head>\n<body>\n"));
    html.within("main", "", |html| {
        html.within("header", "", |html| {
            whereabouts(html, origin);
            html.words("h1", "", interview.meta.title.as_deref().unwrap_or("Questions"));
            match &interview.live {
                Some(live) => live_ending(html, interview, live),
                None => ending(html, interview.state, &statuses),
            }
            content::markdown(html, interview.meta.context.as_ref(), origin);
        });
        let mut number = 0;
        for (section, positions) in sections(interview) {
            html.within("section", "", |html| {
                let class = if section.is_some() { "" } else { "unseen" };
                html.words("h2", class, section.unwrap_or("Questions"));
                for position in positions {
                    let standing = statuses[position].as_ref();
                    number += usize::from(standing.is_some());
                    let answer = standing.map(|standing| (number, standing));
                    card::write(html, &interview.entries[position], answer, origin);
                }
            });
        }
        let sent = interview.live.as_ref().map_or(&report.notes, |live| &live.notes);
        sent.iter().for_each(|note| card::note(html, "Note on the whole", note, true));
        if interview.is_live() || sent.is_empty() {
            card::note(html, "Note on the whole", &interview.note, false);
        }
    });
    html.markup("\n");
    html.element("script", &[("type", "application/json"), ("id", DATA_ID)], |html| {
        html.json(&data::of(interview, &report, origin));
    });
    html.markup("\n</body>\n</html>\n");
    html.finish()
}

fn whereabouts(html: &mut Html, origin: &Origin) {
    let project = Path::new(&origin.folder).file_name().and_then(|name| name.to_str());
    let to_the_minute = origin.saved_at.get(.."2026-01-20T14:15".len());
    let saved = to_the_minute.map(|time| format!("saved {}", time.replace('T', " ")));
    let parts = [
        Some(&*origin.agent),
        project,
        origin.branch.as_deref(),
        Some(&origin.id),
        saved.as_deref(),
    ];
    html.within("p", "origin", |html| {
        let known = parts.into_iter().flatten().filter(|part| !part.is_empty());
        known.for_each(|part| html.words("span", "", part));
    });
}

fn ending(html: &mut Html, state: State, statuses: &[Option<Standing>]) {
    let asked = statuses.iter().flatten();
    let asked =
        asked.filter(|it| !matches!(it.status, AnswerStatus::NotAsked | AnswerStatus::Withdrawn));
    let total = asked.clone().count();
    let answered =
        asked.filter(|it| it.is_confirmed && it.status == AnswerStatus::Answered).count();
    let (class, title) = match state {
        State::Submitted(Via::Cli) => ("ending", "Submitted by a script (via: cli)."),
        State::Submitted(_) => ("ending done", "Submitted."),
        State::Open => ("ending", "Not submitted."),
        State::Cancelled => ("ending", "Cancelled, not submitted."),
        State::TimedOut => ("ending", "Timed out, not submitted."),
    };
    let detail = match state {
        _ if total == 0 => String::new(),
        State::Submitted(_) => format!(" {answered} of {total} answered."),
        _ => " Whatever is filled in below is a draft, and was not sent.".to_owned(),
    };
    html.within("p", class, |html| {
        html.words("b", "", title);
        html.text(&detail);
    });
}

fn live_ending(html: &mut Html, interview: &Interview, live: &Live) {
    let (class, title) = match interview.state {
        _ if live.plan.is_some() => ("ending done", "The plan is written."),
        State::Open if interview.closing() == Closing::Confirmed => {
            ("ending", "Confirmed; the plan is not written yet.")
        }
        State::Open => ("ending", "Still going on."),
        State::TimedOut => ("ending", "Timed out."),
        State::Submitted(_) | State::Cancelled => ("ending", "Ended without a plan."),
    };
    let (settled, total) = interview.tally();
    html.within("p", class, |html| {
        html.words("b", "", title);
        html.text(&format!(" {settled} of {total} answered or skipped."));
        live.plan.iter().for_each(|path| html.words("code", "plan", path));
    });
}

/// The positions in each section, in the order in which the sections first come up.
fn sections(interview: &Interview) -> Vec<(Option<&str>, Vec<usize>)> {
    let mut sections: Vec<(Option<&str>, Vec<usize>)> = Vec::new();
    for (position, entry) in interview.entries.iter().enumerate() {
        let name = entry.question.section.as_deref();
        match sections.iter_mut().find(|(known, _)| *known == name) {
            Some((_, positions)) => positions.push(position),
            None => sections.push((name, vec![position])),
        }
    }
    sections
}
