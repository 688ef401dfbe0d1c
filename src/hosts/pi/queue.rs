//! One conversation's interviews, from a call until the model has their answers.

use std::path::Path;

use anyhow::Result;
use querent_core::{Edit, Format, Millis, Status, formats, text};
use querent_store::{Asker, Record, Role, Store, random_id};
use querent_tui::InterviewHandle;

use super::arguments::{self, Asking};
use super::open::{self, Open};
use super::protocol::{FromBridge, Grilled, Mode, ToolCall};
use super::{grill, transcript};
use crate::live::{Bookmark, Receipt};
use crate::session::Session;
use crate::settings::{self, Settings};
use crate::surfaces::{self, Events};
use crate::{browser, calls, folders, hosts, now};

/// pi aborts the run before it quits, and a call cannot tell the two apart. An abort cancels the
/// interview only if pi is still there after this long.
const QUIT_GRACE: Millis = 500;

pub struct Queue<'a> {
    asker: Asker,
    mode: Mode,
    lends: bool,
    events: &'a Events,
    pub settings: Settings,
    /// The person sees the first.
    pub open: Vec<Open>,
    /// Ended, and sent to the extension, which has yet to confirm that the model has them.
    unconfirmed: Vec<Session>,
    /// Those whose run was aborted, each with the time at which it is cancelled.
    aborted: Vec<(Millis, Open)>,
    pub outbox: Vec<FromBridge>,
}

impl<'a> Queue<'a> {
    pub fn new(asker: Asker, mode: Mode, lends: bool, events: &'a Events) -> Self {
        let (open, unconfirmed, aborted, outbox) = Default::default();
        let settings = Settings::default();
        Self { asker, mode, lends, events, settings, open, unconfirmed, aborted, outbox }
    }

    /// Picks up what this conversation left open, or never read, before it last ended.
    pub fn resume(&mut self) -> Result<()> {
        let store = folders::open_store()?;
        // A blocking one that is waited for belongs to another pi on this session.
        let is_free =
            |it: &Record| it.interview.is_live() || !store.is_present(Role::Asker(&it.id));
        let records: Vec<Record> =
            store.outstanding(&self.asker)?.into_iter().filter(is_free).collect();
        if !records.is_empty() {
            self.load_settings();
        }
        for record in records {
            let place = self.hold(store.another()?, record)?;
            self.open[place].session.hold_countdown();
        }
        Ok(())
    }

    /// Asks what an earlier pi died before asking. Its answers follow as a message.
    pub fn ask_late(&mut self, call: &ToolCall) {
        self.load_settings();
        let _ = self.read(call).and_then(|asking| self.enqueue(call, asking));
    }

    /// Says whether the person now has something that they must see.
    pub fn ask(&mut self, call: &ToolCall) -> bool {
        self.cancel_aborted(Millis::MAX);
        self.load_settings();
        self.try_ask(call).unwrap_or_else(|error| {
            self.outbox.push(open::refused(call.number, format_of(call), &error));
            false
        })
    }

    pub fn grill(&mut self, idea: &str, restarts: Option<bool>) {
        self.load_settings();
        let failed = |error| Grilled::Failed { text: text::clean(&format!("{error:#}")) };
        let reply = self.try_grill(idea, restarts).unwrap_or_else(failed);
        self.outbox.push(FromBridge::Grilled { reply });
    }

    pub fn stop_grill(&mut self) {
        let text = match self.open.iter_mut().find(|open| open.is_grill()) {
            Some(open) => open.session.edit(Edit::Cancel).err().map(|why| why.to_string()),
            None => Some("No design interview is running.".to_owned()),
        };
        self.outbox.extend(text.map(|text| FromBridge::Notice { text, warns: false }));
    }

    pub fn abort(&mut self, call: u32) {
        let waited_on =
            |open: &mut Open| open.calls.iter().any(|it| it.0 == call) && open.session.is_open();
        for mut open in self.open.extract_if(.., waited_on) {
            self.outbox.extend(open.stop());
            self.aborted.push((now() + QUIT_GRACE, open));
        }
    }

    /// Lets the model's calls return, so that it can read a chat message.
    pub fn release_calls(&mut self) {
        for open in self.open.iter_mut().filter(|it| it.session.is_open() && !is_demo(it)) {
            self.outbox.extend(open.release(&open.session.report()));
        }
    }

