//! The whole page: where it is from, how it ended, its questions by section, and its data.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};
use querent_core::live::{Live, PlanConfirmation};
use querent_core::text::clean;
use querent_core::view::{Unsent, group_by_section, split_by_section};
use querent_core::{AnswerStatus, Interview, Report, State, Via};

use crate::card::{card, note};
use crate::question_state::QuestionState;
use crate::{DATA_ID, Origin, content, data};

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; img-src 'self' file: data:; \
    style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const STYLE: &str = concat!("\n", include_str!("page.css"), include_str!("content.css"));

/// A self-contained page, which [`read_page`](crate::read_page) turns back into a call.
pub fn page(interview: &Interview, origin: &Origin) -> String {
    let interview = &interview.masked();
    let report = Report::as_it_stands(&origin.id, interview);
    // With no `<` in it, nothing in the data can close its element.
    let data = format!("{:#}", data::of(interview, &report, origin)).replace('<', r"\u003c");
    let page = html! {
        (PreEscaped("<!doctype html>\n"))
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                meta http-equiv="x-dns-prefetch-control" content="off";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="generator" content="Querent";
                title { (clean(&interview.shown_name())) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                (main(interview, &report, origin)) "\n"
                script type="application/json" id=(DATA_ID) { (PreEscaped(data)) } "\n"
            }
        }
        "\n"
    };
    page.into_string()
}

fn main(interview: &Interview, report: &Report, origin: &Origin) -> Markup {
    let question_states = QuestionState::of_all(interview, report);
    let sent_notes = interview.live.as_ref().map_or(&report.notes, |live| &live.notes);
    html! {
        main {
            header {
                (origin_line(origin))
                h1 dir="auto" { (crate::content::styled(interview.meta.title.as_deref().unwrap_or("Questions"), origin)) }
                @match &interview.live {
                    Some(live) => (live_ending(interview, live)),
                    None => (ending(interview.state, &question_states)),
                }
                (content::markdown(interview.meta.context.as_deref(), origin))
            }
            (questions(interview, &question_states, origin))
            @for sent in sent_notes { (note("Note on the whole", sent, true)) }
            @if interview.is_live() || sent_notes.is_empty() {
                (note("Note on the whole", &interview.note, false))
            }
        }
    }
}

fn questions(
    interview: &Interview,
    question_states: &[Option<QuestionState>],
    origin: &Origin,
) -> Markup {
    let positions = 0..interview.entries.len();
    let sections = if interview.is_live() {
        group_by_section(interview, positions)
    } else {
        split_by_section(interview, positions)
    };
    let all_unsent = interview.unsent();
    let mut unsent_by_question: HashMap<&String, Vec<&Unsent>> = HashMap::new();
    for it in &all_unsent {
        if let Some(question) = &it.question {
            unsent_by_question.entry(question).or_default().push(it);
        }
    }
    let mut number = 0;
    let mut numbered_card = |position: usize| {
        let question_state = question_states[position].as_ref();
        number += usize::from(question_state.is_some());
        let entry = &interview.entries[position];
        let unsent = unsent_by_question.remove(&entry.question.id).unwrap_or_default();
        card(entry, question_state.map(|it| (number, it)), &unsent, origin)
    };
    html! {
        @for section in sections {
            section {
                h2 class=[section.heading.is_none().then_some("visually-hidden")] dir="auto" {
                    (clean(section.name()))
                }
                @for position in section.positions { (numbered_card(position)) }
            }
        }
    }
}

fn origin_line(origin: &Origin) -> Markup {
    let project = Some(origin.project_name.as_str());
    // Two projects can share a name, but not a folder.
    let folder = querent_system::paths::abbreviate(origin.folder.as_ref());
    let folder = Some(folder.as_str()).filter(|it| it.strip_prefix("~/") != project);
    let to_the_minute = origin.saved_at.get(.."2026-01-20T14:15".len());
    let saved = to_the_minute.map(|time| format!("saved {}", time.replace('T', " ")));
    let parts = [
        Some(&*origin.agent),
        project,
        folder,
        origin.branch.as_deref(),
        Some(&origin.id),
        saved.as_deref(),
    ];
    let known = parts.into_iter().flatten().filter(|part| !part.is_empty());
    html! { p.origin { @for part in known { span dir="auto" { (clean(part)) } } } }
}

fn ending(state: State, question_states: &[Option<QuestionState>]) -> Markup {
    let asked = question_states.iter().flatten();
    let asked =
        asked.filter(|it| !matches!(it.status, AnswerStatus::NotAsked | AnswerStatus::Withdrawn));
    let total = asked.clone().count();
    let answered =
        asked.filter(|it| it.is_confirmed && it.status == AnswerStatus::Answered).count();
    let (class, title) = match state {
        State::Submitted(Via::Cli) => ("ending", "Submitted by a script (via: cli)."),
        State::Submitted(_) => ("ending done", "Submitted."),
        State::Open => ("ending", "Not submitted."),
        State::Cancelled | State::TakenOver => ("ending", "Cancelled, not submitted."),
        State::TimedOut => ("ending", "Timed out, not submitted."),
    };
    let detail = match state {
        _ if total == 0 => String::new(),
        State::Submitted(_) => format!(" {answered} of {total} answered."),
        _ => " Whatever is filled in below is a draft, and was not sent.".to_owned(),
    };
    html! { p class=(class) { b { (title) } (detail) } }
}

fn live_ending(interview: &Interview, live: &Live) -> Markup {
    let (class, title) = match interview.state {
        _ if live.plan.is_some() => ("ending done", "The plan is written."),
        State::Open if interview.plan_confirmation() == PlanConfirmation::Confirmed => {
            ("ending", "Confirmed; the plan is not written yet.")
        }
        State::Open => ("ending", "Still going on."),
        State::TimedOut => ("ending", "Timed out."),
        State::Submitted(_) | State::Cancelled | State::TakenOver => {
            ("ending", "Ended without a plan.")
        }
    };
    let (settled, total) = interview.tally();
    html! {
        p class=(class) {
            b { (title) } " " (settled) " of " (total) " answered or skipped."
            @if let Some(path) = &live.plan { code.plan dir="auto" { (clean(path)) } }
        }
    }
}
