//! Every setting: its name, what it takes, and whether a stranger's file may set it.

use std::path::{Path, PathBuf};

use querent_core::tool::Schema;
use querent_store::paths;
use querent_web::{Mode, Theme};
use toml::Value;

use super::Settings;
use crate::cli::Ui;
use crate::snapshots::OnSubmit;

pub fn set(settings: &mut Settings, name: &str, value: &Value, file: &Path) -> Result<(), String> {
    let web = &mut settings.web;
    match name {
        "allow_call_timeout" => settings.policy.allow_call_timeout = flag(value)?,
        "danger_check" => settings.policy.danger_check = flag(value)?,
        "debounce_ms" => settings.debounce_ms = whole(value, 10_000)?,
        "editor" => settings.editor = Some(text(value)?.to_owned()),
        "mouse" => settings.mouse = flag(value)?,
        "schema" => {
            settings.schema = one_of(value, &[("small", Schema::Small), ("full", Schema::Full)])?
        }
        "snapshots.folder" => settings.snapshots.folder = path(value, file)?,
        "snapshots.recovery_folder" => settings.snapshots.recovery_folder = path(value, file)?,
        "snapshots.on_submit" => {
            let names = [
                ("form", OnSubmit::Form),
                ("always", OnSubmit::Always),
                ("never", OnSubmit::Never),
            ];
            settings.snapshots.on_submit = one_of(value, &names)?;
        }
        "timeout" => settings.policy.timeout = Some(whole(value, u32::MAX)?).filter(|it| *it > 0),
        "ui" => {
            let names = [
                ("terminal", Ui::Terminal),
                ("browser", Ui::Browser),
                ("plain", Ui::Plain),
                ("inbox", Ui::Inbox),
            ];
            settings.ui = Some(one_of(value, &names)?);
        }
        "web.dark_css" => web.dark_css = Some(path(value, file)?),
        "web.idle" => web.idle = whole(value, u32::MAX)?.max(1),
        "web.light_css" => web.light_css = Some(path(value, file)?),
        "web.mode" => {
            web.mode = one_of(
                value,
                &[("auto", Mode::Auto), ("dark", Mode::Dark), ("light", Mode::Light)],
            )?
        }
        "web.port" => web.port = whole(value, u16::MAX.into())?.try_into().ok(),
        "web.theme" => {
            web.theme = one_of(value, &[("default", Theme::Default), ("tufte", Theme::Tufte)])?
        }
        "web.toggle_key" => web.toggle_key = text(value)?.to_lowercase(),
        _ => {
            let action = name.strip_prefix("keys.").ok_or("there is no such setting")?;
            let keys = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            settings.keys.rebind(action, &keys.iter().map(text).collect::<Result<Vec<_>, _>>()?)?;
        }
    }
    Ok(())
}

/// Whether this needs trust: it names a command, path or port, lowers a guard, or moves a key.
pub fn is_guarded(name: &str, value: &Value) -> bool {
    match name {
        "editor" | "web.port" | "web.light_css" | "web.dark_css" | "web.toggle_key" => true,
        "danger_check" => value.as_bool() == Some(false),
        _ => name.starts_with("keys.") || name.ends_with("folder"),
    }
}

fn flag(value: &Value) -> Result<bool, String> {
    value.as_bool().ok_or_else(|| "expected true or false".into())
}

fn text(value: &Value) -> Result<&str, String> {
    value.as_str().ok_or_else(|| "expected text in quotes".into())
}

/// A relative path starts at the file that names it.
fn path(value: &Value, file: &Path) -> Result<PathBuf, String> {
    Ok(file.with_file_name("").join(paths::expand(text(value)?.as_ref())))
}

fn one_of<T: Copy>(value: &Value, names: &[(&str, T)]) -> Result<T, String> {
    let found = names.iter().find(|(name, _)| Some(*name) == value.as_str());
    found.map(|(_, meaning)| *meaning).ok_or_else(|| {
        let quoted: Vec<String> = names.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        format!("expected one of {}", quoted.join(", "))
    })
}

fn whole(value: &Value, most: u32) -> Result<u32, String> {
    let number = value.as_integer().and_then(|number| u32::try_from(number).ok());
    number
        .filter(|it| *it <= most)
        .ok_or_else(|| format!("expected a whole number from 0 to {most}"))
}
