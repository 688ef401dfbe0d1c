//! opencode's `question` tool, through the plugin in `setup/opencode-plugin.ts`. The plugin writes
//! the question as a line. If opencode's dialog is answered it writes the answers as another, and
//! when that closes in any way, it ends the input.

use std::path::PathBuf;

use anyhow::{Result, bail};
use querent_core::{Millis, Origin};
use querent_desktop::tmux;
use querent_system::events::{Event, Events};
use serde::Deserialize;
use serde_json::{Value, json};

use super::question::HostQuestion;
use super::replies::{Reply, delivered_replies};

#[derive(Deserialize)]
struct Input {
    questions: Value,
    session: Option<String>,
    folder: Option<PathBuf>,
    #[serde(default)]
    origin: Origin,
}

pub fn run() -> Result<()> {
    let events = Events::listen()?;
    events.forward_lines(std::io::stdin());
    let Input { mut questions, session, folder, origin } = loop {
        match events.next(Millis::MAX)? {
            Some(Event::Line(line)) => break serde_json::from_str(&line)?,
            Some(Event::BadLine(_) | Event::Interrupt) => bail!("no question came"),
            _ => {}
        }
    };
    let mut question = HostQuestion::new(("opencode", session), folder, &mut questions, &events)?;
    let origin = Origin { pane: tmux::current_pane(), ..origin };
    question.ask(origin, &events, on_event, |asked, delivery| {
        Ok(json!(delivered_replies(asked, delivery)?.into_iter().map(labels).collect::<Vec<_>>()))
    })
}

fn on_event(question: &mut HostQuestion, event: Option<Event>) -> Result<bool> {
    if let Some(Event::Line(line)) = &event {
        let answers: Vec<Vec<String>> = serde_json::from_str(line)?;
        question.record(|position| answers.get(position).cloned().unwrap_or_default())?;
    }
    Ok(matches!(event, Some(Event::Interrupt)))
}

/// An answer is a list of labels, so the notes go as one more.
fn labels(Reply { mut parts, notes, .. }: Reply) -> Vec<String> {
    parts.extend((!notes.is_empty()).then(|| format!("(notes: {})", notes.join("\n"))));
    parts
}
