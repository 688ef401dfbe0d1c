//! One pi session's calls, and the order in which the person sees their interviews.

use std::collections::HashSet;

use anyhow::Result;
use querent_answering::{Asker, AskerId, AskerKind, InterviewId, Session};
use querent_asking::{
    Ack, CallId, CallOptions, CallWays, Capabilities, Delivery, Engine, FormPolicy, HostSurface,
    Origin, Place, Started, Wait,
};
use querent_compat::{DEMO, ResultFormat};
use querent_config::Settings;
use querent_core::{Millis, text};
use querent_desktop::tmux;
use querent_system::events::Waker;
use querent_system::{OrLog, now};
use querent_tui::terminal::{ending_line, unsent_lines};
use querent_tui::{SessionHandle, SessionTasks};

use super::arguments::{self, ReadCall};
use super::model_relay::ModelRelay;
use super::protocol::{FromBridge, Grilled, Mode, ToolCall};
use super::{grill, results, transcript};

/// pi aborts the run before it quits, and a call cannot tell the two apart. An abort cancels the
/// interview only if pi is still there after this long.
const QUIT_GRACE: Millis = 500;

pub struct Queue {
    pub engine: Engine,
    pub settings: Settings,
    /// The person sees the first.
    pub items: Vec<Item>,
    pub outbox: Vec<FromBridge>,
    pub(super) asker: Asker,
    pub(super) has_ui: bool,
    pub(super) has_panel: bool,
    /// The path of a plan that the person may want to review.
    pub offered_plan: Option<String>,
    relays_models: bool,
    wake: Waker,
    calls: Vec<PendingCall>,
    warned: HashSet<String>,
}

/// An open interview.
pub struct Item {
    pub id: InterviewId,
    pub is_in_form: bool,
    pub relay: Option<ModelRelay>,
    tasks: SessionTasks,
    called_at: Millis,
}

struct PendingCall {
    id: CallId,
    /// The extension's number for it.
    number: u32,
    format: ResultFormat,
    is_demo: bool,
}

impl Queue {
    pub fn new(asker: Asker, mode: Mode, relays_models: bool, wake: Waker) -> Self {
        let has_ui = mode != Mode::Headless;
        let capabilities = Capabilities {
            surface: if has_ui { HostSurface::Embedded } else { HostSurface::None },
            form: FormPolicy::IfPreferred,
            shows_link: false,
            outlives_calls: true,
            takes_messages: true,
        };
        let (engine, settings) = (Engine::new(capabilities, wake.clone()), Settings::default());
        let (items, outbox, calls, warned, offered_plan) = Default::default();
        let has_panel = mode == Mode::Panel;
        Self {
            engine,
            settings,
            items,
            outbox,
            asker,
            has_ui,
            has_panel,
            offered_plan,
            relays_models,
            wake,
            calls,
            warned,
        }
    }

    /// The interview that the person sees, and the settings.
    pub fn head(&mut self) -> Option<(SessionHandle<'_>, &Settings)> {
        let Item { id, tasks, .. } = self.items.first_mut()?;
        Some((SessionHandle { session: self.engine.session_mut(id)?, tasks }, &self.settings))
    }

