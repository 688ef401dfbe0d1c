//! Corrections of sent interviews: the copy that the person edits, and what agents have yet to hear.

use std::path::PathBuf;

use querent_answering::{AskerId, AskerKind, CorrectionDelivery, InterviewId, Record, Role};
use querent_core::{
    CorrectionReport, Edit, EventDetails, EventNumber, Interview, Millis, RuleError, State, Via,
};
use querent_system::OrLog;
use rusqlite::{Connection, named_params};

use crate::database::Durability;
use crate::error::Result;
use crate::readers::IS_UNCOLLECTED;
use crate::store::Store;
use crate::{events, rows};

/// Corrections to an interview whose result the agent has already had.
pub struct UnreadCorrection {
    pub record: Record,
    pub report: CorrectionReport,
}

impl Store {
    /// The open copy in which this interview is corrected. One that was left unsent is taken up
    /// again, with its changes set aside.
    pub(crate) fn open_correction(&self, id: &InterviewId, now: Millis) -> Result<Record> {
        self.change(Durability::Crash, |db| {
            let (original, number) = (rows::load(db, id)?, rows::number(db, id)?);
            let fresh = original.interview.copy_to_correct(id, now)?;
            let unsent = "corrects = ? AND state != 'submitted' AND fingerprint = ?";
            let key = (number, fingerprint_of_copy(&original));
            if let Some(copy) = rows::list_where(db, unsent, key)?.items.pop() {
                let mut after = copy.interview.clone();
                let events = after.apply(&Edit::Reopen, Via::Terminal, now)?;
                let events = EventDetails::of_all(events, &copy.id, &after);
                return rows::update(db, copy, after, &events, now);
            }
            let copy = rows::insert(db, &original.asker, &fingerprint_of_copy(&original), fresh)?;
            let link = "UPDATE interviews SET corrects = ? WHERE id = ?";
            db.execute(link, (number, copy.id.as_str()))?;
            // Agents hear of a correction through the original.
            db.execute("DELETE FROM readers WHERE interview = ?", [rows::number(db, &copy.id)?])?;
            Ok(copy)
        })
    }

    /// Oldest first. An agent that has yet to read the rest of an interview gets its corrections
    /// with that.
    pub fn unread_corrections(&self, reader: &AskerId) -> Result<Vec<UnreadCorrection>> {
        let condition = format!(
            "number IN (
                 SELECT events.interview FROM events INDEXED BY events_correcting JOIN readers AS own
                     ON (own.interview, own.host, own.conversation)
                         = (events.interview, :host, :conversation)
                 WHERE is_correction AND events.number > own.cursor)
             AND NOT {IS_UNCOLLECTED}"
        );
        let key = named_params![":host": reader.host, ":conversation": reader.conversation];
        let snapshot = self.db()?.unchecked_transaction()?;
        let records = rows::list_where(&snapshot, &condition, key)?;
        let unread = |record: Record| {
            let cursor = crate::readers::cursor(&snapshot, &record.id, reader)?;
            let log = events::after(&snapshot, &record, cursor.unwrap_or(EventNumber(0)))?;
            Ok(UnreadCorrection { report: CorrectionReport::from_log(&record.id, &log), record })
        };
        records.items.into_iter().map(unread).collect()
    }

    /// It asks the queries that deliver, so that what the person is told comes true.
    pub(crate) fn find_correction_delivery(&self, id: &InterviewId) -> Result<CorrectionDelivery> {
        let asker = rows::load_asker(self.db()?, id)?.id;
        let is_gone = asker.kind == AskerKind::Script
            || asker.is_demo()
            || asker.kind == AskerKind::Mcp && self.is_slot_left(&asker.conversation);
        // Only pi is sent a result that it did not call for.
        let is_due = self.unread_corrections(&asker)?.iter().any(|it| it.record.id == *id)
            || asker.kind == AskerKind::Extension
                && self.outstanding(&asker)?.iter().any(|it| it.id == *id);
        // Read last, since a correction that has just been delivered is no longer due.
        Ok(match self.get(id)?.is_delivered() {
            true => CorrectionDelivery::Delivered,
            false if is_gone => CorrectionDelivery::AskerGone,
            false if is_due => CorrectionDelivery::Due,
            false => CorrectionDelivery::Uncollected,
        })
    }

    /// A file that is written whenever pi has something to hear that no process of it waits for.
    /// pi's extension watches it, since it runs no process while nothing is open.
    pub fn late_answers_file(&self) -> Option<PathBuf> {
        Some(self.folder()?.join("late-answers"))
    }

    /// Call it after an edit that may have submitted `record`.
    pub(crate) fn announce_late_answers(&self, record: &Record) {
        if !matches!(record.interview.state, State::Submitted(_)) {
            return;
        }
        let original = record.interview.corrects().map(InterviewId::from);
        if let Some(original) = &original {
            self.presence.wake_watchers(original);
        }
        let is_late = original.is_some() || !self.presence.is_present(Role::Asker(&record.id));
        if is_late
            && record.asker.id.kind == AskerKind::Extension
            && let Some(file) = self.late_answers_file().filter(|file| file.exists())
        {
            std::fs::write(file, "\n").or_log("tell pi of late answers");
        }
    }
}

/// If `copy` is a correction that has just been submitted, writes its changes into the original.
pub fn apply(
    db: &Connection,
    copy_id: &InterviewId,
    copy: &mut Interview,
    now: Millis,
) -> Result<Option<Record>> {
    let (Some(id), State::Submitted(_)) = (copy.corrects().map(InterviewId::from), copy.state)
    else {
        return Ok(None);
    };
    let original = rows::load(db, &id)?;
    let is_current = db
        .prepare_cached("SELECT 1 FROM interviews WHERE id = ? AND fingerprint = ?")?
        .exists((copy_id.as_str(), fingerprint_of_copy(&original)))?;
    if !is_current {
        return Err(RuleError::CorrectionOutdated.into());
    }
    let mut corrected = original.interview.clone();
    let events = EventDetails::of_all(corrected.correct(copy, now), &id, &corrected);
    rows::update(db, original, corrected, &events, now).map(Some)
}

/// Names the original's last event. A copy that was made before a later one, as when a design
/// interview is resumed, may hold answers that the person has changed since.
fn fingerprint_of_copy(original: &Record) -> String {
    format!("{}@{}", original.id, original.last_event.0)
}
