//! What a call leaves in pi's transcript beside its text: compact rows, and images.

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_core::{AnswerStatus, Refusal, Report, Status, image, text};
use querent_tui::Desk;

use super::protocol::{Details, Image, Mark, Row};
use crate::session::Session;

pub fn asking(session: &Session) -> Details {
    let interview = session.interview();
    let count = interview.entries.len();
    let title = match &interview.brief.title {
        None if count > 1 => text::count(count, "question"),
        _ => interview.name(),
    };
    Details { ended: None, title, rows: Vec::new() }
}

/// What the `interview` tool's `verbose` tells the person.
pub fn handling(session: &Session, url: &str) -> String {
    let interview = session.interview();
    let questions = text::count(interview.entries.len(), "question");
    let place = if url.is_empty() { "here".to_owned() } else { format!("at {url}") };
    let limit = interview.brief.timeout.map_or("none".to_owned(), |seconds| format!("{seconds} s"));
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
    Details { ended: (!session.is_open()).then(|| report.id.clone()), title, rows }
}

pub fn stopped(session: &Session) -> Details {
    Details { rows: vec![remark(Mark::Other, "Stopped".into())], ..asking(session) }
}

pub fn failure(error: &anyhow::Error) -> Details {
    let rows = match error.downcast_ref::<Refusal>() {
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
    Details { ended: None, title: "not asked".into(), rows }
}

/// An image that cannot be read any more is still named by its path in the text.
pub fn images(report: &Report) -> Vec<Image> {
    let load = |path: &String| {
        let bytes = querent_store::read_image(path.as_ref()).ok()?;
        let mime_type = image::check(&bytes).ok()?.media_type.to_owned();
        Some(Image { data: BASE64_STANDARD.encode(bytes), mime_type })
    };
    report.answers.iter().flat_map(|answer| &answer.content.attachments).filter_map(load).collect()
}

fn answers(report: &Report, title: &str) -> Vec<Row> {
    let asked = report.answers.iter().filter(|answer| answer.status != AnswerStatus::NotAsked);
    let answers = asked.map(|answer| Row {
        mark: if answer.status == AnswerStatus::Answered { Mark::Answered } else { Mark::Other },
        label: if answer.name == title { String::new() } else { answer.name.clone() },
        text: answer.summary(),
    });
    let note =
        |note: &String| Row { mark: Mark::Other, label: "Note".into(), text: text::quote(note) };
    answers.chain(report.notes.iter().map(note)).collect()
}

fn remark(mark: Mark, text: String) -> Row {
    Row { mark, label: String::new(), text }
}
