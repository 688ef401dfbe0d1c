//! `querent alert`: the process that runs an alert's programs. It reads its orders as one line, and
//! takes the end of its standard input for the end of the question.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use querent_core::Interview;
use querent_store::Record;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::herdr::Pane;
use super::programs::{self, Running};
use crate::settings::Alerts;
use crate::{browser, folders};

const HERDR_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct Orders {
    id: String,
    folder: String,
    label: String,
    /// How many questions were decided when the alert was raised.
    decided: usize,
    notify_after: Option<Duration>,
    speaks: bool,
    speech_command: Option<String>,
    /// With its payload.
    command: Option<(String, String)>,
    pane: Option<Pane>,
}

/// The host's hold on that process.
pub struct Crier {
    _hold: mpsc::Sender<()>,
}

impl Crier {
    /// Starts nothing if there is nothing to run.
    pub fn start(
        record: &Record,
        label: String,
        payload: impl FnOnce() -> String,
        alerts: &Alerts,
    ) -> Option<Self> {
        let pane = Pane::here(&record.asker.host).filter(|_| alerts.herdr);
        if !alerts.notify && !alerts.speak && alerts.command.is_none() && pane.is_none() {
            return None;
        }
        let orders = Orders {
            id: record.id.clone(),
            folder: record.asker.folder.clone(),
            label,
            decided: decided(&record.interview),
            notify_after: alerts.notify.then(|| Duration::from_secs(alerts.notify_delay.into())),
            speaks: alerts.speak,
            speech_command: alerts.speech_command.clone(),
            command: alerts.command.clone().map(|line| (line, payload())),
            pane,
        };
        let (hold, released) = mpsc::channel();
        thread::spawn(move || -> Result<()> {
            let mut process = browser::detached(&["alert"])?.stdin(Stdio::piped()).spawn()?;
            if let Some(mut pipe) = process.stdin.take() {
                let _ = writeln!(pipe, "{}", serde_json::to_string(&orders)?);
                let _ = released.recv();
            }
            Ok(process.wait().map(drop)?)
        });
        Some(Self { _hold: hold })
    }
}

pub fn run() -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let orders: Orders = serde_json::from_str(&line)?;
    let (hold, ended) = mpsc::channel::<()>();
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        drop(hold);
    });

    let message = format!("Question: {}", orders.label);
    let command = orders.start_command();
    let speech = orders.speaks.then(|| programs::speak(orders.speech_command.as_deref(), &message));
    orders.pane.iter().flat_map(|pane| pane.block(&message)).for_each(tell_herdr);

    let is_due = |delay: &Duration| ended.recv_timeout(*delay) == Err(RecvTimeoutError::Timeout);
    let notification =
        orders.notify_after.filter(is_due).filter(|_| !orders.has_answer()).map(|_| {
            let project =
                Path::new(&orders.folder).file_name().unwrap_or_default().to_string_lossy();
            Running::start(programs::notification(
                &format!("An agent in {project} is waiting"),
                &message,
            ))
        });
    let _ = ended.recv();

    drop((speech, notification, command));
    orders.pane.iter().flat_map(Pane::release).for_each(tell_herdr);
    Ok(())
}

impl Orders {
    fn start_command(&self) -> Option<(Running, NamedTempFile)> {
        let (line, payload) = self.command.as_ref()?;
        let mut file =
            tempfile::Builder::new().prefix("querent-").suffix(".json").tempfile().ok()?;
        file.write_all(payload.as_bytes()).ok()?;
        let mut command = programs::shell(line);
        command.current_dir(&self.folder).env("QUERENT_ID", &self.id);
        command.env("QUERENT_PAYLOAD_FILE", file.path());
        command.env("PI_QUESTIONNAIRE_PAYLOAD_FILE", file.path());
        Some((Running::start(command)?, file))
    }

    /// Someone who has begun to answer needs no notification.
    fn has_answer(&self) -> bool {
        let record = folders::open_store().and_then(|store| Ok(store.get(&self.id)?));
        record.is_ok_and(|it| !it.interview.is_open() || decided(&it.interview) > self.decided)
    }
}

fn decided(interview: &Interview) -> usize {
    interview.entries.iter().filter(|entry| entry.response.decision.is_some()).count()
}

fn tell_herdr(command: Command) {
    if let Some(mut herdr) = Running::start(command) {
        herdr.give(HERDR_PATIENCE);
    }
}
