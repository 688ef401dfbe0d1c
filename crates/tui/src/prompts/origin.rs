//! Where a call came from, for plain prompts that are read away from the agent.

use querent_core::Origin;

use super::wording::indented;
use crate::content::spoken;
use crate::origin;

const SAID: &str = "/said";
const JUMP: &str = "/agent";
/// More than this is long to listen to before every interview.
const EXCERPT_CHARS: usize = 400;

/// What is printed before the first question, and again when a later call changes it.
pub fn describe(origin: &Origin) -> Vec<String> {
    let place = Some(origin::place(origin).join(", ")).filter(|it| !it.is_empty());
    let jump = if origin.pane.is_some() { format!(" {JUMP} goes there.") } else { String::new() };
    let said = origin.said_excerpt(EXCERPT_CHARS).map(|(words, is_cut)| match is_cut {
        true => format!("The agent said: {words}\n{SAID} prints all of it."),
        false => format!("The agent said: {words}"),
    });
    place.map(|place| format!("From {place}.{jump}")).into_iter().chain(said).collect()
}

/// Carries out a line that is about the origin, and returns what to print.
pub fn run_command(line: &str, origin: &Origin) -> Option<String> {
    Some(match (line.trim(), &origin.said) {
        (SAID, Some(said)) => format!("The agent said: {}", indented(&spoken(said))),
        (SAID, None) => "Querent was not told what the agent said.".into(),
        (JUMP, _) => origin::jump(origin.pane.as_ref()),
        _ => return None,
    })
}
