//! Laying the files over each other, and remembering which one each value came from.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use querent_system::console;
use serde::Serialize;
use serde_json::Value;

use crate::error::SettingError;
use crate::files::{self, FileEntry, SettingsFile};
use crate::settings::Settings;
use crate::table::{self, Guard, TABLE};
use crate::trust;

#[derive(Default)]
pub struct ResolvedSettings {
    pub settings: Settings,
    pub problems: Vec<String>,
    given: BTreeMap<String, (Value, PathBuf)>,
}

/// One setting, as `querent config` shows it.
#[derive(Serialize)]
pub struct SettingRow {
    pub name: String,
    pub value: Value,
    /// The file that set it, or `default`.
    pub source: String,
    pub default: Value,
    pub choices: Vec<&'static str>,
    pub guarded: bool,
    pub meaning: &'static str,
}

impl ResolvedSettings {
    pub fn of(folder: Option<&Path>) -> Self {
        let (mut resolved, layers) = (Self::default(), files::layers(folder));
        let mut entries = Vec::new();
        for file in &layers {
            entries.extend(resolved.allowed_in(file).into_iter().map(|entry| (entry, file)));
        }
        // A preset replaces every key, so single keys go on top of it whichever file has them.
        entries.sort_by_key(|(entry, _)| entry.name != "keys.preset");
        for (FileEntry { name, written, value }, file) in entries {
            match table::set(&mut resolved.settings, &name, &value, &file.base) {
                Ok(value) => {
                    resolved.given.insert(name, (value, file.path.clone()));
                }
                Err(why) => resolved.report(file, &format!("{written} is ignored: {why}")),
            }
        }
        resolved
    }

    /// A row for every setting, and then one for each rebound action.
    pub fn rows(mut self) -> Vec<SettingRow> {
        let mut defaults = Settings::default();
        let mut rows = Vec::new();
        for setting in TABLE {
            let slot = (setting.slot)(&mut self.settings);
            let given = self.given.remove(setting.name);
            rows.push(SettingRow {
                name: setting.name.to_owned(),
                value: slot.value(),
                source: given
                    .map_or(SettingRow::DEFAULT.into(), |(_, file)| file.display().to_string()),
                default: (setting.slot)(&mut defaults).value(),
                choices: slot.choices(),
                guarded: setting.guard != Guard::Open,
                meaning: setting.meaning,
            });
        }
        rows.extend(self.given.into_iter().map(|(name, (value, file))| SettingRow {
            name,
            value,
            source: file.display().to_string(),
            default: Value::Null,
            choices: Vec::new(),
            guarded: true,
            meaning: "The keys of one of the panel's actions",
        }));
        rows
    }

    fn allowed_in(&mut self, file: &SettingsFile) -> Vec<FileEntry> {
        let read = match files::read(&file.path) {
            Ok(text) => file.entries(&text).map(|entries| (entries, text)),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Vec::new();
            }
            Err(error) => Err(error.into()),
        };
        let Ok((mut entries, text)) = read.map_err(|why| self.report(file, &why.to_string()))
        else {
            return Vec::new();
        };
        let is_refused = |it: &mut FileEntry| file.is_projects && table::is_personal(&it.name);
        for FileEntry { written, .. } in entries.extract_if(.., is_refused) {
            self.report(file, &format!("{written} is ignored: {}", SettingError::NotForProjects));
        }
        if file.is_projects && !trust::is_trusted(&file.path, &text) {
            for FileEntry { written, .. } in entries.extract_if(.., |entry| entry.is_guarded()) {
                let why = "a project may set this only after you run `querent trust`";
                self.report(file, &format!("{written} is ignored: {why}"));
            }
        }
        entries
    }

    fn report(&mut self, file: &SettingsFile, problem: &str) {
        self.problems.push(format!("{}: {problem}", file.path.display()));
    }
}

impl SettingRow {
    pub const DEFAULT: &str = "default";
}

impl FileEntry {
    pub fn is_guarded(&self) -> bool {
        table::is_guarded(&self.name, &self.value)
    }
}

/// The settings that hold in `folder`, and a line for each thing that could not be used.
pub fn load(folder: Option<&Path>) -> (Settings, Vec<String>) {
    let ResolvedSettings { settings, problems, .. } = ResolvedSettings::of(folder);
    (settings, problems)
}

/// Like [`load`], with those lines on standard error.
pub fn load_and_warn(folder: Option<&Path>) -> Settings {
    let (settings, problems) = load(folder);
    for problem in &problems {
        console::warn(problem);
    }
    settings
}
