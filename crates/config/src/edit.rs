//! Changing one setting in one of Querent's own files, and leaving the rest as the person wrote it.

use std::fs;
use std::io::ErrorKind;

use anyhow::{Context, Result};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::error::{FileError, SettingError};
use crate::files::{self, SettingsFile};
use crate::folders;
use crate::settings::Settings;
use crate::{table, trust};
use querent_system::BadInput;

/// `written` is as on a command line: bare text, or a list in brackets.
pub fn set(file: &SettingsFile, name: &str, written: &str) -> Result<()> {
    let list = serde_json::from_str(written).ok().filter(Value::is_array);
    let given = list.unwrap_or_else(|| written.into());
    let value = match file.is_projects && table::is_personal(name) {
        true => Err(SettingError::NotForProjects),
        false => table::set(&mut Settings::default(), name, &given, &folders::current()?),
    };
    let value = value
        .map_err(|why| anyhow::Error::from(BadInput(format!("{name} was not changed: {why}"))))?;
    rewrite(file, |document| {
        let (section, key) = section_of(document, name)?;
        let mut value = to_toml(&value);
        match section.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => {
                section.insert(key, value.into());
            }
        }
        Ok(())
    })
}

pub fn unset(file: &SettingsFile, name: &str) -> Result<()> {
    rewrite(file, |document| {
        let (section, key) = section_of(document, name)?;
        match section.remove(key) {
            None if table::find(name).is_none() => Err(anyhow::Error::from(BadInput(format!(
                "{name} was not changed: {}",
                table::no_such_setting(name)
            )))),
            _ => Ok(()),
        }
    })
}

fn rewrite(file: &SettingsFile, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<()> {
    // Rewriting it would copy whatever it links to into the project.
    if file.is_projects && file.path.is_symlink() {
        return Err(file.bad_input(FileError::Link));
    }
    let old = match files::read(&file.path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| file.bad_input(FileError::Io(error)))?,
    };
    let entries = file.entries(&old).map_err(|error| file.bad_input(error))?;
    let mut document: DocumentMut = files::with_plain_spaces(&old).parse()?;
    change(&mut document)?;
    let mut new = document.to_string();
    if old.contains("\r\n") {
        new = new.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if new == old {
        return Ok(());
    }
    // Editing keeps a file trusted, but must not grant trust to guarded settings already in it.
    let stays_trusted =
        trust::is_trusted(&file.path, &old) || !entries.iter().any(|entry| entry.is_guarded());
    write(file, &new).with_context(|| format!("cannot write {}", file.path.display()))?;
    if file.is_projects && stays_trusted {
        trust::save_digest(&file.path, &new)?;
    }
    Ok(())
}

fn write(file: &SettingsFile, text: &str) -> Result<()> {
    // The person's file may be a link into their dotfiles. A new file has neither a target nor
    // permissions to keep, and the write reports any other failure.
    let linked = file.path.canonicalize().ok();
    let path = linked.as_ref().unwrap_or(&file.path);
    let permissions = path.metadata().ok().map(|it| it.permissions());
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(querent_system::files::write_atomically(path, text, permissions)?)
}

/// The table that holds a dotted name, however it is spelled in the file, and the key within it.
fn section_of<'a>(
    document: &'a mut DocumentMut,
    name: &'a str,
) -> Result<(&'a mut dyn TableLike, &'a str)> {
    let Some((section, key)) = name.split_once('.') else {
        return Ok((document.as_table_mut(), name));
    };
    let mut fresh = Table::new();
    fresh.set_implicit(true);
    let table = document.entry(section).or_insert(fresh.into()).as_table_like_mut();
    Ok((
        table.ok_or_else(|| {
            anyhow::Error::from(BadInput(format!("{section} is not a table in the file")))
        })?,
        key,
    ))
}

fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.into(),
            None => number.as_f64().unwrap_or_default().into(),
        },
        Value::Array(items) => items.iter().map(to_toml).collect(),
        text => text.as_str().unwrap_or_default().into(),
    }
}
