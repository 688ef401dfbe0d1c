//! The settings' values, and their defaults.

use std::path::PathBuf;
use std::time::Duration;

use querent_core::Policy;
use querent_core::live::CONVERGE_KEYWORDS;
use querent_core::tool::{self, Schema};
use querent_system::paths;
use serde::Serialize;

use crate::folders;
use crate::keys::{Keymap, PRESETS};

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub policy: Policy,
    pub alerts: Alerts,
    pub assist: Assist,
    pub converge_keywords: Vec<String>,
    pub debounce_ms: u32,
    pub devices: Devices,
    pub editor: Option<String>,
    pub interview_timeout: Option<u32>,
    pub key_preset: &'static str,
    pub keys: Keymap,
    pub mouse: bool,
    pub options_shown: Option<usize>,
    pub pi_tools: Vec<&'static str>,
    pub schema: Schema,
    pub snapshots: Snapshots,
    pub tmux_pane: bool,
    pub ui: Option<Ui>,
    pub web: Web,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Alerts {
    pub bell: bool,
    pub title: bool,
    pub notify: bool,
    pub notify_delay: u32,
    pub notify_code: NotifyCode,
    pub speak: bool,
    pub speech_command: Option<String>,
    pub command: Option<String>,
    pub heartbeat: bool,
    pub heartbeat_minutes: f64,
    pub open_browser: bool,
    pub open_browser_from: u32,
    pub herdr: bool,
    /// A topic's URL.
    pub ntfy: Option<String>,
    pub ntfy_delay: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Devices {
    /// The origin at which a device reaches Querent. Without one, no device is served.
    pub url: Option<String>,
    pub port: u16,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            policy: Policy::default(),
            alerts: Alerts::default(),
            assist: Assist::default(),
            converge_keywords: CONVERGE_KEYWORDS.map(String::from).into(),
            debounce_ms: 300,
            devices: Devices { url: None, port: 7433 },
            editor: None,
            interview_timeout: Some(600),
            key_preset: PRESETS[0],
            keys: Keymap::default(),
            mouse: true,
            options_shown: None,
            pi_tools: vec![tool::NAME],
            schema: Schema::Small,
            snapshots: Snapshots::default(),
            tmux_pane: true,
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
            notify_code: NotifyCode::Auto,
            speak: false,
            speech_command: None,
            command: None,
            heartbeat: false,
            heartbeat_minutes: 4.5,
            open_browser: false,
            open_browser_from: 2,
            herdr: true,
            ntfy: None,
            ntfy_delay: 60,
        }
    }
}

impl Alerts {
    /// Whether the form should open beside the panel for this many questions.
    pub fn opens_browser_for(&self, questions: usize) -> bool {
        self.open_browser && questions >= self.open_browser_from as usize
    }
}

/// The escape code that has the terminal show a notification.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotifyCode {
    /// The one that suits the terminal, where there is no desktop.
    Auto,
    Off,
    Osc9,
    Osc99,
    Osc777,
}

/// Where the person wants to be asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ui {
    Terminal,
    Browser,
    Plain,
    Inbox,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Web {
    pub beside_panel: bool,
    pub copy_link: bool,
    /// The application that opens the form.
    pub browser: Option<String>,
    /// Set only if the person fixed it.
    pub port: Option<u16>,
    pub idle: u32,
    pub theme: Theme,
    pub mode: ColourMode,
    pub toggle_key: String,
    pub light_css: Option<PathBuf>,
    pub dark_css: Option<PathBuf>,
}

impl Default for Web {
    fn default() -> Self {
        Self {
            beside_panel: true,
            copy_link: true,
            browser: None,
            port: None,
            idle: 300,
            theme: Theme::Default,
            mode: ColourMode::Auto,
            toggle_key: "mod+shift+l".into(),
            light_css: None,
            dark_css: None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Theme {
    #[default]
    Default,
    Tufte,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ColourMode {
    #[default]
    Auto,
    Dark,
    Light,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Assist {
    pub base_url: Option<String>,
    pub model: Option<String>,
    /// The name of the environment variable that holds the key.
    pub api_key_env: Option<String>,
    /// As `provider/model`, for interviews asked from pi.
    pub pi_model: Option<String>,
    pub time_limit: Duration,
}

impl Default for Assist {
    fn default() -> Self {
        let time_limit = Duration::from_secs(120);
        Self { base_url: None, model: None, api_key_env: None, pi_model: None, time_limit }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Snapshots {
    pub folder: PathBuf,
    pub recovery_folder: PathBuf,
    pub on_submit: OnSubmit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnSubmit {
    /// Interviews that were submitted in the browser, or asked as the `interview` tool asks.
    Form,
    Always,
    Never,
}

impl Default for Snapshots {
    /// pi-interview's folders for somebody who has pi, and otherwise folders beside the store.
    fn default() -> Self {
        let pi = paths::expand("~/.pi".as_ref());
        let (folder, recovery_folder) = match folders::data() {
            Ok(own) if !pi.is_dir() => (own.join("snapshots"), own.join("recovery")),
            _ => (pi.join("interview-snapshots"), pi.join("interview-recovery")),
        };
        Self { folder, recovery_folder, on_submit: OnSubmit::Form }
    }
}
