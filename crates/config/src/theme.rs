//! The theme that a call of the `interview` tool can set for its own form.

use std::collections::BTreeMap;
use std::path::Path;

use querent_core::text;
use serde_json::Value;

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

/// Lays what [`overrides`] gave over the settings.
pub fn apply(overrides: &BTreeMap<String, String>, settings: &mut Settings) {
    for (name, value) in overrides {
        // Each was checked when the call was read. One that only a newer Querent knows is left out.
        let _ = table::set(settings, name, &value.as_str().into(), Path::new(""));
    }
}
