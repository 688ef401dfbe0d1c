//! `querent alert`: the process that runs an alert's programs. It reads its config as one line, and
//! takes the end of its standard input for the end of the question. It has no terminal, so it prints
//! a line when the asker is to notify through its own.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use querent_answering::{Answering, InterviewId, Record};
use querent_core::Interview;
use querent_system::OrLog;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::herdr::Pane;
use super::notification;
use super::programs::{self, Running};
use crate::detached;
use querent_config::{Alerts, NotifyCode};

#[derive(Serialize, Deserialize)]
struct AlertConfig {
    id: InterviewId,
    folder: OsString,
    project_name: String,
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

/// Dropping this ends that process.
pub struct AlertProcess {
    _keep_running: mpsc::Sender<()>,
}

impl AlertProcess {
    /// Starts nothing if there is nothing to run.
    pub fn start(
        record: &Record,
        label: String,
        payload: impl FnOnce() -> String,
        alerts: &Alerts,
    ) -> Option<Self> {
        let pane = Pane::here(&record.asker.id.host).filter(|_| alerts.herdr);
        if !alerts.notify && !alerts.speak && alerts.command.is_none() && pane.is_none() {
            return None;
        }
        let folder = record.local_folder().map(Into::into).or_else(std::env::home_dir);
        let machine = record.id.machine().map(|name| format!(" on {name}"));
        let config = AlertConfig {
            id: record.id.clone(),
            folder: folder.unwrap_or_else(std::env::temp_dir).into(),
            project_name: record.asker.project_name.clone() + &machine.unwrap_or_default(),
            label,
            decided: decided(&record.interview),
            notify_after: alerts.notify.then(|| Duration::from_secs(alerts.notify_delay.into())),
            speaks: alerts.speak,
            speech_command: alerts.speech_command.clone(),
            command: alerts.command.clone().map(|line| (line, payload())),
            pane,
        };
        let (keep_running, dropped) = mpsc::channel();
        let code = alerts.notify_code;
        thread::spawn(move || supervise(&config, code, &dropped).or_log("run the alert process"));
        Some(Self { _keep_running: keep_running })
    }
}

/// Starts the process, and closes its standard input once the sender of `dropped` is gone.
fn supervise(
    config: &AlertConfig,
    code: NotifyCode,
    dropped: &mpsc::Receiver<()>,
) -> io::Result<()> {
    let line = serde_json::to_string(config)?;
    let mut command = detached::command(&["alert"]).map_err(io::Error::other)?;
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    if let Some(printed) = process.stdout.take() {
        let (project, label) = (config.project_name.clone(), config.label.clone());
        thread::spawn(move || {
            if matches!(BufReader::new(printed).lines().next(), Some(Ok(_))) {
                notification::notify_by_terminal(&project, &label, code);
            }
        });
    }
    if let Some(mut pipe) = process.stdin.take() {
        writeln!(pipe, "{line}").or_log("configure the alert process");
        // Nothing is ever sent: the error is the signal.
        let _ = dropped.recv();
    }
    process.wait().map(drop)
}

pub fn run(api: Option<&dyn Answering>) -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let config: AlertConfig = serde_json::from_str(&line)?;
    let (input_open, ended) = mpsc::channel::<()>();
    thread::spawn(move || {
        io::copy(&mut io::stdin(), &mut io::sink()).or_log("wait for the end of an alert");
        drop(input_open);
    });

    let message = notification::message(&config.label);
    let command = config.start_command();
    let speech = config.speaks.then(|| programs::speak(config.speech_command.as_deref(), &message));
    if let Some(pane) = &config.pane {
        pane.block(&message);
    }

    let is_due = |delay: &Duration| ended.recv_timeout(*delay) == Err(RecvTimeoutError::Timeout);
    let notification =
        config.notify_after.filter(is_due).filter(|_| !config.has_answer(api)).map(|_| {
            writeln!(io::stdout(), "notify").or_log("tell the asker to notify");
            let title = notification::title(&config.project_name);
            Running::start(programs::notification(&title, &message))
        });
    // Nothing is ever sent: the error is the signal.
    let _ = ended.recv();

    drop((speech, notification, command));
    if let Some(pane) = &config.pane {
        pane.release();
    }
    Ok(())
}

impl AlertConfig {
    fn start_command(&self) -> Option<(Running, NamedTempFile)> {
        let (line, payload) = self.command.as_ref()?;
        let mut file = tempfile::Builder::new()
            .prefix("querent-")
            .suffix(".json")
            .tempfile()
            .or_log("create an alert's payload file")?;
        file.write_all(payload.as_bytes()).or_log("write an alert's payload file")?;
        let mut command = programs::shell(line);
        command.current_dir(&self.folder).env("QUERENT_ID", self.id.as_str());
        command.env("QUERENT_PAYLOAD_FILE", file.path());
        command.env("PI_QUESTIONNAIRE_PAYLOAD_FILE", file.path());
        Some((Running::start(command)?, file))
    }

    /// Someone who has begun to answer needs no notification.
    fn has_answer(&self, api: Option<&dyn Answering>) -> bool {
        // For another machine's, the inbox ends the alert then.
        let api = api.filter(|_| self.id.machine().is_none());
        let record = api.and_then(|api| api.read(&self.id).or_log("read an interview"));
        record.is_some_and(|it| !it.interview.is_open() || decided(&it.interview) > self.decided)
    }
}

fn decided(interview: &Interview) -> usize {
    interview.entries.iter().filter(|entry| entry.response.decision.is_some()).count()
}
