//! Every setting: its name, what it takes, and whether a stranger's file may set it.

use clap::ValueEnum;
use querent_core::tool::Schema;
use toml::Value;

use super::Settings;
use crate::cli::Ui;

pub fn set(settings: &mut Settings, name: &str, value: &Value) -> Result<(), String> {
    match name {
        "allow_call_timeout" => settings.policy.allow_call_timeout = flag(value)?,
        "danger_check" => settings.policy.danger_check = flag(value)?,
        "debounce_ms" => settings.debounce_ms = whole(value, 10_000)?,
        "editor" => settings.editor = Some(text(value)?.to_owned()),
        "mouse" => settings.mouse = flag(value)?,
        "schema" => {
            settings.schema = match value.as_str() {
                Some("small") => Schema::Small,
                Some("full") => Schema::Full,
                _ => return Err(r#"expected "small" or "full""#.into()),
            };
        }
        "timeout" => settings.policy.timeout = Some(whole(value, u32::MAX)?).filter(|it| *it > 0),
        "ui" => {
            let ui = value.as_str().and_then(|name| Ui::from_str(name, false).ok());
            settings.ui = Some(ui.ok_or(r#"expected "terminal", "plain" or "inbox""#)?);
        }
        _ => {
            let action = name.strip_prefix("keys.").ok_or("there is no such setting")?;
            let keys = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            settings.keys.rebind(action, &keys.iter().map(text).collect::<Result<Vec<_>, _>>()?)?;
        }
    }
    Ok(())
}

/// Whether this needs trust: it runs something, lowers a guard, or changes what a key does.
pub fn is_guarded(name: &str, value: &Value) -> bool {
    match name {
        "editor" => true,
        "danger_check" => value.as_bool() == Some(false),
        _ => name.starts_with("keys."),
    }
}

fn flag(value: &Value) -> Result<bool, String> {
    value.as_bool().ok_or_else(|| "expected true or false".into())
}

fn text(value: &Value) -> Result<&str, String> {
    value.as_str().ok_or_else(|| "expected text in quotes".into())
}

fn whole(value: &Value, most: u32) -> Result<u32, String> {
    let number = value.as_integer().and_then(|number| u32::try_from(number).ok());
    number
        .filter(|it| *it <= most)
        .ok_or_else(|| format!("expected a whole number from 0 to {most}"))
}
