//! How a call gets to its interview, and that interview to the person.

use std::rc::Rc;

use querent_answering::{
    Answering, Asker, InterviewId, Record, Role, Session, SessionRole, Subscription,
};
use querent_config::{Settings, Ui};
use querent_core::{Call, Interview, Millis, Origin};
use querent_desktop::browser::{self, FormLink, server};
use querent_store::{Start, Store};
use querent_system::{Loggable, OrLog};

use crate::call::Wait;
use crate::delivery::CallId;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::held::{Held, collects_for};
use crate::live_call::{self, LiveCallOutcome};
use crate::place::{FormPolicy, HostSurface, Place, Situation, choose_place};
use crate::reach::CallWays;
use crate::{documents, repeat, secrets};

#[derive(Default)]
pub struct CallOptions {
    pub wait: Wait,
    /// The call as the model wrote it, for the person's alert command.
    pub arguments: Option<String>,
    /// The name of the format that its result is wanted in.
    pub result_format: Option<&'static str>,
    pub tool_prefers_form: bool,
    pub ways: CallWays,
    /// As the host gives it. It is cleaned and cut short here.
    pub origin: Origin,
}

pub struct Started {
    pub call: CallId,
    pub id: InterviewId,
    pub place: Place,
    /// Set if this call tried to open the form.
    pub form: Option<anyhow::Result<FormLink>>,
}

impl Engine {
    /// Starts, joins or adds to the interview that a call is for.
    pub fn ask(
        &mut self,
        asker: &Asker,
        mut call: Call,
        options: CallOptions,
        settings: &Settings,
        now: Millis,
    ) -> Result<Started> {
        self.end_aborted_calls(now);
        self.prepare_reviews(&mut call, asker).inspect_err(Error::log_refusal)?;
        let checked = secrets::check_destinations(&call.request, asker);
        checked.map_err(Error::from).inspect_err(Error::log_refusal)?;
        let author = asker.id.author();
        let found = match call.request.interview.as_deref().map(InterviewId::from) {
            None => self.start(asker, call, &options, settings, now),
            Some(id) => self.store().and_then(|store| {
                let by = (author.as_deref(), &settings.converge_keywords[..]);
                let (record, outcome) =
                    live_call::apply(&store, &id, call, by, &options.origin, now)?;
                Ok((self.hold(store, record, None, asker, settings, now)?, Some(outcome)))
            }),
        };
        let (position, outcome) = found.inspect_err(Error::log_refusal)?;
        self.held[position].reach.ways = options.ways.clone();
        Ok(self.add_call(position, outcome, options, now))
    }

    /// Waits for an interview that was asked earlier, by anybody.
    pub fn collect(
        &mut self,
        caller: &Asker,
        id: &InterviewId,
        wait: Wait,
        settings: &Settings,
        now: Millis,
    ) -> Result<Started> {
        let position = self.watch(caller, id, settings, now).inspect_err(Error::log_refusal)?;
        // Only a call that asks opens a pane or a dialog, so one that the person closed stays closed.
        let ways = &mut self.held[position].reach.ways;
        (ways.tmux, ways.has_dialog) = (None, false);
        Ok(self.add_call(position, None, CallOptions { wait, ..CallOptions::default() }, now))
    }

    /// Awaits an interview with no call, so that what comes of it is delivered as a message.
    pub fn follow(
        &mut self,
        caller: &Asker,
        id: &InterviewId,
        settings: &Settings,
        now: Millis,
    ) -> Result<()> {
        let known = self.held.len();
        let position = self.watch(caller, id, settings, now)?;
        if self.held.len() > known {
            // No window opens for an interview that is only picked up again.
            let ui = settings.ui.filter(|ui| *ui != Ui::Browser);
            self.held[position].reach.place =
                self.choose_place(position, false, &Settings { ui, ..settings.clone() });
            self.held[position].session.pause_countdown(now);
        }
        Ok(())
    }

    /// What this asker left open, or never read, and that no other process of it waits for.
    pub fn outstanding(&mut self, asker: &Asker) -> Result<Vec<InterviewId>> {
        let store = self.store()?;
        let is_free =
            |it: &Record| it.interview.is_live() || !store.is_present(Role::Asker(&it.id));
        Ok(store.outstanding(&asker.id)?.into_iter().filter(is_free).map(|it| it.id).collect())
    }

