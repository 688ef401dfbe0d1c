//! The settings of the server and the form.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use querent_core::text;
use querent_store::Record;
use querent_web::{Appearance, Mode, Theme};
use serde_json::Value;

use super::{Settings, files, table};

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
    pub mode: Mode,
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
            mode: Mode::Auto,
            toggle_key: "mod+shift+l".into(),
            light_css: None,
            dark_css: None,
        }
    }
}

/// The settings that an `interview` call's `theme` stands for. What is wrong goes to `repairs`.
pub fn look(theme: &Value, folder: &Path, repairs: &mut Vec<String>) -> BTreeMap<String, String> {
    if !theme.is_null() && !theme.is_object() {
        repairs.push("theme: ignored; expected an object".into());
    }
    let given = theme.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let read = |(field, value): (&String, &Value)| {
        let name = files::theme_setting(field).ok_or_else(|| "there is no such field".to_owned());
        let is_css = value.as_str().is_some_and(|path| path.ends_with(".css"));
        let name = name.and_then(|name| match name.ends_with("_css") && !is_css {
            true => Err("expected the path of a .css file".to_owned()),
            false => Ok(name),
        });
        let set = |name| Ok((name, table::set(&mut Settings::default(), name, value, folder)?));
        let ignore = |why| {
            repairs.push(format!("theme.{}: ignored; {why}", text::one_line(&text::clean(field))))
        };
        let (name, value) = name.and_then(set).map_err(ignore).ok()?;
        Some((name.to_owned(), value.as_str()?.to_owned()))
    };
    given.filter_map(read).collect()
}

/// The form's look under an interview's project and call, or with none, under the person's settings.
pub fn appearance(record: Option<&Record>) -> Appearance {
    let (mut settings, _) = super::load(record.map(|record| record.asker.folder.as_ref()));
    for (name, value) in record.iter().flat_map(|record| &record.interview.meta.theme_overrides) {
        let _ = table::set(&mut settings, name, &value.as_str().into(), Path::new(""));
    }
    let Web { theme, mode, toggle_key, light_css, dark_css, .. } = settings.web;
    let mut problems = Vec::new();
    let mut read = |path: Option<PathBuf>| {
        let Some(path) = path else { return String::new() };
        let cannot = |error| problems.push(format!("Cannot read {}: {error}", path.display()));
        super::read(&path).map_err(cannot).unwrap_or_default()
    };
    let (light_css, dark_css) = (read(light_css), read(dark_css));
    Appearance { theme, mode, toggle_key, light_css, dark_css, problems }
}