    /// In the order in which the person sees them.
    pub fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.items.iter().filter_map(|item| self.engine.session(&item.id))
    }

    pub fn design_interview(&self) -> Option<InterviewId> {
        self.sessions().find(|it| is_design_interview(it)).map(|it| it.id().clone())
    }

    /// Picks up what this session left open, or never read, before it last ended.
    pub fn resume(&mut self) {
        // A store that cannot be read has nothing to resume, and the panel says so when asked.
        let ids =
            self.engine.outstanding(&self.asker).or_log("find what to resume").unwrap_or_default();
        if !ids.is_empty() {
            self.load_settings();
        }
        for id in ids {
            self.engine
                .follow(&self.asker, &id, &self.settings, now())
                .or_log("resume an interview");
        }
        self.tell_corrections();
        self.update_items();
    }

    /// Shows this interview before all others, because the person has asked for it.
    pub(super) fn put_first(&mut self, id: &InterviewId) {
        self.update_items();
        self.items.sort_by_key(|item| item.id != *id);
        if let Some(first) = self.items.first_mut() {
            first.called_at = 0;
        }
    }

    /// Asks what an earlier pi died before asking. Its answers follow as a message.
    pub fn ask_late(&mut self, call: &ToolCall) {
        // There is no call left to refuse, and the log has the reason.
        if let Ok((started, _)) = self.start(call) {
            self.engine.disconnect(started.call, now());
        }
    }

    /// Says whether the person now has something that they must see.
    pub fn ask(&mut self, call: &ToolCall) -> bool {
        let format = format_of(call);
        let (Started { call: id, id: interview, form, .. }, is_verbose) = match self.start(call) {
            Ok(started) => started,
            Err(error) => {
                self.outbox.push(results::failed(call.number, format, &error));
                return false;
            }
        };
        self.calls.push(PendingCall {
            id,
            number: call.number,
            format,
            is_demo: call.tool.is_none(),
        });
        self.release_for_corrections();
        self.update_items();
        let Some(session) = self.engine.session(&interview) else { return false };
        let mut address = String::new();
        match form {
            Some(Ok(link)) => address = link.address(),
            Some(Err(why)) => self.outbox.push(notice(&format!("{why:#}"), true)),
            None => {}
        }
        if is_verbose {
            self.outbox.push(notice(&transcript::handling(session, &address), false));
        }
        if session.interview().is_live() {
            for item in self.items.iter_mut().filter(|item| item.id == interview) {
                item.called_at = now();
            }
            return false;
        }
        let details = transcript::asking(session.interview());
        self.outbox.push(FromBridge::Asking { call: call.number, details });
        !call.interrupted
    }

    pub fn grill(&mut self, idea: &str, restarts: Option<bool>) {
        self.load_settings();
        let failed = |error| Grilled::Failed { text: text::clean(&format!("{error:#}")) };
        let reply = self.start_design_interview(idea, restarts).unwrap_or_else(failed);
        self.outbox.push(FromBridge::Grilled { reply });
    }

    pub fn stop_grill(&mut self) {
        let running = self.design_interview().and_then(|id| self.engine.session_mut(&id));
        if !running.is_some_and(Session::cancel) {
            self.outbox.push(notice("No design interview is running.", false));
        }
    }

    pub fn abort(&mut self, number: u32) {
        for call in self.calls.iter().filter(|call| call.number == number) {
            self.engine.abort(call.id, QUIT_GRACE, now());
        }
    }

    /// Lets the model's calls return, so that it can read a chat message.
    pub fn release_calls(&mut self) {
        for call in self.calls.iter().filter(|call| !call.is_demo) {
            self.engine.release(call.id, now());
        }
    }

    /// Whether stopping pi's run would cancel an interview.
    pub fn has_waiting_call(&self) -> bool {
        self.calls.iter().any(|call| !call.is_demo)
    }

    pub fn acknowledge(&mut self, ack: &str) {
        if let Some(ack) = Ack::parse(ack) {
            self.engine.acknowledge(&ack, now());
            // A correction is held back until the result that it corrects is acknowledged.
            self.tell_corrections();
        }
    }

    /// Nobody will come back for a demo.
    pub fn end_demos(&mut self) {
        let demos = self.sessions().filter(|session| session.record().asker.id.is_demo());
        for id in demos.map(|session| session.id().clone()).collect::<Vec<_>>() {
            self.engine.withdraw(&id);
        }
    }

    /// Brings every interview up to date, and passes on what the model has yet to hear.
    pub fn poll(&mut self, head_is_in_editor: bool) {
        for (position, item) in self.items.iter_mut().enumerate() {
            item.tasks.tick(now());
            self.outbox.extend(item.relay.iter_mut().flat_map(ModelRelay::catch_up));
            // Nobody is inactive on a question that is queued out of sight, or open in their editor.
            if self.has_ui
                && (position > 0 || head_is_in_editor)
                && let Some(session) = self.engine.session_mut(&item.id)
            {
                session.pause_countdown(now());
            }
        }
        self.engine.pin(self.items.first().map(|item| &item.id).filter(|_| head_is_in_editor));
        self.finish_corrections();
        for delivery in self.engine.poll(now()) {
            self.pass_on(&delivery);
        }
        self.update_items();
    }

    /// Calls that block come first, in order, and then the live interview that was last added to.
    pub fn put_most_urgent_first(&mut self) {
        self.items.sort_by_cached_key(|item| {
            let session = self.engine.session(&item.id)?;
            let (is_live, is_resting) =
                (session.interview().is_live(), !session.interview().wants_person());
            let order = if is_live { -item.called_at } else { item.called_at };
            Some((is_resting, is_resting && !is_design_interview(session), is_live, order))
        });
    }

    /// Also says whether the person is to be told how the call is handled.
    fn start(&mut self, call: &ToolCall) -> Result<(Started, bool)> {
        self.load_settings();
        let (format, folder, now) = (format_of(call), &self.asker.folder, now());
        let written = if call.tool.is_some() { &call.arguments } else { DEMO };
        let design_interview = self.design_interview();
        let ReadCall { call: read, policy, is_verbose } = arguments::of_tool(
            format,
            written,
            (folder, design_interview.as_deref()),
            &self.settings,
        )?;
        let asker = match call.tool {
            Some(_) => self.asker.clone(),
            // An asker of its own, so that its answers never reach the model.
            None => Asker::at(AskerId::unique(AskerId::DEMO_HOST, AskerKind::Extension), folder),
        };
        let options = CallOptions {
            ways: CallWays::default(),
            wait: Wait { until: call.interrupted.then_some(now), alone_until: Some(now) },
            arguments: call.tool.as_ref().map(|_| call.arguments.clone()),
            result_format: Some(format.name()),
            tool_prefers_form: format == ResultFormat::Interview,
            origin: Origin {
                said: call.said.clone(),
                conversation_name: call.session_name.clone(),
                pane: tmux::current_pane(),
            },
        };
        let settings = Settings { policy, ..self.settings.clone() };
        Ok((self.engine.ask(&asker, read, options, &settings, now)?, is_verbose))
    }

    /// A session has one design interview at a time, so an earlier one is closed.
    fn start_design_interview(&mut self, idea: &str, restarts: Option<bool>) -> Result<Grilled> {
        let store = self.engine.store()?;
        let (id, reply) = grill::start(idea, restarts, (&store, &self.asker), &self.settings)?;
        let Some(id) = id else { return Ok(reply) };
        if let Some(earlier) = self.design_interview().filter(|earlier| *earlier != id) {
            self.engine.withdraw(&earlier);
        }
        self.engine.follow(&self.asker, &id, &self.settings, now())?;
        Ok(reply)
    }

    /// One notice for those of these lines that the person has not been told yet.
    pub fn warn_once(&mut self, mut lines: Vec<String>) {
        lines.retain(|line| self.warned.insert(line.clone()));
        if !lines.is_empty() {
            self.outbox.push(notice(&lines.join("\n"), true));
        }
    }

    fn pass_on(&mut self, delivery: &Delivery) {
        self.offer_plan(delivery);
        let interview = &delivery.record.interview;
        // A plan ends the interview from the model's side, not from another surface.
        let has_plan = interview.live.as_ref().is_some_and(|live| live.plan.is_some());
        if self.has_ui && delivery.ended_elsewhere && !interview.is_open() && !has_plan {
            self.tell_once(notice(&ending_line(interview, true), false));
        }
        if self.has_ui && !interview.is_open() {
            self.warn_once(unsent_lines(interview));
        }
        let call = self.calls.extract_if(.., |call| Some(call.id) == delivery.call).next();
        self.outbox.push(match call {
            Some(call) => results::returned(call.number, call.format, delivery),
            None => results::message(delivery, self.has_ui),
        });
    }

    /// Makes the items those interviews that the engine has open, and keeps their order.
    fn update_items(&mut self) {
        let open = self.engine.interviews().map(|(session, place)| {
            let is_in_form = matches!(place, Place::Form { .. });
            (
                session.id().clone(),
                session.record().created_at,
                session.has_private_store(),
                is_in_form,
            )
        });
        let open: Vec<_> = open.collect();
        for ended in self.items.extract_if(.., |item| open.iter().all(|(id, ..)| *id != item.id)) {
            self.outbox.extend(ended.relay.into_iter().flat_map(ModelRelay::stop_all));
        }
        for (id, called_at, has_private_store, is_in_form) in open {
            if let Some(item) = self.items.iter_mut().find(|item| item.id == id) {
                item.is_in_form = is_in_form;
                continue;
            }
            let mut relay = None;
            if self.relays_models
                && !has_private_store
                && let Some(store) = self.engine.store().or_log("open the store")
            {
                relay = Some(ModelRelay::start(store, &id, self.wake.clone()));
            }
            let tasks = SessionTasks::new(&self.settings.assist, self.wake.clone());
            self.items.push(Item { id, is_in_form, relay, tasks, called_at });
        }
    }

    /// Read for each call, so that a change holds from the next question.
    pub(super) fn load_settings(&mut self) {
        let (settings, problems) = querent_config::load(Some(&self.asker.folder));
        self.settings = settings;
        for problem in problems {
            self.tell_once(notice(&problem, true));
        }
    }

    pub(super) fn tell_once(&mut self, notice: FromBridge) {
        if !self.outbox.contains(&notice) {
            self.outbox.push(notice);
        }
    }
}

pub fn notice(words: &str, warns: bool) -> FromBridge {
    FromBridge::Notice { text: text::clean(words), warns }
}

fn format_of(call: &ToolCall) -> ResultFormat {
    call.tool
        .as_deref()
        .map_or(ResultFormat::AskUser, |name| ResultFormat::of_tool(name).unwrap_or_default())
}

fn is_design_interview(session: &Session) -> bool {
    session.is_open() && session.interview().idea().is_some()
}
