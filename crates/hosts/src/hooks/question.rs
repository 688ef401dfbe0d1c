//! One call of a host's own question tool, for as long as its dialog is up.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use querent_answering::{Asker, AskerId, AskerKind, InterviewId, Record};
use querent_asking::{
    CallOptions, Capabilities, Delivery, Engine, FormPolicy, HostSurface, Started, read_call,
};
use querent_config::folders;
use querent_core::text::clean;
use querent_core::{Call, Draft, Millis, Origin, Question, Report};
use querent_desktop::alerts::terminal;
use querent_system::events::{Event, Events};
use querent_system::now;
use serde::Deserialize;
use serde_json::{Value, json};

use super::replies::{Asked, replies};

const CAPABILITIES: Capabilities = Capabilities {
    surface: HostSurface::Dialog,
    form: FormPolicy::Never,
    shows_link: false,
    outlives_calls: false,
    takes_messages: false,
};

/// How soon a host reports the answers that it was given.
const ECHO_TIME: Millis = 5000;

pub struct HostQuestion {
    pub asked: Vec<Asked>,
    asker: Asker,
    call: Call,
    arguments: String,
    engine: Engine,
    /// Its interview, if this process has asked it.
    id: Option<InterviewId>,
}

impl HostQuestion {
    /// Cleans `questions`, since the answers repeat them and must hold only what the person saw.
    pub fn new(
        (host, session): (&str, Option<String>),
        folder: Option<PathBuf>,
        questions: &mut Value,
        events: &Events,
    ) -> Result<Self> {
        clean_strings(questions);
        let arguments = json!({"questions": questions}).to_string();
        let call = read_call(arguments.as_bytes(), None)?;
        let asked = Vec::deserialize(&*questions)?;
        Ok(Self { asked, ..Self::of_call((host, session), folder, (call, arguments), events)? })
    }

    /// For a tool that asks something other than questions. `arguments` are the tool's own.
    pub fn of_call(
        (host, session): (&str, Option<String>),
        folder: Option<PathBuf>,
        (call, arguments): (Call, String),
        events: &Events,
    ) -> Result<Self> {
        let id = match session {
            Some(session) => AskerId::new(host, AskerKind::Hook, session),
            None => AskerId::unique(host, AskerKind::Script),
        };
        Ok(Self {
            asked: Vec::new(),
            asker: Asker::at(id, &folder.map_or_else(folders::current, Ok)?),
            call,
            arguments,
            engine: Engine::new(CAPABILITIES, events.waker()),
            id: None,
        })
    }

    /// Shows it in the inbox, and prints what `output` makes of the answers. `on_event` says
    /// whether the host's dialog has closed.
    pub fn ask(
        &mut self,
        origin: Origin,
        events: &Events,
        mut on_event: impl FnMut(&mut Self, Option<Event>) -> Result<bool>,
        output: impl FnOnce(&[Asked], &Delivery) -> Result<Value>,
    ) -> Result<()> {
        // Standard error would go to the model, so `querent doctor` is left to report any problem.
        let (settings, _) = querent_config::load(Some(&self.asker.folder));
        let options =
            CallOptions { arguments: Some(self.arguments.clone()), origin, ..Default::default() };
        terminal::route(terminal::to_agents_terminal);
        let Started { call, id, .. } =
            self.engine.ask(&self.asker, self.call.clone(), options, &settings, now())?;
        self.id = Some(id.clone());
        // However this ends, the question leaves the inbox. Its drafts are kept.
        let delivery =
            self.wait(events, &mut on_event).inspect_err(|_| self.engine.withdraw(&id))?;
        let printed =
            output(&self.asked, &delivery).and_then(|it| Ok(writeln!(io::stdout(), "{it}")?));
        match printed {
            Ok(()) => self.engine.acknowledge_call(call, now()),
            Err(_) => self.engine.disconnect(call, now()),
        }
        printed
    }

    /// Closes its interview with the answers that the person gave in the host's dialog. `parts_of`
    /// gives the labels and the own words of the question at a position.
    pub fn record(&mut self, parts_of: impl Fn(usize) -> Vec<String>) -> Result<()> {
        let given: Vec<Vec<String>> = (0..self.asked.len()).map(parts_of).collect();
        let mut records = self.equal_calls()?;
        records.retain(|record| self.id.as_ref().is_none_or(|id| *id == record.id));
        // A host shows the dialogs of equal calls in order.
        let (open, mut ended): (Vec<_>, Vec<_>) =
            records.into_iter().partition(|it| it.interview.is_open());
        let (open, ended) = (open.into_iter().next(), ended.pop());
        let is_fresh =
            |it: &Record| it.interview.answered_at().is_some_and(|at| now() - at < ECHO_TIME);
        if ended
            .as_ref()
            .is_some_and(|it| self.is_echo(it, &given) && (open.is_none() || is_fresh(it)))
        {
            return Ok(());
        }
        let Some(record) = open.or(ended) else { return Ok(()) };
        let questions = self.asked.iter().zip(&self.call.request.questions);
        let answers =
            questions.zip(&given).map(|((asked, read), parts)| draft_of(parts, asked, read));
        self.record_drafts(record, answers.collect())
    }

    /// This asker's open and recent interviews with the same questions, oldest first.
    pub fn equal_calls(&mut self) -> Result<Vec<Record>> {
        Ok(self.engine.equal_calls(&self.asker.id, &self.call)?)
    }

    pub fn record_drafts(&mut self, record: Record, answers: Vec<Option<Draft>>) -> Result<()> {
        Ok(self.engine.record_host_answers(record, &self.call, answers, now())?)
    }

    /// Whether these are the answers that Querent gave the host, which reports those too.
    fn is_echo(&self, Record { id, interview, .. }: &Record, given: &[Vec<String>]) -> bool {
        let own = replies(&self.asked, interview, &Report::new(id, interview)).unwrap_or_default();
        own.iter()
            .map(|reply| reply.parts.join(", "))
            .eq(given.iter().map(|parts| parts.join(", ")))
    }

    fn wait(
        &mut self,
        events: &Events,
        on_event: &mut impl FnMut(&mut Self, Option<Event>) -> Result<bool>,
    ) -> Result<Delivery> {
        loop {
            if let Some(delivery) = self.engine.poll(now()).pop() {
                return Ok(delivery);
            }
            self.engine.update_alerts(|_| true);
            let event = events.next(self.engine.next_tick(now()).unwrap_or(Millis::MAX))?;
            if on_event(self, event)? {
                bail!("its dialog has closed");
            }
        }
    }
}

fn draft_of(parts: &[String], asked: &Asked, read: &Question) -> Option<Draft> {
    let (mut draft, mut words) = (Draft::default(), Vec::new());
    for part in parts.iter().map(|part| clean(part)) {
        match asked.position_of(&part, read) {
            Some(option) => draft.selected.push(option),
            None => words.push(part),
        }
    }
    draft.text = words.join(", ");
    // A secret that was typed into the host's own dialog is none of Querent's to keep.
    Some(draft).filter(|draft| !draft.is_empty() && !read.is_secret())
}

fn clean_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = clean(text),
        Value::Array(items) => items.iter_mut().for_each(clean_strings),
        Value::Object(members) => members.values_mut().for_each(clean_strings),
        _ => {}
    }
}
