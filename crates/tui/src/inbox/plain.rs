//! The inbox as numbered lines, with no escape codes or redrawing.

use querent_core::{Millis, text};

use super::{Inbox, InboxAction, Item};

/// Typed in an interview, it goes back to the list.
const WAY_BACK: &str = "/inbox";

const HELP: &str = "Type a number to open it, /dismiss and a number, /list, /recent or /quit.";
const RECENT_HELP: &str = "Type a number to correct or reopen it, or /list to go back.";

pub enum InboxCommand {
    List,
    Act(InboxAction),
}

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("{HELP}")]
    Unknown,
    #[error("Number {0} is not pending. /list says what is.")]
    NotPending(usize),
}

/// An interview keeps its number, and no other gets it: a list that was read out a minute ago
/// must still hold.
#[derive(Default)]
pub struct Numbers(Vec<String>);

impl Numbers {
    pub fn list(&mut self, inbox: &Inbox, now: Millis) -> String {
        let note = inbox.footnote.as_ref().map(|note| format!("{note}\n")).unwrap_or_default();
        if let Some(recent) = &inbox.recent {
            let rows: String =
                recent.iter().map(|it| format!("\n  {}", self.row(it, now))).collect();
            return format!("Recent, {} ended:{rows}\n{RECENT_HELP}", recent.len());
        }
        if inbox.items.is_empty() {
            return format!(
                "{note}No questions are waiting. New ones come up here; /recent lists those that have ended, and /quit leaves."
            );
        }
        let rows: Vec<String> = inbox.items.iter().map(|item| self.row(item, now)).collect();
        format!("Inbox, {} pending:\n  {}\n{note}{HELP}", rows.len(), rows.join("\n  "))
    }

    pub fn arrival(&mut self, item: &Item, now: Millis) -> String {
        format!("New in the inbox: {}", self.row(item, now))
    }

    /// What a typed line asks for.
    pub fn read_command(
        &self,
        line: &str,
        inbox: &mut Inbox,
        now: Millis,
    ) -> Result<InboxCommand, CommandError> {
        inbox.come_back(now);
        let line: String = line.trim().chars().map(text::half_width).collect();
        match (line.as_str(), line.strip_prefix("/dismiss ")) {
            ("/quit", _) => Ok(InboxCommand::Act(InboxAction::Leave)),
            ("/recent", _) => Ok(InboxCommand::Act(InboxAction::ListRecent)),
            ("" | "/list" | WAY_BACK, _) => {
                inbox.show_recent(None);
                Ok(InboxCommand::List)
            }
            (_, Some(number)) => {
                Ok(InboxCommand::Act(InboxAction::Dismiss(self.find(number, inbox)?)))
            }
            (number, None) => Ok(InboxCommand::Act(InboxAction::Open(self.find(number, inbox)?))),
        }
    }

    fn find(&self, number: &str, inbox: &Inbox) -> Result<Item, CommandError> {
        let number: usize = number.trim().parse().map_err(|_| CommandError::Unknown)?;
        let id = number.checked_sub(1).and_then(|at| self.0.get(at));
        let mut items = inbox.items.iter().chain(inbox.recent.iter().flatten());
        let item = items.find(|item| Some(&item.id) == id);
        item.cloned().ok_or(CommandError::NotPending(number))
    }

    fn row(&mut self, item: &Item, now: Millis) -> String {
        let at = self.0.iter().position(|id| *id == item.id).unwrap_or_else(|| {
            self.0.push(item.id.clone());
            self.0.len() - 1
        });
        format!("{}. {}", at + 1, describe(item, now))
    }
}

/// Whether `line` is a command of the list. These work in an interview too, since one may have come
/// up by itself.
pub fn is_command(line: &str) -> bool {
    let line: String = line.trim().chars().map(text::half_width).collect();
    let dismissed = line.strip_prefix("/dismiss ");
    [WAY_BACK, "/list", "/recent", "/quit"].contains(&line.as_str())
        || dismissed.is_some_and(|number| number.trim().parse::<usize>().is_ok())
}

/// What is said as an interview comes up.
pub fn introduce(item: &Item, now: Millis) -> String {
    format!("{}\n{WAY_BACK} goes back to the list.", describe(item, now))
}

fn describe(item: &Item, now: Millis) -> String {
    let Item { title, agent, machine, project, branch, .. } = item;
    let machine = if machine.is_empty() { String::new() } else { format!(" at {machine}") };
    let branch = if branch.is_empty() { String::new() } else { format!(" on {branch}") };
    let age = match item.age(now) {
        None => "just now".to_owned(),
        Some((1, unit)) => format!("1 {unit} ago"),
        Some((count, unit)) => format!("{count} {unit}s ago"),
    };
    let started = if item.has_input { ", started" } else { "" };
    let idle_reason =
        item.idle_reason().map(|idle_reason| format!(", {idle_reason}")).unwrap_or_default();
    format!("{title} ({agent}{machine} in {project}{branch}, {age}{started}{idle_reason})")
}