    /// Finds another place for an interview, because the host's own surface cannot be opened.
    pub fn move_off_host(&mut self, started: &mut Started, now: Millis) {
        self.host.surface = HostSurface::None;
        if let Some(position) = self.held.iter().position(|held| *held.session.id() == started.id) {
            self.held[position].host = self.host;
            (started.place, started.form) = self.show(position, false, 0, now);
        }
    }

    /// Finds another place for an interview whose dialog the host has closed, and lets the call return.
    pub fn move_off_dialog(&mut self, call: CallId, id: &InterviewId, now: Millis) {
        if let Some(position) = self.held.iter().position(|held| held.session.id() == id) {
            self.held[position].reach.ways.has_dialog = false;
            self.show(position, false, 0, now);
        }
        self.release(call, now);
    }

    fn prepare_reviews(&mut self, call: &mut Call, asker: &Asker) -> Result<()> {
        documents::copy_files(&mut call.request, &asker.folder)?;
        if documents::has_review(&call.request)
            && let Ok(store) = self.store()
        {
            documents::find_rounds(&mut call.request, &store, asker);
        }
        Ok(())
    }

    fn start(
        &mut self,
        asker: &Asker,
        call: Call,
        options: &CallOptions,
        settings: &Settings,
        now: Millis,
    ) -> Result<(usize, Option<LiveCallOutcome>)> {
        let is_reopened = !call.saved.is_empty();
        let mut interview = Interview::new(call, settings.policy, now);
        std::sync::Arc::make_mut(&mut interview.meta).result_format =
            options.result_format.map(String::from);
        interview.set_origin(&options.origin);
        interview.credit_to(asker.id.author().as_deref().filter(|_| interview.is_live()));
        let outcome = interview.is_live().then(|| LiveCallOutcome::by_starting(&interview));
        let (fingerprint, wake) = (repeat::fingerprint(&interview, is_reopened), self.wake.clone());
        let start_in = |store: Rc<Store>| {
            let choose = |earlier: &[_]| repeat::choose_start(&asker.id, is_reopened, earlier, now);
            let started =
                store.start_call((asker, &fingerprint), interview.clone(), wake.clone(), choose)?;
            Ok((store, started))
        };
        let mut store_error = None;
        let (store, (record, presence, start)) = match self.store().and_then(start_in) {
            // The host can ask by itself, and hand the answers over from memory.
            Err(error) if self.can_do_without_store(settings) => {
                store_error = Some(error);
                start_in(Rc::new(Store::in_memory()?))?
            }
            started => started?,
        };
        let (id, kind, questions) = (&record.id, asker.id.kind, record.interview.entries.len());
        tracing::info!(%id, host = asker.id.host, ?kind, questions, ?start, "call started");
        if !matches!(start, Start::Join(_) | Start::Reuse(_)) {
            store.copy_attachments(&record, now).or_log("copy the attachments of drafts");
        }
        let position = self.hold(store, record, Some(Box::new(presence)), asker, settings, now)?;
        if let Some(error) = store_error {
            self.held[position].session.set_private_store(&error);
            error.log("use the store");
        }
        Ok((position, outcome))
    }

    fn watch(
        &mut self,
        caller: &Asker,
        id: &InterviewId,
        settings: &Settings,
        now: Millis,
    ) -> Result<usize> {
        let store = self.store()?;
        let record = store.get(id)?;
        self.hold(store, record, None, caller, settings, now)
    }

