//! The settings, in layers: defaults, the person's `config.toml`, the project's `.querent.toml`.
//! Flags go on top of what [`load`] returns.

mod table;
pub mod trust;
mod web;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use querent_core::Policy;
use querent_core::tool::Schema;
use querent_tui::Keymap;
use toml::{Table, Value};

pub use self::web::{Web, appearance};
use crate::cli::Ui;
use crate::folders;
use crate::snapshots::Snapshots;

const PROJECT_FILE: &str = ".querent.toml";
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub policy: Policy,
    pub debounce_ms: u32,
    pub editor: Option<String>,
    pub keys: Keymap,
    pub mouse: bool,
    pub schema: Schema,
    pub snapshots: Snapshots,
    pub ui: Option<Ui>,
    pub web: Web,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            policy: Policy::default(),
            debounce_ms: 300,
            editor: None,
            keys: Keymap::default(),
            mouse: true,
            schema: Schema::Small,
            snapshots: Snapshots::default(),
            ui: None,
            web: Web::default(),
        }
    }
}

/// The settings that hold in `folder`, and a line for each thing that could not be used.
pub fn load(folder: Option<&Path>) -> (Settings, Vec<String>) {
    let (mut settings, mut problems) = (Settings::default(), Vec::new());
    let own = folders::config().ok().map(|config| (config.join("config.toml"), true));
    for (path, is_own) in
        own.into_iter().chain(folder.and_then(project_file).map(|path| (path, false)))
    {
        let found = match read(&path) {
            Ok(text) => settings.apply(&text, &path, is_own || trust::is_trusted(&path, &text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(error) => vec![format!("not read: {error}")],
        };
        problems.extend(found.into_iter().map(|problem| format!("{}: {problem}", path.display())));
    }
    (settings, problems)
}

/// The nearest project file, looking no further up than the repository's root.
pub fn project_file(folder: &Path) -> Option<PathBuf> {
    let holds = |folder: &Path, name| folder.join(name).exists();
    let nearest = folder.ancestors().find(|it| holds(it, PROJECT_FILE) || holds(it, ".git"))?;
    Some(nearest.join(PROJECT_FILE)).filter(|path| path.is_file())
}

pub fn read(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    std::fs::File::open(path)?.take(LARGEST_FILE).read_to_string(&mut text)?;
    Ok(text)
}

impl Settings {
    fn apply(&mut self, text: &str, file: &Path, trusted: bool) -> Vec<String> {
        let values = match named_values(text) {
            Ok(values) => values,
            Err(problem) => return vec![problem],
        };
        let set = |(name, value): (String, Value)| {
            let outcome = if trusted || !table::is_guarded(&name, &value) {
                table::set(self, &name, &value, file)
            } else {
                Err("a project may set this only after you run `querent trust`".into())
            };
            outcome.err().map(|why| format!("{name} is ignored: {why}"))
        };
        values.into_iter().filter_map(set).collect()
    }
}

/// Every value in a file under its dotted name.
fn named_values(text: &str) -> Result<Vec<(String, Value)>, String> {
    fn walk(prefix: &str, table: Table, into: &mut Vec<(String, Value)>) {
        for (key, value) in table {
            match value {
                Value::Table(inner) => walk(&format!("{prefix}{key}."), inner, into),
                value => into.push((format!("{prefix}{key}"), value)),
            }
        }
    }
    let table = text.parse().map_err(|error: toml::de::Error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = before.filter(|byte| *byte == b'\n').count() + 1;
        format!("not read, because of line {line}: {}", error.message())
    })?;
    let mut values = Vec::new();
    walk("", table, &mut values);
    Ok(values)
}
