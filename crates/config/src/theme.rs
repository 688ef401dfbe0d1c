//! The theme that a call of the `interview` tool can set for its own form.

use std::collections::BTreeMap;
use std::path::Path;

use querent_core::text;
use serde_json::Value;

use crate::error::SettingError;
use crate::settings::Settings;
use crate::{files, table};

/// The settings that an `interview` call's `theme` stands for. What is wrong goes to `repairs`.
pub fn overrides(
    theme: &Value,
    folder: &Path,
    repairs: &mut Vec<String>,
) -> BTreeMap<String, String> {
    if !theme.is_null() && !theme.is_object() {
        repairs.push("theme: ignored; expected an object".into());
    }
    let given = theme.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let mut overrides = BTreeMap::new();
    for (field, value) in given {
        match read_field(field, value, folder) {
            Ok((name, Value::String(value))) => {
                overrides.insert(name.to_owned(), value);
            }
            Ok(_) => {}
            Err(why) => {
                let field = text::one_line(&text::clean(field));
                repairs.push(format!("theme.{field}: ignored; {why}"));
            }
        }
    }
    overrides
}

/// The name of the setting that a field stands for, and its value as understood.
fn read_field(
    field: &str,
    value: &Value,
    folder: &Path,
) -> Result<(&'static str, Value), SettingError> {
    let name = files::theme_setting(field).ok_or(SettingError::NoSuchThemeField)?;
    let is_css = value.as_str().is_some_and(|path| path.ends_with(".css"));
    if name.ends_with("_css") && !is_css {
        return Err(SettingError::NotAStyleSheet);
    }
    Ok((name, table::set(&mut Settings::default(), name, value, folder)?))
}

/// Lays what [`overrides`] gave over the settings.
pub fn apply(overrides: &BTreeMap<String, String>, settings: &mut Settings) {
    for (name, value) in overrides {
        // Each was checked when the call was read. One that only a newer Querent knows is left out.
        let _ = table::set(settings, name, &value.as_str().into(), Path::new(""));
    }
}
