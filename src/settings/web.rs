//! The settings of the server and the form.

use std::path::{Path, PathBuf};

use querent_web::{Appearance, Mode, Theme};

#[derive(Debug, Clone, PartialEq)]
pub struct Web {
    pub beside_panel: bool,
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

/// The form's look under the settings of a project, or with none, under the person's own.
pub fn appearance(project: Option<&Path>) -> Appearance {
    let Web { theme, mode, toggle_key, light_css, dark_css, .. } = super::load(project).0.web;
    let mut problems = Vec::new();
    let mut read = |path: Option<PathBuf>| {
        let Some(path) = path else { return String::new() };
        let cannot = |error| problems.push(format!("Cannot read {}: {error}", path.display()));
        super::read(&path).map_err(cannot).unwrap_or_default()
    };
    let (light_css, dark_css) = (read(light_css), read(dark_css));
    Appearance { theme, mode, toggle_key, light_css, dark_css, problems }
}
