//! What a call leaves in pi's transcript beside its text: compact rows.

use querent_answering::{Record, Session};
use querent_asking::{Ack, Delivery, Error, LiveCallOutcome, ReturnReason};
use querent_core::document::unstyled;
use querent_core::live::Update;
use querent_core::{
    AnswerReport, AnswerStatus, CorrectedAnswer, CorrectionReport, Interview, Report, Status, text,
};
use querent_store::UnreadCorrection;

use super::protocol::{Details, Mark, Row};

/// A row is cut at the screen's edge, so a longer name would hide a corrected answer.
const NAME_LENGTH: usize = 20;

pub fn asking(interview: &Interview) -> Details {
    let count = interview.entries.len();
    let title = match &interview.meta.title {
        None if count > 1 => text::count(count, "question"),
        _ => interview.shown_name(),
    };
    Details { ack: None, title, rows: Vec::new() }
}

/// With what the extension sends back once the model has this delivery.
fn delivering(delivery: &Delivery) -> Details {
    Details {
        ack: delivery.ack.as_ref().map(ToString::to_string),
        ..asking(&delivery.record.interview)
    }
}

/// What the `interview` tool's `verbose` tells the person.
pub fn handling(session: &Session, url: &str) -> String {
    let interview = session.interview();
    let questions = text::count(interview.entries.len(), "question");
    let place = if url.is_empty() { "here".to_owned() } else { format!("at {url}") };
    let limit = interview.meta.timeout.map_or("none".to_owned(), |seconds| format!("{seconds} s"));
    format!("interview {}: {questions}, asked {place}; time-out {limit}", session.id())
}

pub fn result(delivery: &Delivery, report: &Report) -> Details {
    let details = delivering(delivery);
    let way_back =
        if delivery.save_warning.is_none() { way_back(&delivery.record) } else { String::new() };
    let rows = match report.status {
        _ if delivery.reason == ReturnReason::StoreLost => {
            vec![remark(Mark::Problem, "Closed, because the store was deleted or replaced".into())]
        }
        Status::Submitted => answers(report, &details.title),
        Status::Cancelled => vec![remark(Mark::Other, format!("Cancelled{way_back}"))],
        Status::TimedOut => vec![remark(Mark::Other, format!("Timed out{way_back}"))],
        Status::Pending => vec![remark(Mark::Other, "Left open; the answers will follow".into())],
        Status::Unavailable => vec![remark(Mark::Problem, "Nobody was there to ask".into())],
    };
    Details { rows, ..details }
}

/// Of a call on a live interview.
pub fn live_call(delivery: &Delivery, outcome: &LiveCallOutcome) -> Details {
    let interview = &delivery.record.interview;
    let plan = interview.live.as_ref().and_then(|live| live.plan.as_deref());
    let plan = plan.map(|path| {
        let within = std::path::Path::new(path).strip_prefix(&delivery.record.asker.folder);
        let path = within.map_or(path.into(), |it| it.to_string_lossy());
        row(Mark::Answered, "Plan", &path)
    });
    let wording = |id: &String| {
        interview
            .position(id)
            .map(|at| text::one_line(&unstyled(&interview.entries[at].question.text)))
    };
    let details = delivering(delivery);
    let withdrawn = outcome.withdrawn.iter().filter(|id| !outcome.asked.contains(id));
    let withdrawn = withdrawn.filter_map(wording).map(|text| row(Mark::Other, "Withdrawn", &text));
    let asked = outcome.asked.iter().filter_map(wording).filter(|text| *text != details.title);
    let rows = withdrawn.chain(asked.map(|text| remark(Mark::Asked, text))).chain(plan).collect();
    Details { rows, ..details }
}

pub fn update(delivery: &Delivery, update: &Update) -> Details {
    let details = delivering(delivery);
    let rows = match update {
        Update::Answers(answers) => answers.iter().map(|it| answer(it, &details.title)).collect(),
        Update::Note(sent) => vec![note(&sent.text)],
        Update::Corrected(report) => corrected(report, &delivery.record.interview),
        Update::Ended => vec![remark(Mark::Other, "Closed".into())],
    };
    Details { rows, ..details }
}

pub fn correction(UnreadCorrection { record, report }: &UnreadCorrection, ack: &Ack) -> Details {
    let details = asking(&record.interview);
    Details { ack: Some(ack.to_string()), rows: corrected(report, &record.interview), ..details }
}

fn corrected(report: &CorrectionReport, interview: &Interview) -> Vec<Row> {
    let changed = |CorrectedAnswer { answer, was }: &CorrectedAnswer| {
        let [now, was] = [answer, was].map(|it| it.clone().unstyled().summary_without_mark());
        let position = interview.position(&answer.id).filter(|_| interview.entries.len() > 1);
        let label = position.map_or("Corrected".into(), |at| {
            let name = interview.entries[at].as_asked().shown_name();
            let start: String = name.chars().take(NAME_LENGTH).collect();
            format!("Corrected “{start}{}”", if start.len() < name.len() { "…" } else { "" })
        });
        row(mark_of(answer), &label, &format!("{now} (was {was})"))
    };
    report.answers.iter().map(changed).chain(report.note.as_deref().map(note)).collect()
}

pub fn stopped(record: &Record) -> Details {
    let mut rows = vec![remark(Mark::Other, format!("Stopped{}", way_back(record)))];
    let stopped = Interview { state: querent_core::State::Cancelled, ..record.interview.clone() };
    rows.extend(stopped.secrets_left().into_iter().map(|text| remark(Mark::Other, text)));
    Details { rows, ..asking(&record.interview) }
}

/// How the person gets back to an interview that ended without answers.
fn way_back(record: &Record) -> String {
    let with = if record.interview.has_input() { " with what you entered" } else { "" };
    if record.asker.id.is_demo() {
        String::new()
    } else {
        format!("; /questions {} reopens it{with}", record.id)
    }
}

pub fn failure(error: &anyhow::Error) -> Details {
    let rows = match error.downcast_ref() {
        Some(Error::Call(refusal)) => refusal
            .problems
            .iter()
            .map(|problem| row(Mark::Problem, &problem.path, &problem.message))
            .collect(),
        _ => vec![remark(Mark::Problem, format!("{error:#}"))],
    };
    Details { ack: None, title: "not asked".into(), rows }
}

fn answers(report: &Report, title: &str) -> Vec<Row> {
    let asked = report.answers.iter().filter(|answer| answer.status != AnswerStatus::NotAsked);
    let notes = report.notes.iter().map(|text| note(text));
    asked.map(|it| answer(it, title)).chain(notes).collect()
}

fn answer(answer: &AnswerReport, title: &str) -> Row {
    let answer = &answer.clone().unstyled();
    row(mark_of(answer), if answer.name == title { "" } else { &answer.name }, &answer.summary())
}

fn mark_of(answer: &AnswerReport) -> Mark {
    if answer.status == AnswerStatus::Answered { Mark::Answered } else { Mark::Other }
}

fn note(text: &str) -> Row {
    row(Mark::Other, "Note", &text::quote(text))
}

fn remark(mark: Mark, text: String) -> Row {
    row(mark, "", &text)
}

/// pi writes a row to the terminal as it is, and it may quote a file's name.
fn row(mark: Mark, label: &str, text: &str) -> Row {
    Row { mark, label: text::clean(label), text: text::clean(text) }
}
