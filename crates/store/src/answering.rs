//! The store as surfaces see it.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use querent_answering::{
    AddedImage, Answering, CorrectionDelivery, InterviewId, Listing, ModelListener, PastDecision,
    RecentFilter, Record, Result, Role, Search, Subscription, Summary,
};
use querent_core::secret::{Destination, GivenSecret};
use querent_core::{Actor, Edit, EventDetails, Millis, Status};
use querent_system::events::Waker;
use querent_system::{Loggable, ids, now};

use crate::database::{Durability, LOCK_TIMEOUT};
use crate::error::Error;
use crate::script_questions::SCRIPT_FINGERPRINT;
use crate::store::Store;
use crate::{attachments, corrections, decisions, rows};

const DAY: Millis = 24 * 60 * 60 * 1000;

static LOCAL_USER: LazyLock<String> = LazyLock::new(ids::user_name);

impl Answering for Store {
    fn list(&self) -> Result<Listing<Summary>> {
        self.expire_secrets(now());
        let snapshot = self.db()?.unchecked_transaction().map_err(Error::from)?;
        let condition = "+corrects IS NULL AND number IN (
            SELECT number FROM interviews WHERE state = 'open' AND resting = 0 UNION ALL
            SELECT number FROM interviews WHERE state = 'open' AND resting = 1 AND active_at > ?)";
        let Listing { mut items, damaged } = rows::list_where(&snapshot, condition, [now() - DAY])?;
        drop(snapshot);
        for record in items.extract_if(.., |record| self.has_lost_its_script(record)) {
            self.cancel_if_script_is_lost(&record);
        }
        let awaited = self.presence.awaited();
        let items = items.iter().map(|record| record.summary(awaited.contains(&record.id)));
        Ok(Listing { items: items.collect(), damaged })
    }

    fn recent(&self, filter: &RecentFilter) -> Result<Listing<Summary>> {
        let RecentFilter { asker, was_sent, limit } = filter;
        let snapshot = self.db()?.unchecked_transaction().map_err(Error::from)?;
        let condition = "number IN (
            SELECT number FROM interviews
            WHERE state NOT IN ('open', 'taken_over') AND +corrects IS NULL AND +fingerprint != ?5
                AND (?1 IS NULL OR (host, conversation) = (?1, ?2))
                AND (?3 IS NULL OR (state = 'submitted') = ?3)
            ORDER BY active_at DESC LIMIT ?4)";
        let (host, conversation) = asker.as_ref().map(|it| (&it.host, &it.conversation)).unzip();
        let Listing { mut items, damaged } = rows::list_where(
            &snapshot,
            condition,
            (host, conversation, was_sent, limit, SCRIPT_FINGERPRINT),
        )?;
        items.sort_by_key(|record| record.interview.active_at);
        let items = items.iter().rev().map(|record| record.summary(false)).collect();
        Ok(Listing { items, damaged })
    }

    fn start_correction(&self, id: &InterviewId, now: Millis) -> Result<Record> {
        Ok(self.open_correction(id, now)?)
    }

    fn correction_delivery(&self, id: &InterviewId) -> Result<CorrectionDelivery> {
        Ok(self.find_correction_delivery(id)?)
    }

    fn watch(&self, role: Role<'_>, wake: Waker) -> Subscription {
        Box::new(self.presence.announce(role, wake))
    }

    fn is_present(&self, role: Role<'_>) -> bool {
        self.presence.is_present(role)
    }

    fn is_attended(&self, id: &InterviewId) -> bool {
        self.presence.is_any_present(&Role::attending(id))
    }

    fn read(&self, id: &InterviewId) -> Result<Record> {
        Ok(self.get(id)?)
    }

    fn refresh(&self, record: &mut Record) -> Result<bool> {
        self.cancel_if_script_is_lost(record);
        let is_behind = rows::revision(self.db()?, &record.id)? != record.revision;
        if is_behind {
            *record = self.get(&record.id)?;
        }
        Ok(is_behind)
    }

    fn edit(&self, record: &mut Record, edits: &[Edit], actor: &Actor, now: Millis) -> Result<()> {
        self.cancel_if_script_is_lost(record);
        let actor = named(actor);
        let only_drafts = edits.iter().all(Edit::is_draft);
        let durability = if only_drafts { Durability::Crash } else { Durability::PowerCut };
        let mut corrected = None;
        let edited = self.change_for_surface(durability, |db| {
            let before = rows::current(db, record)?;
            let (mut after, mut events) = (before.interview.clone(), Vec::new());
            for edit in edits {
                let happened = after.apply(edit, actor.clone(), now)?;
                events.extend(EventDetails::of_all(happened, &record.id, &after));
            }
            if before.interview.is_open() {
                corrected = corrections::apply(db, &record.id, &mut after, now)?;
            }
            rows::update(db, before, after, &events, now)
        });
        let (id, via) = (&record.id, actor.via);
        match &edited {
            Ok(_) if only_drafts => tracing::trace!(%id, ?via, "draft saved"),
            Ok(after) => {
                tracing::info!(%id, ?via, status = ?Status::from(after.interview.state), "edited")
            }
            Err(error) => {
                let cause = error.log_text();
                tracing::info!(%id, ?via, cause, "edit not saved");
            }
        }
        *record = edited?;
        if let Some(original) = &corrected {
            tracing::info!(id = %original.id, "corrected");
            self.notify_observer(original);
        }
        self.announce_late_answers(record);
        Ok(())
    }

    fn secret_destination(&self, id: &InterviewId, question: &str) -> Result<Destination> {
        self.find_secret_destination(&self.get(id)?, question)
    }

    fn give_secret(
        &self,
        record: &mut Record,
        given: &GivenSecret<'_>,
        actor: &Actor,
        now: Millis,
    ) -> Result<()> {
        self.save_secret(record, given, &named(actor), now)
    }

    fn add_image(&self, id: &InterviewId, name: &str, bytes: &[u8]) -> Result<AddedImage> {
        // A correction's images become the original's, and go when that is forgotten.
        let owner = rows::original_of(self.db()?, id)?;
        attachments::add(self, owner.as_ref().unwrap_or(id), name, bytes)
    }

    fn image(&self, id: &InterviewId, path: &str) -> Result<Vec<u8>> {
        attachments::read(&rows::load_asker(self.db()?, id)?.folder, path)
    }

    fn files_folder(&self, id: &InterviewId) -> Option<PathBuf> {
        Some(self.attachments_folder()?.join(id.as_str()))
    }

    fn search(&self, search: &Search) -> Result<Listing<PastDecision>> {
        Ok(decisions::search(self.db()?, search)?)
    }

    fn ask_host_model(
        &self,
        id: &InterviewId,
        request: &str,
        listener: ModelListener<'_>,
    ) -> Result<String> {
        self.send_model_request(id, request, listener)
    }

    fn connect(&self) -> Result<Box<dyn Answering>> {
        Ok(Box::new(self.reopen()?))
    }

    fn set_write_timeout(&self, timeout: Option<Duration>) -> Result<()> {
        Ok(self.db()?.busy_timeout(timeout.unwrap_or(LOCK_TIMEOUT)).map_err(Error::from)?)
    }
}

fn named(actor: &Actor) -> Actor {
    let name = actor.name.clone().unwrap_or_else(|| LOCAL_USER.clone());
    Actor { via: actor.via, name: Some(name) }
}