    /// The interview's position in `self.held`, which an earlier call may already have given it.
    fn hold(
        &mut self,
        store: Rc<Store>,
        record: Record,
        watch: Option<Subscription>,
        caller: &Asker,
        settings: &Settings,
        now: Millis,
    ) -> Result<usize> {
        if self.host.outlives_calls
            && record.interview.is_live()
            && !store.is_reader(&record.id, &caller.id)?
        {
            // It may be the asker in a new process. Anybody else hears what happens from now on.
            if collects_for(&store, caller, &record.asker) {
                store.change_asker(&record.id, caller)?;
            } else {
                store.cursor(&record, &caller.id)?;
            }
        }
        let is_it = |held: &Held| *held.session.id() == record.id && held.caller.id == caller.id;
        if let Some(position) = self.held.iter().position(is_it) {
            self.held[position].settings = settings.clone();
            self.held[position].session.tick(now);
            return Ok(position);
        }
        let watch =
            watch.unwrap_or_else(|| store.watch(Role::Asker(&record.id), self.wake.clone()));
        let session = Session::watching(
            store.clone(),
            record,
            SessionRole::Asker,
            settings.debounce_ms.into(),
            watch,
        );
        self.held.push(Held::new(session, store, caller, self.host, settings));
        Ok(self.held.len() - 1)
    }

    fn add_call(
        &mut self,
        position: usize,
        outcome: Option<LiveCallOutcome>,
        mut options: CallOptions,
        now: Millis,
    ) -> Started {
        self.last_call += 1;
        let (call, held) = (CallId(self.last_call), &mut self.held[position]);
        let (id, mut questions) =
            (held.session.id().clone(), held.session.interview().entries.len());
        if let Some(outcome) = &outcome {
            (options.wait.until, questions) = (Some(now), outcome.asked.len());
        }
        held.arguments = options.arguments.or(held.arguments.take());
        let (place, form) = self.show(position, options.tool_prefers_form, questions, now);
        if place == Place::HostDialog {
            // The dialog would close with its call, and take what is typed in it along.
            options.wait.until = None;
        }
        self.held[position].add_call(call, options.wait, outcome);
        Started { call, id, place, form }
    }

    /// Chooses the interview's place, and opens the form if that is called for.
    fn show(
        &mut self,
        position: usize,
        tool_prefers_form: bool,
        new_questions: usize,
        now: Millis,
    ) -> (Place, Option<anyhow::Result<FormLink>>) {
        let settings = self.held[position].settings.clone();
        let place = self.choose_place(position, tool_prefers_form, &settings);
        let held = &mut self.held[position];
        let (id, web) = (held.session.id().clone(), &settings.web);
        held.reach.place = place;
        match place {
            _ if !held.session.interview().wants_person() => {}
            Place::Host if settings.alerts.opens_browser_for(new_questions) => {
                browser::open_unasked(&id, web)
            }
            Place::Pane if !held.reach.open_pane(&held.session) => {
                held.reach.ways.tmux = None;
                return self.show(position, tool_prefers_form, new_questions, now);
            }
            Place::Form { .. } => return (place, held.reach.open_form(&held.session, web, now)),
            _ => held.reach.serve_bookmark(&held.session, &settings, now),
        }
        (place, None)
    }

    fn choose_place(&self, position: usize, tool_prefers_form: bool, settings: &Settings) -> Place {
        let Held { session, reach, .. } = &self.held[position];
        let has_store = session.warning().is_none();
        let has_inbox = session.api().is_attended(session.id());
        let situation = Situation {
            has_tmux: reach.ways.tmux.is_some() && settings.tmux_pane,
            has_dialog: reach.ways.has_dialog,
            ..self.situation(settings, tool_prefers_form, has_store, has_inbox)
        };
        let place = choose_place(self.host, situation);
        tracing::info!(id = %session.id(), ?place, is_attended = has_inbox, "place chosen");
        place
    }

    fn can_do_without_store(&self, settings: &Settings) -> bool {
        choose_place(self.host, self.situation(settings, false, false, false)) == Place::Host
    }

    fn situation(
        &self,
        settings: &Settings,
        tool_prefers_form: bool,
        has_store: bool,
        has_inbox: bool,
    ) -> Situation {
        let has_desktop = browser::has_desktop();
        let could_matter = has_desktop && has_inbox && self.host.form == FormPolicy::OnDesktop;
        Situation {
            ui: settings.ui,
            tool_prefers_form,
            has_store,
            has_desktop,
            can_open_window: browser::can_open_window(),
            has_tmux: false,
            has_dialog: false,
            has_inbox,
            is_server_running: could_matter && server::is_serving(),
        }
    }
}
