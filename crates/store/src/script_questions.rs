//! A script's question lasts only as long as the script, since nobody else could use its answer.

use querent_answering::{Record, Role};
use querent_core::{Edit, EventDetails, Millis, Via};
use querent_system::{OrLog, ids, now};
use rusqlite::Connection;

use crate::database::Durability;
use crate::error::Result;
use crate::rows;
use crate::store::Store;

/// All of them have this one, by which queries find them. It never makes two of them one call.
pub const SCRIPT_FINGERPRINT: &str = "script";

/// Cron may ask every minute, with a long list each time.
const KEPT_FOR: Millis = 24 * 60 * 60 * 1000;

impl Store {
    /// Whether this is an open question of a script that was killed before it could cancel it.
    pub(crate) fn has_lost_its_script(&self, record: &Record) -> bool {
        record.interview.is_from_script()
            && record.interview.is_open()
            && self.folder().is_some()
            && !self.presence.is_present(Role::Asker(&record.id))
            // Presence does not cross machines.
            && record.asker.machine == ids::machine_name()
    }

    /// Whoever first notices that the script is gone cancels for it.
    pub(crate) fn cancel_if_script_is_lost(&self, record: &Record) {
        if !self.has_lost_its_script(record) {
            return;
        }
        let cancel = |db: &Connection| -> Result<Record> {
            let before = rows::current(db, record)?;
            let mut after = before.interview.clone();
            // It may have been answered, and the script have ended, since `record` was read.
            let Ok(events) = after.apply(&Edit::Cancel, Via::Terminal, now()) else {
                return Ok(before);
            };
            let events = EventDetails::of_all(events, &before.id, &after);
            rows::update(db, before, after, &events, now())
        };
        self.change(Durability::Crash, cancel).or_log("cancel a script's question");
    }
}

pub fn delete_old(db: &Connection, now: Millis) -> Result<()> {
    let delete =
        "DELETE FROM interviews WHERE fingerprint = ? AND +state != 'open' AND +active_at < ?";
    db.execute(delete, (SCRIPT_FINGERPRINT, now - KEPT_FOR))?;
    Ok(())
}
