//! Claude Code's `AskUserQuestion` and `ExitPlanMode`. The `PermissionRequest` hook runs beside their
//! dialog, and is not told when that is answered, so the `PostToolUse` hook closes the interview.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use querent_core::{Millis, Origin};
use querent_desktop::tmux;
use querent_system::events::{Event, Events};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::claude_plan::{self, Plan};
use super::question::HostQuestion;
use super::replies::{Asked, Reply, delivered_replies};
use crate::claude_transcript;
use crate::setup::claude_plugin;

const TOOL: &str = "AskUserQuestion";
const ASKS: &str = "PermissionRequest";
const ANSWERED: &str = "PostToolUse";

#[derive(Deserialize)]
struct Input {
    hook_event_name: String,
    tool_name: String,
    tool_input: Map<String, Value>,
    #[serde(default)]
    tool_response: Value,
    cwd: Option<PathBuf>,
    session_id: Option<String>,
    transcript_path: Option<PathBuf>,
}

pub fn run() -> Result<()> {
    let events = Events::listen()?;
    let input = read_input(&events)?;
    ensure!([ASKS, ANSWERED].contains(&input.hook_event_name.as_str()), "not ours to answer");
    ensure!(!claude_plugin::is_duplicate_hook(&input.hook_event_name), "another hook has it");
    match input.tool_name.as_str() {
        TOOL => ask_questions(input, &events),
        claude_plan::TOOL => review_plan(input, &events),
        _ => bail!("not ours to answer"),
    }
}

fn review_plan(input: Input, events: &Events) -> Result<()> {
    let (given, response) = (json!(input.tool_input), &input.tool_response);
    let either = |own: &str, other: &str| {
        Some(&response[own]).filter(|it| it.is_string()).unwrap_or(&given[other])
    };
    let plan = Plan::read(either("plan", "plan"), either("filePath", "planFilePath"))?;
    let call = (plan.call.clone(), given.to_string());
    let mut question =
        HostQuestion::of_call(("claude", input.session_id), input.cwd, call, events)?;
    if input.hook_event_name == ANSWERED {
        let Some(context) = plan.conclude(&mut question)? else { return Ok(()) };
        let output = json!({"hookEventName": ANSWERED, "additionalContext": context});
        return Ok(writeln!(io::stdout(), "{}", json!({"hookSpecificOutput": output}))?);
    }
    question.ask(origin(input.transcript_path), events, has_closed, |_, delivery| {
        plan.decision(input.tool_input, delivery).map(with_decision)
    })
}

fn ask_questions(mut input: Input, events: &Events) -> Result<()> {
    let questions = input.tool_input.get_mut("questions").context("no questions")?;
    let written = Vec::<Asked>::deserialize(&*questions)?;
    let mut question =
        HostQuestion::new(("claude", input.session_id), input.cwd, questions, events)?;
    let texts: HashSet<_> = question.asked.iter().map(|it| &it.question).collect();
    ensure!(texts.len() == written.len(), "answers go by a question's text, and two are equal");

    if input.hook_event_name == ANSWERED {
        let response = &input.tool_response;
        // Claude Code goes on by itself when the person has been away for long.
        let is_persons = response["afkTimeoutMs"].is_null();
        return question.record(|position| {
            let answer = response["answers"][&written[position].question].as_str();
            answer
                .filter(|_| is_persons)
                .map(|it| split(it, &written[position]))
                .unwrap_or_default()
        });
    }
    question.ask(origin(input.transcript_path), events, has_closed, |asked, delivery| {
        Ok(output(input.tool_input, asked, delivered_replies(asked, delivery)?))
    })
}

fn origin(transcript: Option<PathBuf>) -> Origin {
    let said = transcript.as_deref().map(claude_transcript::read_origin).unwrap_or_default();
    Origin { pane: tmux::current_pane(), ..said }
}

fn has_closed(_: &mut HostQuestion, event: Option<Event>) -> Result<bool> {
    Ok(matches!(event, Some(Event::Interrupt)))
}

/// Through `events`, so that a signal ends the reading too.
fn read_input(events: &Events) -> Result<Input> {
    events.forward_lines(io::stdin());
    let mut text = String::new();
    loop {
        match events.next(Millis::MAX)? {
            Some(Event::Line(line)) => text += &line,
            Some(Event::BadLine(why)) => bail!(why),
            Some(Event::Interrupt) => return Ok(serde_json::from_str(&text)?),
            _ => {}
        }
    }
}

/// The tool's input with `answers` and `annotations`, in place of any that the model wrote.
fn output(mut input: Map<String, Value>, asked: &[Asked], replies: Vec<Reply>) -> Value {
    let (mut answers, mut annotations) = (Map::new(), Map::new());
    for (Asked { question, .. }, Reply { parts, notes, preview }) in asked.iter().zip(replies) {
        answers.insert(question.clone(), parts.join(", ").into());
        let notes = (!notes.is_empty()).then(|| ("notes".to_owned(), notes.join("\n").into()));
        let preview = preview.map(|preview| ("preview".to_owned(), preview.into()));
        let annotation: Map<String, Value> = notes.into_iter().chain(preview).collect();
        if !annotation.is_empty() {
            annotations.insert(question.clone(), annotation.into());
        }
    }
    input.extend([("answers".into(), answers.into()), ("annotations".into(), annotations.into())]);
    with_decision(json!({"behavior": "allow", "updatedInput": input}))
}

fn with_decision(decision: Value) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": ASKS, "decision": decision}})
}

/// The ticks of a `multiSelect` come as one string: labels joined by commas, and then own words.
/// A part with a comma is a JSON string.
fn split(answer: &str, asked: &Asked) -> Vec<String> {
    let (mut parts, mut rest) = (Vec::new(), answer);
    while asked.takes_several && !rest.is_empty() {
        let after = |label: &str| {
            let quoted = json!(label).to_string();
            let rest = rest.strip_prefix(&quoted).or(rest.strip_prefix(label))?;
            if rest.is_empty() { Some(rest) } else { rest.strip_prefix(", ") }
        };
        let leading = asked.labels().filter_map(|label| Some((label, after(label)?)));
        let Some((label, after)) = leading.max_by_key(|(label, _)| label.len()) else { break };
        parts.push(label.to_owned());
        rest = after;
    }
    let unquoted = serde_json::from_str::<String>(rest).ok().filter(|_| asked.takes_several);
    parts.extend(unquoted.or((!rest.is_empty()).then(|| rest.to_owned())));
    parts
}
