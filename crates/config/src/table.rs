//! Every setting: its name, whether a stranger's file may set it, what it takes and what it means.
//! The defaults are those of [`Settings`].

use std::path::Path;

use querent_compat::ResultFormat;
use querent_core::text::{closest, did_you_mean};
use querent_core::tool::Schema;
use serde_json::Value;

use self::Guard::{Guarded, Open, Personal, WhenOff};
use crate::addresses::{device_origin, ntfy_topic};
use crate::error::SettingError;
use crate::settings::{ColourMode, NotifyCode, OnSubmit, Settings, Theme, Ui};
use crate::slot::Slot::{self, *};
use crate::slot::{self, Named};

pub struct Setting {
    pub name: &'static str,
    pub guard: Guard,
    pub slot: fn(&mut Settings) -> Slot<'_>,
    pub meaning: &'static str,
}

/// Whether a project's file needs trust to set it.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    Open,
    /// It names a command, a path, an address or a key.
    Guarded,
    WhenOff,
    /// No project can set it, trusted or not.
    Personal,
}

#[rustfmt::skip]
pub const TABLE: &[Setting] = &[
    row("ui", Open, |s| OneOf(&mut s.ui),
        "Where to ask; unset, the terminal, and the browser for the interview tool"),
    row("timeout", Open, |s| Limit(&mut s.policy.timeout),
        "Seconds without activity that end an interview; 0 waits without limit"),
    row("allow_call_timeout", Open, |s| Flag(&mut s.policy.allow_call_timeout),
        "Whether a call's own timeout holds"),
    row("danger_check", WhenOff, |s| Flag(&mut s.policy.danger_check),
        "Whether dangerous questions need a typed confirmation"),
    row("debounce_ms", Open, |s| Whole(&mut s.debounce_ms, 0, 10_000),
        "A draft is saved within this time"),
    row("editor", Guarded, |s| Text(&mut s.editor),
        "The command for Ctrl+G; unset, $VISUAL or $EDITOR"),
    row("mouse", Open, |s| Flag(&mut s.mouse),
        "Whether the panel takes the mouse in a terminal of its own"),
    row("options_shown", Open, |s| Count(&mut s.options_shown, 100),
        "How many options show before the list scrolls; 0 is as many as fit"),
    row("schema", Open, |s| OneOf(&mut s.schema),
        "Whether ask_human advertises the common fields or all of them"),
    row("pi.tools", Open, |s| SomeOf(&mut s.pi_tools, ResultFormat::tool_names()),
        "The tools that the model gets inside pi"),
    row("interview.timeout", Open, |s| Limit(&mut s.interview_timeout),
        "Seconds without activity that end a call of the interview tool"),
    row("grill.converge_keywords", Open, |s| Words(&mut s.converge_keywords),
        "Answers that end a /grill interview"),
    row("keys.preset", Open, |s| Preset(&mut s.key_preset, &mut s.keys),
        "Whose keys the panel has"),
    row("keys.hide", Guarded, |s| HideKey(&mut s.keys),
        "Hides and shows the panel inside pi"),
    row("alerts.bell", Open, |s| Flag(&mut s.alerts.bell),
        "Ring the terminal's bell when a question comes"),
    row("alerts.title", Open, |s| Flag(&mut s.alerts.title),
        "Put a bell in the terminal's title while a question waits"),
    row("alerts.notify", Open, |s| Flag(&mut s.alerts.notify),
        "Show a desktop notification if a question is still waiting"),
    row("alerts.notify_delay", Open, |s| Whole(&mut s.alerts.notify_delay, 0, 300),
        "Seconds before that notification"),
    row("alerts.notify_code", Open, |s| OneOf(&mut s.alerts.notify_code),
        "The escape code that has the terminal show it, as over SSH"),
    row("alerts.speak", Open, |s| Flag(&mut s.alerts.speak),
        "Say the question's header aloud"),
    row("alerts.speech_command", Guarded, |s| Text(&mut s.alerts.speech_command),
        "The program that speaks; unset, attn, say, spd-say or espeak"),
    row("alerts.command", Guarded, |s| Text(&mut s.alerts.command),
        "A shell command to run when a question comes"),
    row("alerts.heartbeat", Open, |s| Flag(&mut s.alerts.heartbeat),
        "Send pi a heartbeat message while a question waits"),
    row("alerts.heartbeat_minutes", Open, |s| Fraction(&mut s.alerts.heartbeat_minutes, 0.5, 60.0),
        "Minutes between heartbeats"),
    row("alerts.open_browser", Open, |s| Flag(&mut s.alerts.open_browser),
        "Open the form too when a call has enough questions"),
    row("alerts.open_browser_from", Open, |s| Whole(&mut s.alerts.open_browser_from, 1, 200),
        "How many questions are enough"),
    row("alerts.copy_link", Open, |s| Flag(&mut s.web.copy_link),
        "Copy the form's link when it opens beside the panel"),
    row("alerts.herdr", Open, |s| Flag(&mut s.alerts.herdr),
        "Mark the herdr pane as blocked while a question waits"),
    row("alerts.ntfy", Personal, |s| Address(&mut s.alerts.ntfy, ntfy_topic),
        "The URL of an ntfy topic that rings your phone"),
    row("alerts.ntfy_delay", Personal, |s| Whole(&mut s.alerts.ntfy_delay, 0, 86_400),
        "Seconds that a question goes unanswered before it rings"),
    row("devices.url", Personal, |s| Address(&mut s.devices.url, device_origin),
        "The address at which your tunnel lets a paired phone reach Querent"),
    row("devices.port", Personal, |s| FixedPort(&mut s.devices.port),
        "The loopback port that the tunnel points at"),
    row("tmux.pane", Open, |s| Flag(&mut s.tmux_pane),
        "In tmux, show an MCP host's question in a pane beside it"),
    row("web.beside_panel", Open, |s| Flag(&mut s.web.beside_panel),
        "Whether the form may open beside the panel"),
    row("web.browser", Guarded, |s| Text(&mut s.web.browser),
        "The application that opens the form; unset, your default browser"),
    row("web.port", Guarded, |s| Port(&mut s.web.port),
        "The form's port; unset, 7413 or the next free one; 0 takes any"),
    row("web.idle", Open, |s| Whole(&mut s.web.idle, 1, u32::MAX),
        "Seconds after which an unused server stops"),
    row("web.theme", Open, |s| OneOf(&mut s.web.theme),
        "The form's theme"),
    row("web.mode", Open, |s| OneOf(&mut s.web.mode),
        "Whether the form is light or dark"),
    row("web.light_css", Guarded, |s| File(&mut s.web.light_css),
        "Your style sheet for the light form"),
    row("web.dark_css", Guarded, |s| File(&mut s.web.dark_css),
        "Your style sheet for the dark form"),
    row("web.toggle_key", Guarded, |s| Hotkey(&mut s.web.toggle_key),
        "Switches the form between light and dark"),
    row("snapshots.on_submit", Open, |s| OneOf(&mut s.snapshots.on_submit),
        "Which submitted interviews are saved as snapshots"),
    row("snapshots.folder", Guarded, |s| Folder(&mut s.snapshots.folder),
        "Where snapshots go"),
    row("snapshots.recovery_folder", Guarded, |s| Folder(&mut s.snapshots.recovery_folder),
        "Where recovery files go"),
    row("assist.base_url", Guarded, |s| Text(&mut s.assist.base_url),
        "An OpenAI-compatible address for model help"),
    row("assist.model", Guarded, |s| Text(&mut s.assist.model),
        "The model at that address"),
    row("assist.api_key_env", Guarded, |s| Text(&mut s.assist.api_key_env),
        "The environment variable that holds its key"),
    row("assist.pi_model", Guarded, |s| Text(&mut s.assist.pi_model),
        "The model for help inside pi, as provider/id; unset, the current one"),
    row("assist.time_limit", Open, |s| Seconds(&mut s.assist.time_limit),
        "Seconds that a model gets to reply"),
];

