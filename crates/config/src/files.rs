//! The files that settings come from: Querent's own, and those of the tools it stands in for.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use querent_system::BadInput;
use serde_json::Value;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::error::FileError;
use crate::folders;
use crate::slot::as_flag;

const PROJECT_FILE: &str = ".querent.toml";
pub const LARGEST_FILE: usize = 1 << 20;

/// Another tool's name for a setting, and ours.
type ForeignNames = &'static [(&'static str, &'static str)];

const PI_SETTINGS: (&str, ForeignNames) = (
    "settings.json",
    &[
        ("interview.timeout", "interview.timeout"),
        ("interview.port", "web.port"),
        ("interview.browser", "web.browser"),
        ("interview.snapshotDir", "snapshots.folder"),
        ("interview.autoSaveOnSubmit", "snapshots.on_submit"),
        ("interview.generateModel", "assist.pi_model"),
        ("interview.theme.mode", "web.mode"),
        ("interview.theme.name", "web.theme"),
        ("interview.theme.lightPath", "web.light_css"),
        ("interview.theme.darkPath", "web.dark_css"),
        ("interview.theme.toggleHotkey", "web.toggle_key"),
    ],
);

const ASK_USER_QUESTION: (&str, ForeignNames) = (
    "ask-user-question.json",
    &[
        ("browserEnabled", "web.beside_panel"),
        ("browserAutoOpen", "alerts.open_browser"),
        ("browserMinQuestions", "alerts.open_browser_from"),
        ("copyUrlToClipboard", "alerts.copy_link"),
        ("bellOnQuestion", "alerts.bell"),
        ("notificationOnQuestion", "alerts.notify"),
        ("notificationDelaySeconds", "alerts.notify_delay"),
        ("ttsOnQuestion", "alerts.speak"),
        ("onQuestionCommand", "alerts.command"),
        ("heartbeatWhileActive", "alerts.heartbeat"),
        ("heartbeatIntervalMinutes", "alerts.heartbeat_minutes"),
        ("debounceMs", "debounce_ms"),
        ("dangerCheckEnabled", "danger_check"),
        ("herdrReportBlocked", "alerts.herdr"),
    ],
);

const GRILL: (&str, ForeignNames) = (
    "grill.config.json",
    &[
        ("convergeKeywords", "grill.converge_keywords"),
        ("optionScrollThreshold", "options_shown"),
        ("toggleShortcut", "keys.hide"),
    ],
);

#[derive(Clone)]
pub struct SettingsFile {
    pub path: PathBuf,
    /// Whether it belongs to a project, and so may be a stranger's.
    pub is_projects: bool,
    /// Where its relative paths start.
    pub base: PathBuf,
    /// Set if it is another tool's.
    names: Option<ForeignNames>,
}

/// One value in a file.
pub struct FileEntry {
    pub name: String,
    /// What the file calls it.
    pub written: String,
    pub value: Value,
}

/// Every file that may bear on `folder`, whether it exists or not. Later ones win.
pub fn layers(folder: Option<&Path>) -> Vec<SettingsFile> {
    let theirs = |place: PathBuf, (name, names): (&str, ForeignNames), is_projects| SettingsFile {
        path: place.join(name),
        is_projects,
        base: folder.map_or(place, PathBuf::from),
        names: Some(names),
    };
    let mut files = Vec::new();
    if let Ok(agent) = folders::pi_agent() {
        let global = [PI_SETTINGS, ASK_USER_QUESTION, GRILL];
        files.extend(global.map(|tool| theirs(agent.clone(), tool, false)));
    }
    if let Some(folder) = folder {
        let local = [PI_SETTINGS, ASK_USER_QUESTION];
        files.extend(local.map(|tool| theirs(folder.join(".pi"), tool, true)));
    }
    // Without a home folder the person has no file, and the defaults hold.
    files.extend(SettingsFile::persons().ok());
    files.extend(folder.map(SettingsFile::projects));
    files
}

/// Our name for a field of the `interview` tool's theme.
pub fn theme_setting(field: &str) -> Option<&'static str> {
    let is_it = |theirs: &str| theirs.strip_prefix("interview.theme.") == Some(field);
    PI_SETTINGS.1.iter().find(|(theirs, _)| is_it(theirs)).map(|(_, ours)| *ours)
}

