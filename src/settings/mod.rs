//! The settings, in layers: defaults, the replaced tools' files, the person's `config.toml`, the
//! project's `.querent.toml`. Flags go on top of what [`load`] returns.

pub mod edit;
mod files;
mod slot;
mod survey;
mod table;
pub mod trust;
mod web;

use std::path::Path;

pub use querent_assist::Assist;
use querent_core::Policy;
use querent_core::live::CONVERGE_KEYWORDS;
use querent_core::tool::{self, Schema};
use querent_tui::{Keymap, PRESETS};

pub use self::files::{File, read};
pub use self::survey::{Row, Survey};
pub use self::web::{Web, appearance, look};
use crate::cli::Ui;
use crate::console;
use crate::snapshots::Snapshots;

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub policy: Policy,
    pub alerts: Alerts,
    pub assist: Assist,
    pub converge_keywords: Vec<String>,
    pub debounce_ms: u32,
    pub editor: Option<String>,
    pub interview_timeout: Option<u32>,
    pub key_preset: &'static str,
    pub keys: Keymap,
    pub mouse: bool,
    pub options_shown: Option<usize>,
    pub pi_tools: Vec<&'static str>,
    pub schema: Schema,
    pub snapshots: Snapshots,
    pub ui: Option<Ui>,
    pub web: Web,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Alerts {
    pub bell: bool,
    pub title: bool,
    pub notify: bool,
    pub notify_delay: u32,
    pub speak: bool,
    pub speech_command: Option<String>,
    pub command: Option<String>,
    pub heartbeat: bool,
    pub heartbeat_minutes: f64,
    pub open_browser: bool,
    pub open_browser_from: u32,
    pub herdr: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            policy: Policy::default(),
            alerts: Alerts::default(),
            assist: Assist::default(),
            converge_keywords: CONVERGE_KEYWORDS.map(String::from).into(),
            debounce_ms: 300,
            editor: None,
            interview_timeout: Some(600),
            key_preset: PRESETS[0],
            keys: Keymap::default(),
            mouse: true,
            options_shown: None,
            pi_tools: vec![tool::NAME],
            schema: Schema::Small,
            snapshots: Snapshots::default(),
            ui: None,
            web: Web::default(),
        }
    }
}

impl Default for Alerts {
    fn default() -> Self {
        Self {
            bell: true,
            title: true,
            notify: false,
            notify_delay: 30,
            speak: false,
            speech_command: None,
            command: None,
            heartbeat: false,
            heartbeat_minutes: 4.5,
            open_browser: false,
            open_browser_from: 2,
            herdr: true,
        }
    }
}

impl Alerts {
    /// Whether the form should open beside the panel for this many questions.
    pub fn opens_browser_for(&self, questions: usize) -> bool {
        self.open_browser && questions >= self.open_browser_from as usize
    }
}

/// The settings that hold in `folder`, and a line for each thing that could not be used.
pub fn load(folder: Option<&Path>) -> (Settings, Vec<String>) {
    let Survey { settings, problems, .. } = Survey::of(folder);
    (settings, problems)
}

/// Like [`load`], with those lines on standard error.
pub fn load_and_warn(folder: &Path) -> Settings {
    let (settings, problems) = load(Some(folder));
    problems.iter().for_each(|problem| console::warn(problem));
    settings
}
