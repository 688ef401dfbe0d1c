//! Deleting interviews, with everything that Querent wrote about them.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use querent_core::Millis;
use rusqlite::{Connection, named_params};

use crate::database::{self, Durability};
use crate::{Result, Role, Store};

/// Which interviews: those that meet all that is given.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    pub id: Option<String>,
    pub project: Option<String>,
    /// Last active before this moment.
    pub before: Option<Millis>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Forgotten {
    pub ids: Vec<String>,
    /// Left alone, because an agent is waiting for them.
    pub awaited: Vec<String>,
    /// Files that could not be removed, each with the reason.
    pub left_behind: Vec<String>,
}

impl Store {
    /// What [`Store::forget`] would do.
    pub fn to_forget(&self, scope: &Scope) -> Result<Forgotten> {
        let mut query = self.db.prepare(
            "SELECT id, state = 'open' FROM interviews
             WHERE id = coalesce(:id, id) AND project = coalesce(:project, project)
                 AND (:before IS NULL OR active_at < :before)",
        )?;
        let values =
            named_params![":id": scope.id, ":project": scope.project, ":before": scope.before];
        let mut found = Forgotten::default();
        for row in query.query_map(values, |row| <(String, bool)>::try_from(row))? {
            let (id, is_open) = row?;
            let is_awaited = is_open && self.is_present(Role::Asker(&id));
            if is_awaited { found.awaited.push(id) } else { found.ids.push(id) }
        }
        Ok(found)
    }

    pub fn forget(&self, scope: &Scope) -> Result<Forgotten> {
        let (mut forgotten, files) = database::write(&self.db, Durability::PowerCut, |db| {
            let (found, mut files) = (self.to_forget(scope)?, Vec::new());
            for id in &found.ids {
                files.extend(self.files_of(db, id)?);
                db.prepare_cached("DELETE FROM interviews WHERE id = ?")?.execute([id])?;
            }
            db.execute("INSERT INTO decision_words (decision_words) VALUES ('optimize')", ())?;
            Ok((found, files))
        })?;
        for path in files {
            let removed =
                if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
            let failure = removed.err().filter(|error| error.kind() != ErrorKind::NotFound);
            forgotten.left_behind.extend(failure.map(|why| format!("{}: {why}", path.display())));
        }
        // Deleted text lingers in free pages and in the log until both are rewritten.
        if !forgotten.ids.is_empty()
            && let Err(why) = self.db.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        {
            forgotten.left_behind.push(format!("traces in the store's free space: {why}"));
        }
        forgotten.ids.iter().take(1000).for_each(|id| self.hall.ring(id));
        Ok(forgotten)
    }

    fn files_of(&self, db: &Connection, id: &str) -> Result<Vec<PathBuf>> {
        let mut query = db.prepare_cached(
            "SELECT path FROM copies JOIN interviews ON number = interview WHERE id = ?",
        )?;
        let copies =
            query.query_map([id], |row| row.get(0).map(|path: String| PathBuf::from(path)))?;
        let mut files = copies.collect::<Result<Vec<_>, _>>()?;
        files.extend(self.folder.iter().map(|home| home.join("attachments").join(id)));
        files.extend(
            self.mirror_path(id).into_iter().flat_map(|it| [it.with_extension("html"), it]),
        );
        Ok(files)
    }
}
