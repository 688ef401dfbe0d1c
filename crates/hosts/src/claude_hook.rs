//! `querent hook claude`: Claude Code's own `AskUserQuestion`, answered from the inbox.
//!
//! Printing nothing and exiting 0 hands the question back to Claude Code's dialog, so that is how
//! everything ends but a person's answers.

use std::collections::HashSet;
use std::io::{self, Write};
use std::panic;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use querent_answering::{Asker, AskerId, AskerKind};
use querent_asking::{
    CallOptions, Capabilities, Delivery, Engine, FormPolicy, HostSurface, Started, read_call,
};
use querent_config::folders;
use querent_core::text::{clean, quote, seems_to_hold};
use querent_core::{AnswerReport, AnswerStatus, Content, Millis, Question, Selected, State, Via};
use querent_desktop::alerts::terminal;
use querent_system::events::{Event, Events};
use querent_system::now;
use serde::Deserialize;
use serde_json::{Map, Value, json};

const HOST: &str = "claude";
const EVENT: &str = "PreToolUse";
const TOOL: &str = "AskUserQuestion";

/// How the answers begin that are not a choice. A label must not pass for one.
const REMARKS: [&str; 4] = ["(none of the options)", "(an image;", "(not decided:", "(skipped:"];

const CAPABILITIES: Capabilities = Capabilities {
    surface: HostSurface::Dialog,
    form: FormPolicy::Never,
    shows_link: false,
    outlives_calls: false,
    takes_messages: false,
};

/// An inbox that closes wakes nobody, and the person is on their way back to Claude Code.
const POLL_INTERVAL: Millis = 200;

#[derive(Deserialize)]
struct Input {
    hook_event_name: String,
    tool_name: String,
    tool_input: Map<String, Value>,
    cwd: Option<PathBuf>,
    session_id: Option<String>,
}

/// A question in Claude Code's own words, which its answer has to repeat exactly.
#[derive(Deserialize)]
struct Asked {
    question: String,
    #[serde(default)]
    options: Vec<Value>,
}

pub fn run() {
    panic::set_hook(Box::new(|panic| tracing::error!(at = ?panic.location(), "the hook panicked")));
    if let Ok(Err(why)) = panic::catch_unwind(answer) {
        // Only these words are known to quote nothing of the call.
        let why = why.downcast_ref::<&'static str>().unwrap_or(&"the call cannot be taken");
        tracing::info!(why, "left to Claude Code's own dialog");
    }
}

fn answer() -> Result<()> {
    let events = Events::listen()?;
    let Input { hook_event_name, tool_name, mut tool_input, cwd, session_id } =
        read_input(&events)?;
    ensure!(hook_event_name == EVENT && tool_name == TOOL, "not ours to answer");
    let questions = tool_input.get_mut("questions").context("no questions")?;
    clean_strings(questions);
    let asked = Vec::<Asked>::deserialize(&*questions)?;
    let texts: HashSet<_> = asked.iter().map(|it| &it.question).collect();
    ensure!(texts.len() == asked.len(), "answers go by a question's text, and two are equal");
    let call = read_call(json!({"questions": questions}).to_string().as_bytes(), None)?;

    let folder = cwd.map_or_else(folders::current, Ok)?;
    // Standard error would go to the model, so `querent doctor` is left to report any problem.
    let (settings, _) = querent_config::load(Some(&folder));
    let asker = match session_id {
        Some(session) => AskerId::new(HOST, AskerKind::Hook, session),
        None => AskerId::unique(HOST, AskerKind::Script),
    };
    let asker = Asker::at(asker, &folder);
    let options =
        CallOptions { arguments: Some(json!(tool_input).to_string()), ..Default::default() };
    terminal::route(terminal::to_agents_terminal);
    let mut engine = Engine::new(CAPABILITIES, events.waker());
    let Started { call, id, .. } = engine.ask(&asker, call, options, &settings, now())?;

    // However this ends, the question leaves the inbox. Its drafts are kept.
    let delivery = wait(&mut engine, &events).inspect_err(|_| engine.withdraw(&id))?;
    let printed = replies(&asked, &delivery).and_then(|replies| {
        tool_input.extend(replies);
        let output = json!({"hookEventName": EVENT, "permissionDecision": "allow", "updatedInput": tool_input});
        Ok(writeln!(io::stdout(), "{}", json!({"hookSpecificOutput": output}))?)
    });
    match printed {
        Ok(()) => engine.acknowledge_call(call, now()),
        Err(_) => {
            tracing::info!(%id, "the person gave no answers that the hook can pass on");
            engine.disconnect(call, now());
        }
    }
    printed
}

/// The answers repeat questions, labels and previews, which must hold only what the person saw.
fn clean_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = clean(text),
        Value::Array(items) => items.iter_mut().for_each(clean_strings),
        Value::Object(members) => members.values_mut().for_each(clean_strings),
        _ => {}
    }
}

/// Through `events`, so that a signal ends the reading too.
fn read_input(events: &Events) -> Result<Input> {
    events.forward_lines(std::io::stdin());
    let mut text = String::new();
    loop {
        match events.next(Millis::MAX)? {
            Some(Event::Line(line)) => text += &line,
            Some(Event::BadLine(why)) => return Err(why.into()),
            Some(Event::Interrupt) => return Ok(serde_json::from_str(&text)?),
            _ => {}
        }
    }
}