const fn row(
    name: &'static str,
    guard: Guard,
    slot: fn(&mut Settings) -> Slot<'_>,
    meaning: &'static str,
) -> Setting {
    Setting { name, guard, slot, meaning }
}

pub fn find(name: &str) -> Option<&'static Setting> {
    TABLE.iter().find(|setting| setting.name == name)
}

/// Sets one setting, and returns its value as understood. Besides the table's names there is
/// `keys.ACTION` for each of the panel's actions.
pub fn set(
    settings: &mut Settings,
    name: &str,
    value: &Value,
    base: &Path,
) -> Result<Value, SettingError> {
    if let Some(setting) = find(name) {
        let mut slot = (setting.slot)(settings);
        return slot.fill(value, base).map(|()| slot.value());
    }
    let action = name.strip_prefix("keys.").ok_or_else(|| no_such_setting(name))?;
    slot::rebind(&mut settings.keys, action, value).map(|()| value.clone())
}

pub fn no_such_setting(name: &str) -> SettingError {
    SettingError::NoSuchSetting { suggestion: suggest_setting(name) }
}

/// `; did you mean "…"?` if a setting is close to this name, which may lack its section.
pub fn suggest_setting(name: &str) -> String {
    fn key(name: &str) -> &str {
        name.rsplit_once('.').map_or(name, |(_, key)| key)
    }
    let names = || TABLE.iter().map(|setting| setting.name);
    // A long section in common would make any two of its settings seem close.
    let has_close_key = |known: &&str| closest(key(name), [key(known)].into_iter()).is_some();
    let found = closest(name, names().filter(has_close_key))
        .or_else(|| {
            let meant = closest(key(name), names().map(key))?;
            names().find(|known| key(known) == meant)
        })
        .or_else(|| closest(name, names()).filter(|_| !name.contains('.')));
    did_you_mean(found)
}

