//! What stands above pi's editor while the chat has the keyboard.

use querent_config::keys::{Action, Keymap};
use querent_core::document::unstyled;
use querent_core::{Interview, Verdict, text};

use super::grill;
use super::visibility::Visibility;

/// More than a line of any screen shows.
const MAX_PREVIEW_CHARS: usize = 600;

/// What is waiting, and the way to it. `None` if nothing is.
pub fn line(
    interview: &Interview,
    visibility: &Visibility,
    is_chat_requested: bool,
    keys: &Keymap,
) -> Option<String> {
    let (there, here) = if visibility.is_in_form { (" in the browser", " here") } else { ("", "") };
    let open = if interview.is_live() { interview.open_questions() } else { interview.asked() };
    let waiting = format!("{} waiting{there}", text::count(open.len(), "question"));
    let (status, command) = match (interview.idea(), open.is_empty()) {
        (None, true) => return None,
        (None, false) => (waiting, "/questions"),
        (Some(_), true) => (format!("grill: {}", grill::tally(interview)), "/grill-panel"),
        (Some(_), false) => (
            format!("grill: {} · {} open{there}", grill::tally(interview), open.len()),
            "/grill-panel",
        ),
    };
    let purpose = if open.is_empty() { "open".to_owned() } else { format!("answer{here}") };
    let how = match keys.label(Action::Hide) {
        // A command is no use in an editor that holds a message.
        Some(key) if !visibility.is_hidden => key,
        Some(key) => format!("{key} or {command}"),
        None => command.to_owned(),
    };
    let lead = if is_chat_requested { "Write to the agent below · " } else { "" };
    Some(format!("{lead}{status} · {how} to {purpose}"))
}

/// The question that the chat is about, or else the next, and its options on one line.
pub fn preview(interview: &Interview, is_chat_requested: bool) -> Option<(String, String)> {
    let discussed = interview.entries.iter().filter_map(|entry| {
        let decision = entry.response.decision.as_ref().filter(|it| it.verdict == Verdict::Discuss);
        Some((decision?.at, entry)).filter(|_| is_chat_requested)
    });
    let question = match discussed.max_by_key(|(at, _)| *at) {
        Some((_, entry)) => &entry.question,
        None => &interview.entries[interview.next_open(None)?].question,
    };
    let labels: Vec<_> = question.choices().iter().map(|it| unstyled(&it.label)).collect();
    let short = |words: &str| text::one_line(words).chars().take(MAX_PREVIEW_CHARS).collect();
    let warning = question.is_secret().then(|| "A secret: do not type it into the chat".to_owned());
    Some((short(&unstyled(&question.text)), warning.unwrap_or_else(|| short(&labels.join(" · ")))))
}