fn wait(engine: &mut Engine, events: &Events) -> Result<Delivery> {
    loop {
        if let Some(delivery) = engine.poll(now()).pop() {
            return Ok(delivery);
        }
        engine.update_alerts(|_| true);
        if let Some(Event::Interrupt) = events.next(now() + POLL_INTERVAL)? {
            bail!("interrupted");
        }
    }
}

/// The `answers` and `annotations` of the tool's input, in place of any that the model wrote.
fn replies(asked: &[Asked], delivery: &Delivery) -> Result<[(String, Value); 2]> {
    let (interview, report) = (&delivery.record.interview, delivery.report());
    let by_person = matches!(interview.state, State::Submitted(via) if via != Via::Cli)
        && report.answers.iter().all(|it| it.via != Some(Via::Cli));
    ensure!(by_person && report.answers.len() == asked.len(), "the person did not submit");
    let says_something =
        |it: &AnswerReport| it.status == AnswerStatus::Discuss || it.content != Content::default();
    ensure!(report.answers.iter().any(says_something) || !report.notes.is_empty(), "all skipped");

    let (mut answers, mut annotations) = (Map::new(), Map::new());
    let on_the_whole = report.notes.iter().map(|it| format!("On all the questions: {it}"));
    let mut on_the_whole = on_the_whole.chain(report.corrections.iter().map(|it| it.to_text()));
    for ((asked, entry), answer) in asked.iter().zip(&interview.entries).zip(&report.answers) {
        let selected = answer.content.selected.as_deref().unwrap_or_default();
        let own = |chosen, field| asked.field(&entry.question, chosen, field);
        let labels: Vec<&str> =
            selected.iter().map(|it| own(it, "label").unwrap_or(&it.label)).collect();
        answers.insert(asked.question.clone(), words(answer, &labels).into());

        let mut annotation = Map::new();
        let notes: Vec<_> = notes(answer, &labels).chain(&mut on_the_whole).collect();
        if !notes.is_empty() {
            annotation.insert("notes".into(), notes.join("\n").into());
        }
        if let [only] = selected
            && let Some(preview) = own(only, "preview")
        {
            annotation.insert("preview".into(), preview.into());
        }
        if !annotation.is_empty() {
            annotations.insert(asked.question.clone(), annotation.into());
        }
    }
    Ok([("answers".into(), answers.into()), ("annotations".into(), annotations.into())])
}

impl Asked {
    /// A field of the chosen option as it was written, such as a label with its "(Recommended)".
    fn field(&self, read: &Question, chosen: &Selected, name: &str) -> Option<&str> {
        // The reader drops a bare "Other", and positions then differ.
        let own = read.options.iter().filter(|choice| !choice.generated).count();
        let options = Some(&self.options).filter(|it| it.len() == own)?;
        options.get(chosen.index - 1)?[name].as_str()
    }
}

/// An answer is one string. Brackets mark what is neither a label nor the person's own words.
fn words(answer: &AnswerReport, labels: &[&str]) -> String {
    let Content { text, number, attachments, .. } = &answer.content;
    let own = text.clone().or(number.as_ref().map(ToString::to_string));
    let label = |label: &&str| match seems_to_hold(label, &REMARKS) {
        true => quote(label),
        false => (*label).to_owned(),
    };
    let parts: Vec<String> = labels.iter().map(label).chain(own).collect();
    match answer.status {
        AnswerStatus::Answered if !parts.is_empty() => return parts.join(", "),
        AnswerStatus::Answered if attachments.is_empty() => "(none of the options)",
        AnswerStatus::Answered => "(an image; its path is in the notes)",
        AnswerStatus::Discuss => "(not decided: the user wants to talk about this first)",
        _ => "(skipped: nothing was chosen; do not assume an answer)",
    }
    .to_owned()
}

/// The person's note, and whatever the one string cannot hold.
fn notes(answer: &AnswerReport, labels: &[&str]) -> impl Iterator<Item = String> {
    let content = &answer.content;
    let is_joined = labels.len() + usize::from(content.text.is_some()) > 1;
    let is_blurred = is_joined && labels.iter().any(|label| label.contains(','));
    let exact = is_blurred.then(|| format!("Options chosen: {}", json!(labels)));
    let selected = content.selected.iter().flatten().zip(labels);
    let clarified = selected
        .filter_map(|(it, label)| Some(format!("On {}: {}", quote(label), it.note.as_ref()?)));
    let attached = content.attachments.iter().map(|path| format!("Attached image: {path}"));
    let helped = answer.assist_summary().map(|help| format!("The user had model help: {help}"));
    let to_discuss = content.text.iter().filter(|_| answer.status == AnswerStatus::Discuss);
    let to_discuss = to_discuss.map(|text| format!("To talk about: {}", quote(text)));
    content
        .note
        .clone()
        .into_iter()
        .chain(to_discuss)
        .chain(exact)
        .chain(clarified)
        .chain(attached)
        .chain(helped)
}
