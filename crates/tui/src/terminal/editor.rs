//! Writing an answer in the person's own editor.

use std::fs::File;
use std::io;
use std::process::Command;

use querent_config::Settings;
use querent_system::files;

use crate::EditorError;

/// The program and its arguments: the setting, else `$VISUAL`, else `$EDITOR`.
pub fn command(settings: &Settings) -> Vec<String> {
    let from_env = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let written = settings.editor.clone().into_iter().chain(from_env);
    let words = |line: String| {
        let line = if cfg!(windows) { line.replace('\\', r"\\") } else { line };
        shlex::split(&line).filter(|words| !words.is_empty())
    };
    let fallback = if cfg!(windows) { "notepad" } else { "vi" };
    written.filter_map(words).next().unwrap_or_else(|| vec![fallback.to_owned()])
}

/// Runs the editor on `text`, and returns what was saved.
pub fn edit(text: &str, settings: &Settings) -> Result<String, EditorError> {
    let command = command(settings);
    let run = || {
        let folder = tempfile::Builder::new().prefix("querent-").tempdir()?;
        let file = folder.path().join("answer.md");
        files::write_atomically(&file, text, None)?;
        let mut editor = Command::new(&command[0]);
        // Standard input may have held the request, and standard output is for the result.
        editor.args(&command[1..]).arg(&file).stdout(io::stderr());
        if let Ok(terminal) = File::open("/dev/tty") {
            editor.stdin(terminal);
        }
        match editor.status()? {
            status if status.success() => files::read_text(&file, usize::MAX).map_err(|why| {
                // It is the only copy of what the person wrote.
                let kept = folder.keep().join("answer.md");
                io::Error::other(format!("{why}; it is kept as {}", kept.display()))
            }),
            status => Err(io::Error::other(status.to_string())),
        }
    };
    run().map_err(|cause| EditorError { program: command[0].clone(), cause })
}