pub fn is_personal(name: &str) -> bool {
    find(name).is_some_and(|setting| setting.guard == Personal)
}

/// Whether it takes trust for a project to set this.
pub fn is_guarded(name: &str, value: &Value) -> bool {
    match find(name).map(|setting| setting.guard) {
        Some(Open | Personal) => false,
        // Other tools write out an empty command for "none".
        Some(Guarded) => value != "",
        Some(WhenOff) => slot::as_flag(value) == Some(false),
        None => name.starts_with("keys."),
    }
}

impl Named for Option<Ui> {
    const NAMES: &[(&str, Self)] = &[
        ("auto", None),
        ("terminal", Some(Ui::Terminal)),
        ("browser", Some(Ui::Browser)),
        ("plain", Some(Ui::Plain)),
        ("inbox", Some(Ui::Inbox)),
    ];
}

impl Named for NotifyCode {
    const NAMES: &[(&str, Self)] = &[
        ("auto", Self::Auto),
        ("off", Self::Off),
        ("osc9", Self::Osc9),
        ("osc99", Self::Osc99),
        ("osc777", Self::Osc777),
    ];
}

impl Named for Schema {
    const NAMES: &[(&str, Self)] = &[("small", Self::Small), ("full", Self::Full)];
}

impl Named for Theme {
    const NAMES: &[(&str, Self)] = &[("default", Self::Default), ("tufte", Self::Tufte)];
}

impl Named for ColourMode {
    const NAMES: &[(&str, Self)] =
        &[("auto", Self::Auto), ("dark", Self::Dark), ("light", Self::Light)];
}

impl Named for OnSubmit {
    const NAMES: &[(&str, Self)] =
        &[("form", Self::Form), ("always", Self::Always), ("never", Self::Never)];
}
