//! The kinds of setting. A slot is one field of the settings, with what it takes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use querent_system::paths;
use serde_json::{Value, json};

use crate::error::SettingError;
use crate::keys::{Action, Keymap, PRESETS};

pub enum Slot<'a> {
    Flag(&'a mut bool),
    /// With its minimum and maximum.
    Whole(&'a mut u32, u32, u32),
    Fraction(&'a mut f64, f64, f64),
    /// Seconds, where 0 is no limit.
    Limit(&'a mut Option<u32>),
    Seconds(&'a mut Duration),
    /// Up to this many, where 0 is no limit.
    Count(&'a mut Option<usize>, u32),
    Port(&'a mut Option<u16>),
    /// One that something else points at, and so cannot be 0.
    FixedPort(&'a mut u16),
    Text(&'a mut Option<String>),
    /// With the function that checks it and gives its one spelling.
    Address(&'a mut Option<String>, fn(&str) -> Result<String, SettingError>),
    Hotkey(&'a mut String),
    File(&'a mut Option<PathBuf>),
    Folder(&'a mut PathBuf),
    Words(&'a mut Vec<String>),
    OneOf(&'a mut dyn AnyNamed),
    SomeOf(&'a mut Vec<&'static str>, Vec<&'static str>),
    Preset(&'a mut &'static str, &'a mut Keymap),
    HideKey(&'a mut Keymap),
}

/// A type whose values have names in the settings.
pub trait Named: Copy + PartialEq + 'static {
    const NAMES: &[(&str, Self)];
}

/// [`Named`] as a trait object.
pub trait AnyNamed {
    fn names(&self) -> Vec<&'static str>;
    fn name(&self) -> Option<&'static str>;
    fn choose(&mut self, position: usize);
}

impl<T: Named> AnyNamed for T {
    fn names(&self) -> Vec<&'static str> {
        T::NAMES.iter().map(|(name, _)| *name).collect()
    }

    fn name(&self) -> Option<&'static str> {
        T::NAMES.iter().find(|(_, value)| value == self).map(|(name, _)| *name)
    }

    fn choose(&mut self, position: usize) {
        *self = T::NAMES[position].1;
    }
}

impl Slot<'_> {
    /// Accepts "true" or "5" as text too, since a command line gives only text. A relative path
    /// starts at `base`.
    pub fn fill(&mut self, value: &Value, base: &Path) -> Result<(), SettingError> {
        let path = |written: &str| base.join(paths::expand(written.as_ref()));
        match self {
            Self::Flag(flag) => **flag = as_flag(value).ok_or(SettingError::NotAFlag)?,
            Self::Whole(number, least, most) => **number = whole(value, *least, *most)?,
            Self::Fraction(number, least, most) => {
                let given = as_number(value).filter(|it| (*least..=*most).contains(it));
                **number = given.ok_or(SettingError::NotANumber { least: *least, most: *most })?;
            }
            Self::Limit(limit) => **limit = Some(whole(value, 0, u32::MAX)?).filter(|it| *it > 0),
            Self::Seconds(span) => **span = Duration::from_secs(whole(value, 1, 3600)?.into()),
            Self::Count(count, most) => {
                **count = Some(whole(value, 0, *most)? as usize).filter(|it| *it > 0)
            }
            Self::Port(port) => **port = whole(value, 0, u16::MAX.into())?.try_into().ok(),
            Self::Text(words) => **words = filled(value)?.map(String::from),
            Self::FixedPort(port) => **port = whole(value, 1, u16::MAX.into())? as u16,
            Self::Address(url, check) => **url = filled(value)?.map(*check).transpose()?,
            Self::Hotkey(key) => **key = text(value)?.to_lowercase(),
            Self::File(file) => **file = filled(value)?.map(path),
            Self::Folder(folder) => {
                **folder = path(filled(value)?.ok_or(SettingError::NotAFolder)?)
            }
            Self::Words(words) => **words = list(value)?.into_iter().map(String::from).collect(),
            Self::OneOf(choice) => choice.choose(position(text(value)?, &choice.names())?),
            Self::SomeOf(chosen, names) => {
                let known = |name| position(name, names).map(|at| names[at]);
                **chosen = list(value)?.into_iter().map(known).collect::<Result<_, _>>()?;
            }
            Self::Preset(name, keys) => {
                **name = PRESETS[position(text(value)?, &PRESETS)?];
                **keys = Keymap::preset(name).unwrap_or_default();
            }
            Self::HideKey(keys) => rebind(keys, "hide", value)?,
        }
        Ok(())
    }

    /// Null if it is not set.
    pub fn value(&self) -> Value {
        match self {
            Self::Flag(flag) => json!(flag),
            Self::Whole(number, ..) => json!(number),
            Self::Fraction(number, ..) => json!(number),
            Self::Limit(limit) => json!(limit.unwrap_or(0)),
            Self::Seconds(span) => json!(span.as_secs()),
            Self::Count(count, _) => json!(count.unwrap_or(0)),
            Self::Port(port) => json!(port),
            Self::FixedPort(port) => json!(port),
            Self::Text(words) | Self::Address(words, _) => json!(words),
            Self::Hotkey(key) => json!(key),
            Self::File(file) => json!(file.as_deref().map(Path::to_string_lossy)),
            Self::Folder(folder) => json!(folder.to_string_lossy()),
            Self::Words(words) => json!(words),
            Self::OneOf(choice) => json!(choice.name()),
            Self::SomeOf(chosen, _) => json!(chosen),
            Self::Preset(name, _) => json!(name),
            Self::HideKey(keys) => keys.chords(Action::Hide).map(|it| it.to_string()).collect(),
        }
    }

    /// What a menu can offer. Empty if the value has to be written.
    pub fn choices(&self) -> Vec<&'static str> {
        match self {
            Self::Flag(_) => vec!["true", "false"],
            Self::OneOf(choice) => choice.names(),
            Self::SomeOf(_, names) => names.clone(),
            Self::Preset(..) => PRESETS.into(),
            _ => Vec::new(),
        }
    }
}

/// Takes pi's names for keys too.
pub fn rebind(keys: &mut Keymap, action: &str, value: &Value) -> Result<(), SettingError> {
    let respell = |key: &str| {
        let (held, last) = key.split_at(key.rfind('+').map_or(0, |at| at + 1));
        match last.to_lowercase().as_str() {
            "escape" => format!("{held}esc"),
            "return" => format!("{held}enter"),
            _ => key.to_owned(),
        }
    };
    let written = match value.as_str() {
        Some(key) if !key.contains(", ") => vec![key],
        _ => list(value)?,
    };
    let chords: Vec<String> = written.into_iter().map(respell).collect();
    Ok(keys.rebind(action, &chords.iter().map(String::as_str).collect::<Vec<_>>())?)
}

pub fn as_flag(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_lowercase().parse().ok())
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn whole(value: &Value, least: u32, most: u32) -> Result<u32, SettingError> {
    let fits = |it: &f64| it.fract() == 0.0 && (least.into()..=most.into()).contains(it);
    let number = as_number(value).filter(fits).map(|number| number as u32);
    number.ok_or(SettingError::NotAWholeNumber { least, most })
}

fn text(value: &Value) -> Result<&str, SettingError> {
    value.as_str().ok_or(SettingError::NotText)
}

fn filled(value: &Value) -> Result<Option<&str>, SettingError> {
    Ok(Some(text(value)?).filter(|text| !text.trim().is_empty()))
}

fn list(value: &Value) -> Result<Vec<&str>, SettingError> {
    let items: Option<Vec<&str>> = match value {
        Value::Array(items) => items.iter().map(Value::as_str).collect(),
        other => other.as_str().map(|text| text.split(',').collect()),
    };
    let items = items.ok_or(SettingError::NotAList)?;
    Ok(items.into_iter().map(str::trim).filter(|item| !item.is_empty()).collect())
}

fn position(given: &str, names: &[&'static str]) -> Result<usize, SettingError> {
    let given = querent_core::text::as_read(given);
    names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(given.trim_end_matches('.')))
        .ok_or_else(|| SettingError::NotOneOf(names.to_vec()))
}
