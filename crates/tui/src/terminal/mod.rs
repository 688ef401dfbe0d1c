//! Running the panel or plain prompts in this process's own terminal.

mod controlling;
pub mod editor;
mod ending;
mod inbox_alerts;
mod inbox_watcher;
mod keyboard;
mod line_editor;
#[cfg(unix)]
mod line_terminal;
mod lines;
mod panel;
mod plain;
mod remote_alerts;
mod screen;
mod slow_machine;
mod surface;

use std::io::{IsTerminal, stderr};

use anyhow::Result;
use querent_config::{Settings, Ui};
use querent_system::events::Events;

pub use self::controlling::ControllingTerminal;
pub use self::ending::{ending_line, unsent_input_line, unsent_lines};
pub use self::inbox_watcher::InboxWatcher;
pub use self::surface::{ExitReason, FromInbox, Surface};
use crate::panel::PanelMode;

/// The surface that suits standard error, if that is a terminal.
pub fn usable_here(preferred: Option<Ui>) -> Option<Ui> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    let plain = is_dumb || preferred == Some(Ui::Plain);
    stderr().is_terminal().then_some(if plain { Ui::Plain } else { Ui::Terminal })
}

pub fn open(
    ui: Ui,
    mode: PanelMode,
    reads_stdin: bool,
    settings: &Settings,
    events: &Events,
) -> Result<Box<dyn Surface>> {
    Ok(match ui {
        Ui::Plain => Box::new(plain::PlainSurface::open(reads_stdin, settings, events)?),
        _ => Box::new(panel::PanelSurface::open(mode, settings, events)?),
    })
}
