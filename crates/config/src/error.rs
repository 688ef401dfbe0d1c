//! Why a settings file, a value or a key binding cannot be used.

use std::io;

use querent_core::text;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("not read: {0}")]
    Io(#[from] io::Error),
    #[error("not read, because of line {line}: {message}")]
    Toml { line: usize, message: String },
    #[error("not read: {0}")]
    Json(#[from] jsonc_parser::errors::ParseError),
    #[error("not read: expected an object")]
    NotAnObject,
    #[error("not changed, because it is a link")]
    Link,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingError {
    #[error("there is no such setting{suggestion}")]
    NoSuchSetting { suggestion: String },
    #[error("there is no such field")]
    NoSuchThemeField,
    #[error("expected true or false")]
    NotAFlag,
    #[error("expected a number from {least} to {most}")]
    NotANumber { least: f64, most: f64 },
    #[error("expected a whole number from {least} to {most}")]
    NotAWholeNumber { least: u32, most: u32 },
    #[error("expected text in quotes")]
    NotText,
    #[error("expected a list of texts in quotes")]
    NotAList,
    #[error("expected a folder")]
    NotAFolder,
    #[error("expected the path of a .css file")]
    NotAStyleSheet,
    #[error("expected an https address with no path, such as https://laptop.example.net:8443")]
    NotADeviceAddress,
    #[error("expected a topic's whole address, such as https://ntfy.sh/a-long-random-name")]
    NotATopic,
    #[error("only your own config.toml can set this, and no project can")]
    NotForProjects,
    #[error("expected one of {}", quoted(.0))]
    NotOneOf(Vec<&'static str>),
    #[error(transparent)]
    Key(#[from] KeyError),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum KeyError {
    #[error("{} is not a key such as \"ctrl+n\"", text::excerpt(.0))]
    NoSuchKey(String),
    #[error("there is no such action; there are {}", .known.join(", "))]
    NoSuchAction { known: Vec<&'static str> },
    #[error("this would leave no key to {purpose} with while typing")]
    LastKey { purpose: &'static str },
}

fn quoted(names: &[&str]) -> String {
    names.iter().map(|name| text::quote(name)).collect::<Vec<_>>().join(", ")
}
