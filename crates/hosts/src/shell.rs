//! Commands as a transport: who a run is, how it waits, and what it prints.

use std::path::Path;

use anyhow::Result;
use querent_answering::{Asker, AskerId, AskerKind, Record};
use querent_asking::{
    Capabilities, Delivery, Engine, Error, FormPolicy, HostSurface, ReturnReason, Started, Wait,
};
use querent_compat::{ResultFormat, ResultSource, grill};
use querent_core::{Millis, Report};
use querent_system::events::{Event, Events};
use querent_system::now;

use crate::wording;

pub const HOST: &str = "shell";

/// What a command does with its call.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    /// `querent ask`, which may have a terminal to ask in.
    Ask { has_terminal: bool },
    /// `querent confirm`, `choose` or `input`, which waits even if nobody is there yet.
    Script { has_terminal: bool },
    /// `querent ask --no-wait`
    AskAndLeave,
    /// `querent ask` on a live interview.
    AskLive,
    /// `querent wait`
    Collect { max_wait: Option<Millis> },
}

impl Run {
    pub fn capabilities(self) -> Capabilities {
        let (surface, form) = match self {
            Self::Ask { has_terminal: true } | Self::Script { has_terminal: true } => {
                (HostSurface::Terminal, FormPolicy::OnDesktop)
            }
            Self::Ask { .. } | Self::Script { .. } | Self::AskLive => {
                (HostSurface::None, FormPolicy::OnDesktop)
            }
            Self::AskAndLeave => (HostSurface::None, FormPolicy::IfPreferred),
            Self::Collect { .. } => (HostSurface::None, FormPolicy::Never),
        };
        Capabilities {
            surface,
            form,
            shows_link: true,
            outlives_calls: false,
            takes_messages: false,
        }
    }

    pub fn wait(self, now: Millis) -> Wait {
        match self {
            Self::Ask { .. } => Wait { until: None, alone_until: Some(now) },
            Self::Script { .. } => Wait { until: None, alone_until: None },
            Self::AskAndLeave | Self::AskLive => Wait { until: Some(now), alone_until: None },
            Self::Collect { max_wait } => {
                Wait { until: max_wait.map(|span| now + span), alone_until: None }
            }
        }
    }

    /// Polls until the call returns. Ctrl+C cancels what this run asked, and only stops a `wait`.
    pub fn until_returned(
        self,
        engine: &mut Engine,
        started: &Started,
        events: &Events,
    ) -> Result<Delivery> {
        loop {
            match engine.poll(now()).pop() {
                Some(delivery) if delivery.reason == ReturnReason::StoreLost => {
                    return Err(Error::StoreLost.into());
                }
                Some(delivery) => return Ok(delivery),
                None => {}
            }
            if let Some(Event::Interrupt) =
                events.next(engine.next_tick(now()).unwrap_or(Millis::MAX))?
            {
                if let (Self::Ask { .. } | Self::Script { .. }, Some(session)) =
                    (self, engine.session_mut(&started.id))
                {
                    session.cancel();
                }
                engine.release(started.call, now());
            }
        }
    }
}

/// A shell has no conversations, so each run is its own asker unless it is given a name.
pub fn asker(host: &str, folder: &Path) -> Asker {
    let id = match std::env::var("QUERENT_ASKER").ok().filter(|name| !name.is_empty()) {
        Some(name) => AskerId::new(host, AskerKind::NamedScript, format!("named:{name}")),
        None => AskerId::unique(host, AskerKind::Script),
    };
    Asker::at(id, folder)
}

/// `mirror` is where a live interview's JSON mirror is.
pub fn result_text(
    report: &Report,
    record: &Record,
    format: ResultFormat,
    as_json: bool,
    mirror: Option<&Path>,
) -> String {
    let follow_up = &wording::how_to_collect(&report.id);
    let source = ResultSource { report, interview: &record.interview, follow_up, url: "" };
    match format {
        ResultFormat::Grill => format!("{:#}", grill::result_details(record, mirror, report)),
        _ if as_json => format!("{:#}", format.details(source)),
        _ => format.printed(source),
    }
}
