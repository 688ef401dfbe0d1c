//! `/amend` and `/questions`: going back to an interview that has ended.

use anyhow::{Result, bail, ensure};
use querent_answering::{
    Answering, FORGOTTEN, InterviewId, RecentFilter, Summary, open_again, why_not_correctable,
};
use querent_core::{Via, text};
use querent_system::{OrLog, files, now};
use querent_tui::clock;

use super::protocol::{EndedInterview, FromBridge, Reopened};
use super::queue::{Queue, notice};
use super::results;

/// More than fit in pi's list, and few enough to read at once.
const MOST_LISTED: u32 = 30;

impl Queue {
    /// Opens the interview with this id. Without one, it lists the session's that were sent, or
    /// those that were not. Says whether an interview was opened.
    pub fn reopen(&mut self, id: Option<&str>, was_sent: bool) -> bool {
        let reply = match id {
            Some(id) => self.open_again(&id.into(), was_sent).map(|()| Reopened::Opened),
            None => self.ended(was_sent).map(|choices| Reopened::Choose { choices }),
        };
        let failed = |error| Reopened::Failed { text: text::clean(&format!("{error:#}")) };
        let reply = reply.unwrap_or_else(failed);
        let is_opened = reply == Reopened::Opened;
        self.outbox.push(FromBridge::Reopened { reply });
        is_opened
    }

    /// Has the extension watch for what this session must hear while no bridge runs.
    pub fn watch_late_answers(&mut self) {
        let store = self.engine.store().or_log("open the store");
        if let Some(file) = store.and_then(|store| store.late_answers_file())
            && files::private_file()
                .append(true)
                .create(true)
                .open(&file)
                .or_log("create a file to watch")
                .is_some()
        {
            self.outbox.push(FromBridge::Watch { file: file.to_string_lossy().into_owned() });
        }
    }

    /// Acts on a correction that the person has just ended here.
    pub(super) fn finish_corrections(&mut self) {
        let ended = self.sessions().filter(|session| !session.is_open());
        let outcome = ended
            .filter_map(|it| {
                Some((it.is_forgotten(), it.interview().meta.corrects.as_ref()?.has_changed))
            })
            .next();
        match outcome {
            Some((true, _)) => self.tell_once(notice(FORGOTTEN, false)),
            Some((_, true)) => self.tell_corrections(),
            Some(_) => self.tell_once(notice("Nothing was changed. What you sent stands.", false)),
            None => {}
        }
    }

    /// Gives the model the corrections that it has yet to hear.
    pub(super) fn tell_corrections(&mut self) {
        // What cannot be read now stays unread, and is told when the session is next resumed.
        let unread = self.engine.take_corrections(&self.asker).or_log("find corrections");
        for (correction, ack) in unread.unwrap_or_default() {
            self.outbox.push(results::correction(&correction, &ack, self.has_ui));
        }
        self.release_for_corrections();
    }

    /// pi's model reads a message only once its calls have returned.
    pub(super) fn release_for_corrections(&mut self) {
        if self.engine.has_unheard_correction() {
            self.release_calls();
        }
    }

    fn ended(&mut self, was_sent: bool) -> Result<Vec<EndedInterview>> {
        let (asker, was_sent) = (Some(self.asker.id.clone()), Some(was_sent));
        let filter = RecentFilter { asker, was_sent, limit: MOST_LISTED };
        Ok(self.engine.store()?.recent(&filter)?.items.iter().map(choice).collect())
    }

    fn open_again(&mut self, id: &InterviewId, to_correct: bool) -> Result<()> {
        let store = self.engine.store()?;
        let record = store.read(id)?;
        ensure!(
            record.asker.id == self.asker.id,
            "{id} was not asked in this session; `querent amend {id}` opens it in a terminal"
        );
        if let Some(why) = why_not_correctable(&record.interview).filter(|_| to_correct) {
            bail!("{id} {why}; /questions {id} opens it");
        }
        self.load_settings();
        let record = open_again(&*store, id, Via::Terminal, now())?;
        self.engine.follow(&self.asker, &record.id, &self.settings, now())?;
        self.put_first(&record.id);
        Ok(())
    }
}

fn choice(summary: &Summary) -> EndedInterview {
    let Summary { id, title, active_at, .. } = summary;
    let title: String = title.chars().take(60).collect();
    let label = format!("{title} · {} {} ago · {id}", summary.ending(), clock(now() - active_at));
    EndedInterview { id: id.to_string(), label }
}
