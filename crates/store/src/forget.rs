//! Deleting interviews, with everything that Querent wrote about them.

use std::path::PathBuf;

use querent_answering::{InterviewId, Role};
use querent_core::Millis;
use querent_system::files;
use rusqlite::{Connection, named_params};

use crate::database::{self, Durability};
use crate::error::Result;
use crate::store::Store;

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

    pub fn forget(&self, scope: &Scope) -> Result<Forgotten> {
        let (mut forgotten, paths) =
            database::write(self.db()?, Durability::PowerCut, |db| -> Result<_> {
                let (found, mut files) = (self.to_forget(scope)?, Vec::new());
                for id in &found.ids {
                    files.extend(self.files_of(db, id)?);
                    db.prepare_cached("DELETE FROM interviews WHERE id = ?")?
                        .execute([id.as_str()])?;
                }
                db.execute("INSERT INTO decision_words (decision_words) VALUES ('optimize')", ())?;
                Ok((found, files))
            })?;
        for path in paths {
            let failure = files::remove(&path).err();
            forgotten.left_behind.extend(failure.map(|why| format!("{}: {why}", path.display())));
        }
        // Deleted text lingers in free pages and in the log until both are rewritten.
        if !forgotten.ids.is_empty()
            && let Err(why) = self.db()?.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        {
            forgotten.left_behind.push(format!("traces in the store's free space: {why}"));
        }
        forgotten.ids.iter().take(1000).for_each(|id| self.presence.wake_watchers(id));
        Ok(forgotten)
    }

    fn files_of(&self, db: &Connection, id: &InterviewId) -> Result<Vec<PathBuf>> {
        let mut query = db.prepare_cached(
            "SELECT path FROM copies JOIN interviews ON number = interview WHERE id = ?",
        )?;
        let copies = query
            .query_map([id.as_str()], |row| row.get(0).map(|path: String| PathBuf::from(path)))?;
        let mut files = copies.collect::<Result<Vec<_>, _>>()?;
        files.extend(self.attachments_folder().map(|all| all.join(id.as_str())));
        files.extend(
            self.mirror_path(id).into_iter().flat_map(|it| [it.with_extension("html"), it]),
        );
        Ok(files)
    }
}
