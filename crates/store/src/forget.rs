//! Deleting interviews, with everything that Querent wrote about them.

use std::io;
use std::path::PathBuf;

use querent_answering::{InterviewId, Role};
use querent_core::Millis;
use querent_system::files;
use rusqlite::{Connection, named_params};

use crate::database::{self, Durability};
use crate::error::Result;
use crate::reviews;
use crate::store::Store;

/// How the names begin of the files that mark a `forget` as unfinished. They are empty, since even
/// a full disk has room for that.
const MARKER: &str = "forgetting";

/// Which interviews: those that meet all that is given.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    pub id: Option<InterviewId>,
    pub project: Option<String>,
    /// Last active before this moment.
    pub before: Option<Millis>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Forgotten {
    pub ids: Vec<InterviewId>,
    /// Left alone, because an agent is waiting for them.
    pub awaited: Vec<InterviewId>,
    /// Files that could not be removed, each with the reason.
    pub left_behind: Vec<String>,
}

impl Store {
    /// What [`Store::forget`] would do.
    pub fn to_forget(&self, scope: &Scope) -> Result<Forgotten> {
        let mut query = self.db()?.prepare(
            "SELECT id, state = 'open' FROM interviews
             WHERE (id = :id OR :id IS NULL AND corrects IS NULL) AND project = coalesce(:project, project)
                 AND (:before IS NULL OR active_at < :before)",
        )?;
        let values = named_params![":id": scope.id.as_deref(), ":project": scope.project, ":before": scope.before];
        let mut found = Forgotten::default();
        for row in query.query_map(values, |row| <(String, bool)>::try_from(row))? {
            let (id, is_open) = row?;
            let id = InterviewId::from(id);
            let is_awaited = is_open && self.presence.is_present(Role::Asker(&id));
            if is_awaited { found.awaited.push(id) } else { found.ids.push(id) }
        }
        Ok(found)
    }

    /// Also finishes an earlier call that could not erase its traces.
    pub fn forget(&self, scope: &Scope) -> Result<Forgotten> {
        let (mut forgotten, paths, shown) =
            database::write(self.db()?, Durability::PowerCut, |db| -> Result<_> {
                let (found, mut files) = (self.to_forget(scope)?, Vec::new());
                let mut corrections = Vec::new();
                if found.ids.is_empty() {
                    return Ok((found, files, Vec::new()));
                }
                if let Some(marker) = self.traces_marker(scope.id.as_ref()) {
                    files::private_file().create(true).append(true).open(marker)?;
                }
                for id in &found.ids {
                    for own in with_corrections(db, id)? {
                        files.extend(self.files_of(db, &own)?);
                        corrections.extend((own != *id).then_some(own));
                    }
                    reviews::forget_later_rounds(db, id)?;
                    db.prepare_cached("DELETE FROM interviews WHERE id = ?")?
                        .execute([id.as_str()])?;
                }
                db.execute("INSERT INTO decision_words (decision_words) VALUES ('optimize')", ())?;
                Ok((found, files, [outdate_open_interviews(db)?, corrections].concat()))
            })?;
        shown
            .iter()
            .chain(&forgotten.ids)
            .take(1000)
            .for_each(|id| self.presence.wake_watchers(id));
        for path in paths {
            let failure = files::remove(&path).err();
            forgotten.left_behind.extend(failure.map(|why| format!("{}: {why}", path.display())));
        }
        if self.has_traces()
            && let Err(why) = self.erase_traces()
        {
            let advice = "the same command erases them when it is run again";
            forgotten.left_behind.push(format!("traces in the store's files ({why}); {advice}"));
        }
        Ok(forgotten)
    }

    /// Whether text that was forgotten may still be in the store's files.
    pub fn has_traces(&self) -> bool {
        !self.traces_markers().is_empty()
    }

    /// Whether a `forget` of this id has deleted the interview and left traces of it.
    pub fn has_traces_of(&self, id: &InterviewId) -> bool {
        self.traces_marker(Some(id)).is_some_and(|marker| self.traces_markers().contains(&marker))
    }

    fn traces_marker(&self, id: Option<&InterviewId>) -> Option<PathBuf> {
        Some(self.folder()?.join(id.map_or(MARKER.to_owned(), |id| format!("{MARKER}-{id}"))))
    }

    fn traces_markers(&self) -> Vec<PathBuf> {
        let all = self.folder().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
        let markers = all.filter(|file| file.file_name().to_string_lossy().starts_with(MARKER));
        markers.map(|file| file.path()).collect()
    }

    /// Deleted text lingers in free pages and in the write-ahead log until both are rewritten.
    fn erase_traces(&self) -> Result<()> {
        let (db, markers) = (self.db()?, self.traces_markers());
        // Emptying the log first makes room for the rewrite, and a failed rewrite fills it again.
        let rewritten = empty_log(db).and_then(|()| Ok(db.execute_batch("VACUUM")?));
        rewritten.and(empty_log(db))?;
        Ok(markers.iter().try_for_each(|marker| files::remove(marker))?)
    }

    fn files_of(&self, db: &Connection, id: &InterviewId) -> Result<Vec<PathBuf>> {
        let mut query = db.prepare_cached(
            "SELECT path FROM copies JOIN interviews ON number = interview WHERE id = ?",
        )?;
        let exports = query
            .query_map([id.as_str()], |row| row.get(0).map(|path: String| PathBuf::from(path)))?;
        let mut files = exports.collect::<Result<Vec<_>, _>>()?;
        files.extend(self.attachments_folder().map(|all| all.join(id.as_str())));
        files.extend(self.secrets_folder(id));
        files.extend(
            self.mirror_path(id).into_iter().flat_map(|it| [it.with_extension("html"), it]),
        );
        Ok(files)
    }
}

/// This interview's id, and those of the copies in which it was corrected.
fn with_corrections(db: &Connection, id: &InterviewId) -> Result<Vec<InterviewId>> {
    let mut query = db.prepare_cached(
        "SELECT id FROM interviews WHERE corrects = (SELECT number FROM interviews WHERE id = ?)",
    )?;
    let copies = query.query_map([id.as_str()], |row| row.get::<_, String>(0).map(Into::into))?;
    Ok(copies.chain([Ok(id.clone())]).collect::<Result<_, _>>()?)
}

/// Makes every surface read its interview again, and so drop the forgotten previous answers.
fn outdate_open_interviews(db: &Connection) -> Result<Vec<InterviewId>> {
    let mut update = db.prepare(
        "UPDATE interviews SET revision = revision + 1 WHERE state = 'open' RETURNING id",
    )?;
    let ids = update.query_map((), |row| row.get::<_, String>(0).map(InterviewId::from))?;
    Ok(ids.collect::<Result<_, _>>()?)
}

fn empty_log(db: &Connection) -> Result<()> {
    // SQLite reports a reader that is in the way as a row, and not as an error.
    let is_busy = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", (), |row| row.get(0))?;
    if is_busy {
        return Err(io::Error::other("another process is reading the store").into());
    }
    Ok(())
}
