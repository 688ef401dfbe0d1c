//! What a call leaves in pi's transcript beside its text: compact rows.

use querent_core::live::News;
use querent_core::{AnswerReport, AnswerStatus, CallError, Report, Status, text};
use querent_tui::InterviewHandle;

use super::protocol::{Details, Mark, Row};
use crate::live::Receipt;
use crate::session::Session;

pub fn asking(session: &Session) -> Details {
    let interview = session.interview();
    let count = interview.entries.len();
    let title = match &interview.meta.title {
        None if count > 1 => text::count(count, "question"),
        _ => interview.name(),
    };
    Details { receipt: None, title, rows: Vec::new() }
}

/// What the `interview` tool's `verbose` tells the person.
pub fn handling(session: &Session, url: &str) -> String {
    let interview = session.interview();
    let questions = text::count(interview.entries.len(), "question");
    let place = if url.is_empty() { "here".to_owned() } else { format!("at {url}") };
    let limit = interview.meta.timeout.map_or("none".to_owned(), |seconds| format!("{seconds} s"));
    format!("interview {}: {questions}, asked {place}; time-out {limit}", session.id())
}

pub fn result(session: &Session, report: &Report) -> Details {
    let Details { title, .. } = asking(session);
    let kept = if session.interview().has_input() && session.warning().is_none() {
        format!("; `querent inbox {}` reopens what you entered", report.id)
    } else {
        String::new()
    };
    let rows = match report.status {
        Status::Submitted => answers(report, &title),
        Status::Cancelled => vec![remark(Mark::Other, format!("Cancelled{kept}"))],
        Status::TimedOut => vec![remark(Mark::Other, format!("Timed out{kept}"))],
        Status::Pending => vec![remark(Mark::Other, "Left open; the answers will follow".into())],
        Status::Unavailable => vec![remark(Mark::Problem, "Nobody was there to ask".into())],
    };
    Details { receipt: (!session.is_open()).then(|| report.id.clone()), title, rows }
}

/// Of a call on a live interview.
pub fn receipt(session: &Session, receipt: &Receipt) -> Details {
    let interview = session.interview();
    let plan = interview.live.as_ref().and_then(|live| live.plan.as_deref());
    let plan = plan.map(|path| {
        let within = std::path::Path::new(path).strip_prefix(&session.record().asker.folder);
        let path = within.map_or(path.into(), |it| it.to_string_lossy());
        Row { mark: Mark::Answered, label: "Plan".into(), text: text::clean(&path) }
    });
    let wording = |id: &String| {
        interview.position(id).map(|at| text::one_line(&interview.entries[at].question.text))
    };
    let details = asking(session);
    let withdrawn = receipt.withdrawn.iter().filter(|id| !receipt.asked.contains(id));
    let withdrawn = withdrawn.filter_map(wording).map(|text| Row {
        mark: Mark::Other,
        label: "Withdrawn".into(),
        text,
    });
    let asked = receipt.asked.iter().filter_map(wording).filter(|text| *text != details.title);
    let rows = withdrawn.chain(asked.map(|text| remark(Mark::Asked, text))).chain(plan).collect();
    Details { rows, ..details }
}

pub fn news(session: &Session, news: &News) -> Details {
    let details = asking(session);
    let rows = match news {
        News::Answers(answers) => answers.iter().map(|it| answer(it, &details.title)).collect(),
        News::Note(sent) => vec![note(&sent.text)],
        News::Ended => vec![remark(Mark::Other, "Closed".into())],
    };
    Details { rows, ..details }
}

pub fn stopped(session: &Session) -> Details {
    Details { rows: vec![remark(Mark::Other, "Stopped".into())], ..asking(session) }
}

pub fn failure(error: &anyhow::Error) -> Details {
    let rows = match error.downcast_ref::<CallError>() {
        Some(refusal) => refusal
            .problems
            .iter()
            .map(|problem| Row {
                mark: Mark::Problem,
                label: problem.path.clone(),
                text: problem.message.clone(),
            })
            .collect(),
        None => vec![remark(Mark::Problem, text::clean(&format!("{error:#}")))],
    };
    Details { receipt: None, title: "not asked".into(), rows }
}

fn answers(report: &Report, title: &str) -> Vec<Row> {
    let asked = report.answers.iter().filter(|answer| answer.status != AnswerStatus::NotAsked);
    let notes = report.notes.iter().map(|text| note(text));
    asked.map(|it| answer(it, title)).chain(notes).collect()
}

fn answer(answer: &AnswerReport, title: &str) -> Row {
    Row {
        mark: if answer.status == AnswerStatus::Answered { Mark::Answered } else { Mark::Other },
        label: if answer.name == title { String::new() } else { answer.name.clone() },
        text: answer.summary(),
    }
}

fn note(text: &str) -> Row {
    Row { mark: Mark::Other, label: "Note".into(), text: text::quote(text) }
}

fn remark(mark: Mark, text: String) -> Row {
    Row { mark, label: String::new(), text }
}
