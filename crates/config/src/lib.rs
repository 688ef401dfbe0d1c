//! The settings, in layers: defaults, the replaced tools' files, the person's `config.toml`, the
//! project's `.querent.toml`. Flags go on top of what [`load`] returns.

mod addresses;
pub mod edit;
mod error;
mod files;
pub mod folders;
pub mod keys;
mod resolved;
mod settings;
mod slot;
mod table;
pub mod theme;
pub mod trust;

pub use crate::error::{FileError, KeyError};
pub use crate::files::{LARGEST_FILE, SettingsFile};
pub use crate::resolved::{ResolvedSettings, SettingRow, load, load_and_warn};
pub use crate::settings::{
    Alerts, Assist, ColourMode, Devices, NotifyCode, OnSubmit, Settings, Snapshots, Theme, Ui, Web,
};
pub use crate::table::suggest_setting;
