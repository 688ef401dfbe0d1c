//! Commands as a transport: who a run is, and what it prints.

use std::path::Path;

use querent_answering::{Asker, AskerId, AskerKind, Record};
use querent_asking::{Capabilities, FormPolicy, HostSurface};
use querent_compat::{ResultFormat, ResultSource, grill};
use querent_core::Report;

use crate::wording;

pub const HOST: &str = "shell";

/// Of a run that neither asks in its own terminal nor opens a window.
pub const CAPABILITIES: Capabilities = Capabilities {
    surface: HostSurface::None,
    form: FormPolicy::Never,
    shows_link: true,
    outlives_calls: false,
    takes_messages: false,
};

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