    /// A receipt is an interview's id, and for news how far that reached.
    pub fn delivered(&mut self, receipt: &str) {
        let (id, through) = receipt.split_once('@').unwrap_or((receipt, ""));
        let Ok(through) = through.parse() else {
            let ended = self.unconfirmed.extract_if(.., |it| it.id() == id);
            return ended.for_each(|mut it| it.mark_delivered());
        };
        let mut all = self.open.iter().map(|open| &open.session).chain(&self.unconfirmed);
        if let Some(session) = all.find(|it| it.id() == id) {
            Bookmark::at(through, &self.asker).keep(session.store(), session.record());
        }
        self.unconfirmed.retain(|it| it.id() != id || it.record().last_event() > through);
    }

    /// Nobody will come back for a demo.
    pub fn end_demos(&mut self) {
        for open in self.open.iter_mut().filter(|it| is_demo(it)) {
            let _ = open.session.edit(Edit::Cancel);
        }
    }

    /// Brings every interview up to date, and hands over what the model has yet to hear.
    pub fn settle(&mut self, head_is_in_editor: bool) {
        self.cancel_aborted(now());
        let has_ui = self.mode != Mode::Headless;
        for (place, open) in self.open.iter_mut().enumerate() {
            open.check_form();
            let is_alone = !has_ui && !open.is_in_form() && !open.session.is_attended();
            // Nobody is inactive on a question that is queued out of sight, or open in their editor.
            if has_ui && (place > 0 || head_is_in_editor) {
                open.session.hold_countdown();
            }
            open.session.tick();
            self.outbox.extend(open.lending.catch_up(&open.session));
            if open.session.is_open() {
                self.outbox.extend(open.news(has_ui));
                if is_alone {
                    self.outbox.extend(open.release(&open.session.report().unavailable()));
                }
            }
        }
        // What is being written in an editor must still find its interview when it is saved.
        let first = usize::from(head_is_in_editor).min(self.open.len());
        let ended: Vec<Open> = self.open.extract_if(first.., |it| !it.session.is_open()).collect();
        ended.into_iter().for_each(|open| self.hand_over(open));
    }

    /// Calls that block come first, in order, and then the live interview that was last added to.
    pub fn put_most_urgent_first(&mut self) {
        self.open.sort_by_cached_key(|open| {
            let is_resting = !open.session.interview().wants_person();
            let order = if open.is_live() { -open.called_at } else { open.called_at };
            (is_resting, is_resting && !open.is_grill(), open.is_live(), order)
        });
    }

    pub fn is_idle(&self) -> bool {
        self.open.is_empty() && self.unconfirmed.is_empty() && self.aborted.is_empty()
    }

    pub fn next_tick(&self) -> Option<Millis> {
        self.open.iter().map(Open::next_tick).chain(self.aborted.iter().map(|(at, _)| *at)).min()
    }

    fn try_ask(&mut self, call: &ToolCall) -> Result<bool> {
        let asking = self.read(call)?;
        let Asking { prefers_form, is_verbose, .. } = asking;
        let (place, receipt) = self.enqueue(call, asking)?;
        let (open, web) = (&mut self.open[place], &self.settings.web);
        let count =
            receipt.as_ref().map_or(open.session.interview().entries.len(), |it| it.asked.len());
        if prefers_form && open.session.interview().wants_person() {
            self.outbox
                .extend(open.move_to_form(web).err().map(|why| warning(&format!("{why:#}"))));
        } else if self.mode != Mode::Headless && self.settings.alerts.opens_browser_for(count) {
            browser::open_unasked(open.session.id(), web);
        }
        if is_verbose {
            let text = transcript::handling(&open.session, &open.url);
            self.outbox.push(FromBridge::Notice { text, warns: false });
        }
        if let Some(receipt) = receipt {
            open.called_at = now();
            self.outbox.push(open.receipt(call.number, format_of(call), &receipt));
            // The receipt has told the model of the plan.
            if open.session.report().plan.is_some() {
                Bookmark::at_end(&open.session, &self.asker)
                    .keep(open.session.store(), open.session.record());
                self.outbox.extend(self.open.remove(place).lending.stop_all());
            }
            return Ok(false);
        }
        let details = transcript::asking(&open.session);
        self.outbox.push(FromBridge::Asking { call: call.number, details });
        open.calls.push((call.number, format_of(call)));
        if call.interrupted && open.session.is_open() {
            self.outbox.extend(open.release(&open.session.report()));
        }
        Ok(!call.interrupted)
    }