pub fn read(path: &Path) -> io::Result<String> {
    querent_system::files::read_text(path, LARGEST_FILE)
}

impl SettingsFile {
    pub fn persons() -> anyhow::Result<Self> {
        let base = folders::config()?;
        Ok(Self { path: base.join("config.toml"), is_projects: false, base, names: None })
    }

    /// The nearest project file up to the repository's root, or where one would go.
    pub fn projects(folder: &Path) -> Self {
        let holds = |folder: &Path, name| folder.join(name).exists();
        let nearest = folder.ancestors().find(|it| holds(it, PROJECT_FILE) || holds(it, ".git"));
        Self::at(nearest.unwrap_or(folder).join(PROJECT_FILE))
    }

    /// A project's file, known by its name.
    pub fn at(path: PathBuf) -> Self {
        let tool = [PI_SETTINGS, ASK_USER_QUESTION].into_iter().find(|it| path.ends_with(it.0));
        let names = tool.map(|(_, names)| names);
        Self { base: path.with_file_name(""), path, is_projects: true, names }
    }

    /// An error for the person, which names this file.
    pub(crate) fn bad_input(&self, why: impl Display) -> anyhow::Error {
        BadInput(format!("{}: {why}", self.path.display())).into()
    }

    /// The values in `text`. In another tool's file, names that Querent does not know are skipped.
    pub fn entries(&self, text: &str) -> Result<Vec<FileEntry>, FileError> {
        let document = if self.names.is_some() { from_json(text) } else { from_toml(text) };
        let mut values = Vec::new();
        flatten(String::new(), document?, &mut values);
        let entry = |(written, value): (String, Value)| {
            let Some(names) = self.names else {
                return Some(FileEntry { name: written.clone(), written, value });
            };
            let (_, name) = names.iter().find(|(theirs, _)| *theirs == written)?;
            let value = match (*name, as_flag(&value)) {
                ("snapshots.on_submit", Some(saves)) => if saves { "form" } else { "never" }.into(),
                _ => value,
            };
            Some(FileEntry { name: (*name).to_owned(), written, value })
        };
        Ok(values.into_iter().filter_map(entry).collect())
    }
}

fn from_toml(text: &str) -> Result<Value, FileError> {
    let text = with_plain_spaces(text);
    toml::from_str(&text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = before.filter(|byte| *byte == b'\n').count() + 1;
        let advice = match text.lines().nth(line - 1).unwrap_or_default() {
            it if it.starts_with("```") => "; remove the code fence around the settings",
            it if it.contains(['“', '”', '‘', '„']) => "; write straight quotation marks",
            _ => "",
        };
        FileError::Toml { line, message: format!("{}{advice}", error.message()) }
    })
}

/// TOML with plain spaces between its words, where a web page or a keyboard put no-break or other
/// unusual ones. Strings and comments stay as they are.
pub(crate) fn with_plain_spaces(mut text: &str) -> String {
    let is_unusual = |c: char| !c.is_ascii() && c.is_whitespace() || "\u{200b}\u{feff}".contains(c);
    let mut plain = String::with_capacity(text.len());
    // The lexer runs on through a quotation mark that follows such a space, so it starts again.
    while let Some(at) = Source::new(text).lex().find_map(|token| {
        let (start, end) = (token.span().start(), token.span().end());
        let word = text.get(start..end).filter(|_| token.kind() == TokenKind::Atom)?;
        Some(start + word.find(is_unusual)?)
    }) {
        plain += &text[..at];
        plain.push(' ');
        text = &text[text.ceil_char_boundary(at + 1)..];
    }
    plain + text
}

fn from_json(text: &str) -> Result<Value, FileError> {
    match jsonc_parser::parse_to_serde_value(text, &ParseOptions::default())? {
        document @ (Value::Object(_) | Value::Null) => Ok(document),
        _ => Err(FileError::NotAnObject),
    }
}

/// Collects every value under its dotted name. A null is no value.
fn flatten(name: String, value: Value, into: &mut Vec<(String, Value)>) {
    match value {
        Value::Object(members) => {
            for (key, inner) in members {
                flatten(if name.is_empty() { key } else { format!("{name}.{key}") }, inner, into);
            }
        }
        Value::Null => {}
        value => into.push((name, value)),
    }
}
