//! The outbox on disk. Each process has a file of its own and holds a lock beside it, so that
//! another can tell when it has died, and take its drafts over.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use querent_answering::InterviewId;
use querent_system::{OrLog, files, ids};

use super::outbox::Outbox;

const LOCK: &str = "lock";
const DRAFTS: &str = "json";
const UNFINISHED: &str = "new";

pub struct OutboxFile {
    /// The remote's folder.
    folder: PathBuf,
    /// Without an extension.
    own: PathBuf,
    lock: Option<File>,
    is_written: bool,
}

impl OutboxFile {
    pub fn new(folder: PathBuf) -> Self {
        let own = folder.join("outbox").join(ids::random_id(12));
        Self { folder, own, lock: None, is_written: false }
    }

    /// Like a draft in the store, it outlives the process and is not synced for a power cut.
    pub fn save(&mut self, outbox: &Outbox) -> io::Result<()> {
        let (drafts, path) = (outbox.worth_keeping(), self.own.with_extension(DRAFTS));
        if drafts.is_empty() {
            let was_written = std::mem::take(&mut self.is_written);
            return if was_written { files::remove(&path) } else { Ok(()) };
        }
        let unfinished = self.own.with_extension(UNFINISHED);
        let create =
            || files::private_file().write(true).create(true).truncate(true).open(&unfinished);
        if self.lock.is_none() {
            files::create_private_folders(&self.own.with_file_name(""))?;
            // Named only once it is locked, or another process would clear it away.
            let lock = create()?;
            lock.lock()?;
            fs::rename(&unfinished, self.own.with_extension(LOCK))?;
            self.lock = Some(lock);
        }
        create()?.write_all(&serde_json::to_vec(&drafts)?)?;
        self.is_written = true;
        fs::rename(&unfinished, path)
    }

    /// Moves the drafts of processes that have ended into `outbox`, and says whether there were any.
    pub fn adopt(&mut self, outbox: &mut Outbox) -> bool {
        let mut has_adopted = false;
        for path in files_in(&self.own.with_file_name(""), LOCK) {
            let Some(_lock) = File::open(&path).ok().filter(|it| it.try_lock().is_ok()) else {
                continue;
            };
            let mut take = || {
                match fs::read(path.with_extension(DRAFTS)) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    json => {
                        outbox.adopt(serde_json::from_slice(&json?)?);
                        has_adopted = true;
                        self.save(outbox)?;
                    }
                }
                [DRAFTS, UNFINISHED, LOCK]
                    .iter()
                    .try_for_each(|it| files::remove(&path.with_extension(it)))
            };
            take().or_log("take over an outbox");
        }
        has_adopted
    }

    /// Whichever process wrote them.
    pub fn holds_any_words(&self) -> bool {
        !files_in(&self.own.with_file_name(""), DRAFTS).is_empty()
            || !self.files_put_aside().is_empty()
    }

    /// Keeps words that came too late for their interview, in a file that is the person's to delete.
    pub fn put_aside(&self, id: &InterviewId, texts: &[String]) {
        let append = || {
            let folder = self.folder.join("unsent");
            files::create_private_folders(&folder)?;
            let path = folder.join(format!("{}.txt", id.unqualified()));
            let mut file = files::private_file().create(true).append(true).open(path)?;
            file.write_all((texts.join("\n\n") + "\n\n").as_bytes())
        };
        if !texts.is_empty() {
            append().or_log("keep words that came too late");
        }
    }

    pub fn files_put_aside(&self) -> Vec<PathBuf> {
        files_in(&self.folder.join("unsent"), "txt")
    }
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}