    /// A conversation has one design interview at a time, so an earlier one is closed.
    fn try_grill(&mut self, idea: &str, restarts: Option<bool>) -> Result<Grilled> {
        let store = folders::open_store()?;
        let (record, reply) = grill::start(idea, restarts, (&store, &self.asker), &self.settings)?;
        let Some(record) = record else { return Ok(reply) };
        for mut earlier in self.open.extract_if(.., |open| open.is_grill()) {
            self.outbox.extend(earlier.lending.stop_all());
            if earlier.session.id() != record.id {
                let _ = earlier.session.edit(Edit::Cancel);
                Bookmark::at_end(&earlier.session, &self.asker)
                    .keep(&store, earlier.session.record());
            }
        }
        self.hold(store, record)?;
        Ok(reply)
    }

    fn read(&self, call: &ToolCall) -> Result<Asking> {
        let written = if call.tool.is_some() { &call.arguments } else { formats::DEMO };
        let grill = self.open.iter().find(|open| open.is_grill()).map(|open| open.session.id());
        arguments::of_tool(
            format_of(call),
            written,
            (self.asker.folder.as_ref(), grill),
            &self.settings,
        )
    }

    fn enqueue(&mut self, call: &ToolCall, asking: Asking) -> Result<(usize, Option<Receipt>)> {
        let asker = match call.tool {
            Some(_) => self.asker.clone(),
            // Its own conversation, so that its answers never reach the model.
            None => hosts::asker(Asker::DEMO_HOST, random_id(16), self.asker.folder.as_ref()),
        };
        self.settings.policy = asking.policy;
        let has_surface = self.mode != Mode::Headless;
        let (session, receipt) =
            calls::take(asking.call, &asker, has_surface, &self.settings, self.events.waker())?;
        let place = self.place(session)?;
        self.open[place].arguments = call.tool.as_ref().map(|_| call.arguments.clone());
        Ok((place, receipt))
    }

    fn hold(&mut self, store: Store, record: Record) -> Result<usize> {
        self.place(Session::collect(store, record, &self.settings, self.events.waker()))
    }

    /// The place of this interview, which a repeated or a later call already has.
    fn place(&mut self, session: Session) -> Result<usize> {
        if let Some(place) = self.open.iter().position(|open| open.session.id() == session.id()) {
            self.open[place].session.tick();
            return Ok(place);
        }
        self.open.push(Open::new(session, &self.asker, self.lends.then(|| self.events.waker()))?);
        Ok(self.open.len() - 1)
    }

    fn hand_over(&mut self, mut open: Open) {
        let has_ui = self.mode != Mode::Headless;
        self.outbox.extend(open.lending.stop_all());
        if open.session.ended_elsewhere() && has_ui {
            let text = surfaces::ending(&open.session);
            self.outbox.push(FromBridge::Notice { text, warns: false });
        }
        if open.is_live() {
            open.session.keep_copies();
        }
        let report = open.session.report();
        let endings = match open.is_live() {
            true => open.news(has_ui),
            false if open.calls.is_empty() => {
                vec![open.message(&report, report.status == Status::Submitted && has_ui)]
            }
            false => open.release(&report),
        };
        if endings.is_empty() {
            Bookmark::at_end(&open.session, &self.asker)
                .keep(open.session.store(), open.session.record());
        } else {
            self.outbox.extend(endings);
            self.unconfirmed.push(open.session);
        }
    }

    fn cancel_aborted(&mut self, due_by: Millis) {
        for (_, mut open) in self.aborted.extract_if(.., |(at, _)| *at <= due_by) {
            self.outbox.extend(open.lending.stop_all());
            // Declined if it was submitted elsewhere meanwhile; then the answers follow as a message.
            match open.session.edit(Edit::Cancel) {
                Ok(()) => open.session.mark_delivered(),
                Err(_) => self.open.push(open),
            }
        }
    }

    /// Read for each call, so that a change holds from the next question.
    fn load_settings(&mut self) {
        let (settings, problems) = settings::load(Some(Path::new(&self.asker.folder)));
        self.settings = settings;
        let warnings = problems.iter().map(|problem| warning(problem));
        let fresh: Vec<FromBridge> = warnings.filter(|it| !self.outbox.contains(it)).collect();
        self.outbox.extend(fresh);
    }
}

fn format_of(call: &ToolCall) -> Format {
    call.tool.as_deref().map_or(Format::AskUser, |name| Format::of_tool(name).unwrap_or_default())
}

fn is_demo(open: &Open) -> bool {
    open.session.record().asker.is_demo()
}

fn warning(problem: &str) -> FromBridge {
    FromBridge::Notice { text: text::clean(problem), warns: true }
}
