//! Writing an answer in the person's own editor.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use querent_answering::Session;
use querent_config::Settings;
use querent_core::{Millis, limits};
use querent_system::{OrLog, files, ids, now};

use crate::{InterviewHandle, Panel, SessionHandle};

/// How often to look whether the editor has saved.
pub const SAVE_POLL: Millis = 250;

/// The file that the editor has open. Each save becomes the draft at once, so that it outlives a
/// terminal that is closed. The file stays unless [`EditorFile::finish`] has stored its text.
pub struct EditorFile {
    /// In a folder of its own that only this user can enter, since editors make files of theirs.
    path: PathBuf,
    /// The program and its arguments, the file included.
    command: Vec<String>,
    /// What the file held when it was last taken.
    taken: String,
}

impl EditorFile {
    pub fn create(text: &str, session: &Session, settings: &Settings) -> io::Result<Self> {
        let write_in = |parent: &Path| {
            files::create_private_folders(parent)?;
            let folder = parent.join(format!("querent-editor-{}", ids::random_id(8)));
            files::private_folder().create(&folder)?;
            let path = std::path::absolute(folder.join("answer.md"))?;
            files::write_atomically(&path, text, None).map(|()| path)
        };
        // With the interview's own files, `forget` deletes whatever is left behind.
        let own = session.api().files_folder(session.id());
        let path = match own.and_then(|folder| write_in(&folder).or_log("write the editor's file"))
        {
            Some(path) => path,
            None => write_in(&std::env::temp_dir()).map_err(|why| {
                io::Error::other(format!("Cannot write a file for the editor: {why}."))
            })?,
        };
        let mut command = command(settings);
        command.push(path.to_string_lossy().into_owned());
        Ok(Self { path, command, taken: text.to_owned() })
    }

    pub fn command(&self) -> &[String] {
        &self.command
    }

    /// Stores what the editor has saved since the last time.
    pub fn poll(&mut self, panel: &mut Panel, handle: &mut SessionHandle<'_>) {
        // It may be in the middle of a save. A failure that lasts is reported at the end.
        let _ = self.take_saved(panel, handle);
    }

    fn take_saved(
        &mut self,
        panel: &mut Panel,
        handle: &mut SessionHandle<'_>,
    ) -> anyhow::Result<()> {
        let saved = files::read_text(&self.path, 2 * limits::ANSWER_BYTES)?;
        if saved != self.taken {
            panel.edited(&saved, handle)?;
            handle.session.save_drafts();
            anyhow::ensure!(handle.interview().is_open(), "the questions have ended");
            self.taken = saved;
        }
        Ok(())
    }

    /// Takes the last save once the editor has ended, and returns what to tell the person.
    pub fn finish(
        mut self,
        failure: Option<String>,
        panel: &mut Panel,
        handle: &mut SessionHandle<'_>,
    ) -> Option<String> {
        if let Err(why) = self.take_saved(panel, handle) {
            return Some(format!(
                "The editor's text was not taken ({why}). It is in {}",
                self.path.display()
            ));
        }
        let folder = self.path.parent()?;
        // An editor that is killed leaves what was not saved in a file of its own.
        let has_rescue =
            failure.is_some() && fs::read_dir(folder).is_ok_and(|files| files.count() > 1);
        if !has_rescue {
            files::remove(folder).or_log("remove the editor's file");
        }
        let rescue = has_rescue.then(|| format!(" Its other files are in {}", folder.display()));
        let program = &self.command[0];
        failure.map(|why| {
            format!(
                "{program} failed ({why}). What you had saved is kept.{}",
                rescue.unwrap_or_default()
            )
        })
    }

    /// For when its interview ends under the open editor. Returns what to tell the person.
    pub fn abandon(self) -> String {
        format!(
            "The questions ended while your editor was open. Its text is in {}",
            self.path.display()
        )
    }
}

/// The program and its arguments: the setting, else `$VISUAL`, else `$EDITOR`.
fn command(settings: &Settings) -> Vec<String> {
    let from_env = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let written = settings.editor.clone().into_iter().chain(from_env);
    let words = |line: String| {
        let line = if cfg!(windows) { line.replace('\\', r"\\") } else { line };
        shlex::split(&line).filter(|words| !words.is_empty())
    };
    let fallback = if cfg!(windows) { "notepad" } else { "vi" };
    written.filter_map(words).next().unwrap_or_else(|| vec![fallback.to_owned()])
}

/// Runs the editor on `text` in this process's terminal, and meanwhile keeps the time-out from
/// ending the interview. Returns what to tell the person.
pub(super) fn edit(
    text: &str,
    settings: &Settings,
    panel: &mut Panel,
    handle: &mut SessionHandle<'_>,
) -> Option<String> {
    let mut file = match EditorFile::create(text, handle.session, settings) {
        Ok(file) => file,
        Err(why) => return Some(why.to_string()),
    };
    let (command, (done, outcome)) = (file.command.clone(), channel());
    std::thread::spawn(move || done.send(run(&command)));
    loop {
        let outcome = outcome.recv_timeout(Duration::from_millis(SAVE_POLL as u64));
        handle.session.pause_countdown(now());
        handle.tick(now());
        match outcome {
            Err(RecvTimeoutError::Timeout) => file.poll(panel, handle),
            ended => return file.finish(ended.ok().flatten(), panel, handle),
        }
    }
}

/// Returns how the editor failed, if it did.
fn run(command: &[String]) -> Option<String> {
    let mut editor = Command::new(&command[0]);
    // Standard input may have held the request, and standard output is for the result.
    editor.args(&command[1..]).stdout(io::stderr());
    if let Ok(terminal) = File::open("/dev/tty") {
        editor.stdin(terminal);
    }
    match editor.status() {
        Ok(status) => (!status.success()).then(|| status.to_string()),
        Err(why) => Some(why.to_string()),
    }
}
