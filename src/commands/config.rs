//! `querent config` and `querent trust`

use std::path::PathBuf;

use anyhow::Result;
use querent_config::{
    ResolvedSettings, SettingRow, SettingsFile, edit, folders, suggest_setting, trust,
};
use querent_core::text;
use querent_system::console;
use serde_json::Value;

use crate::exit::bad_input;
use crate::output;

const USAGE: &str = "querent config [get] [NAME]
       querent config [set] NAME VALUE [--project]
       querent config unset NAME [--project]";

#[derive(clap::Args)]
#[command(override_usage = USAGE)]
pub struct Options {
    /// A setting's name, and a value to give it; a list is written with commas
    #[arg(value_name = "NAME [VALUE]", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Change the project's .querent.toml, not your config.toml
    #[arg(long)]
    project: bool,
    /// Print JSON, with each setting's default, choices and meaning
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let here = folders::current()?;
    let file =
        if options.project { SettingsFile::projects(&here) } else { SettingsFile::persons()? };
    let words: Vec<&str> = options.words.iter().map(String::as_str).collect();
    let (name, was_set) = match words[..] {
        [] | ["get" | "list" | "show"] => (None, false),
        ["get", name] | [name] => (Some(name), false),
        ["unset", name] => (Some(name), edit::unset(&file, name).map(|()| false)?),
        ["set", name] => return Err(bad_input(format!("give a value for {name}"))),
        ["set", name, value] | [name, value] => {
            (Some(name), edit::set(&file, name, value).map(|()| true)?)
        }
        _ => return Err(bad_input(format!("put a value with spaces in quotes\nUsage: {USAGE}"))),
    };
    let resolved = ResolvedSettings::of(Some(&here));
    resolved.problems.iter().for_each(|problem| console::warn(problem));
    let mut rows = resolved.rows();
    rows.retain(|row| name.is_none_or(|name| row.name == name));
    match (name, rows.first()) {
        (None, _) if options.json => output::print_json(&rows),
        (None, _) => output::print(&Vec::from_iter(rows.iter().map(describe)).join("\n")),
        (Some(_), None) if was_set || words[0] == "unset" => Ok(()),
        (Some(name), None) => Err(bad_input(format!(
            "there is no setting {}{}\n`querent config` lists them all.",
            text::excerpt(name),
            suggest_setting(name)
        ))),
        (Some(_), Some(row)) => {
            if was_set && row.source != file.path.display().to_string() {
                console::warn(&format!("saved, but here {} comes from {}", row.name, row.source));
            }
            if options.json { output::print_json(row) } else { output::print(&describe(row)) }
        }
    }
}

/// The value and where it comes from, and under that what the setting means.
fn describe(SettingRow { name, value, source, meaning, choices, .. }: &SettingRow) -> String {
    let assignment = match value {
        Value::Null => format!("{name} is not set"),
        value => format!("{name} = {value}"),
    };
    let choices =
        if choices.is_empty() { String::new() } else { format!(" ({})", choices.join(", ")) };
    format!(
        "{}
    {meaning}{choices}",
        text::clean(&format!("{assignment}  # {source}"))
    )
}

pub fn trust(named: Option<PathBuf>) -> Result<()> {
    let files = match named {
        Some(path) => vec![SettingsFile::at(path)],
        None => trust::candidates(&folders::current()?),
    };
    if files.is_empty() {
        return Err(bad_input("there is no .querent.toml or .pi settings file here to trust"));
    }
    for file in files {
        let guarded = trust::trust(&file)?;
        console::tell(&format!("Trusted {} until it changes.", file.path.display()));
        guarded.iter().for_each(|setting| console::tell(&format!("  It sets {setting}")));
    }
    Ok(())
}
