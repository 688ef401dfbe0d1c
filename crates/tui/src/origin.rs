//! Where a call came from, in a few quiet lines.

use querent_core::{Origin, TmuxPane};
use querent_desktop::tmux;

use crate::line::{Line, Tone};

/// The heading and three lines of what the agent said.
const MOST_ROWS: usize = 4;
const RULE: &str = "│ ";

/// An origin as it is drawn now.
pub struct OriginLines {
    pub lines: Vec<Line>,
    /// Whether there is more to it than `lines` show.
    pub is_cut: bool,
}

/// The conversation's name and its tmux window, as far as they are known.
pub fn place(origin: &Origin) -> Vec<String> {
    let window = origin.pane.as_ref().and_then(tmux::window_name);
    origin.conversation_name.iter().cloned().chain(window.map(|it| format!("tmux {it}"))).collect()
}

/// The heading, and under it the end of what the agent said. A single row goes to the words.
pub fn lay_out(
    origin: &Origin,
    jump_key: Option<String>,
    cells: usize,
    rows: usize,
) -> OriginLines {
    let heading = heading(origin, jump_key, cells);
    let said = origin.said_as_plain_text();
    let shows_heading = heading.is_some() && rows > usize::from(!said.is_empty());
    let rows_left = rows.min(MOST_ROWS) - usize::from(shows_heading);
    let (words, is_cut) = last_lines(&said, cells.saturating_sub(2), rows_left.min(MOST_ROWS - 1));
    let is_cut = is_cut || heading.is_some() && !shows_heading;
    let words = words.into_iter().map(|line| Line::new(RULE, Tone::Border).join(line));
    OriginLines {
        lines: heading.filter(|_| shows_heading).into_iter().chain(words).collect(),
        is_cut,
    }
}

/// Goes to the agent's pane, and returns what to tell the person.
pub fn jump(pane: Option<&TmuxPane>) -> String {
    match tmux::jump_to(pane) {
        Ok(window) => format!("tmux went to {window}."),
        Err(why) => why.to_string(),
    }
}

fn heading(origin: &Origin, jump_key: Option<String>, cells: usize) -> Option<Line> {
    let place = Some(place(origin).join(" · ")).filter(|it| !it.is_empty())?;
    let has_window = origin.pane.as_ref().and_then(tmux::window_name).is_some();
    let hint = jump_key.filter(|_| has_window).map(|key| format!(" · {key} go there"));
    let line = Line::new(place, Tone::Muted);
    let with_hint = line.clone().and(hint.unwrap_or_default(), Tone::Muted);
    Some(if with_hint.width() <= cells { with_hint } else { line.shorten(cells) })
}

/// As much of the end of `words` as fits, and whether some was left out.
fn last_lines(words: &str, cells: usize, rows: usize) -> (Vec<Line>, bool) {
    if words.is_empty() || rows == 0 || cells < 2 {
        return (Vec::new(), !words.is_empty());
    }
    let earliest = words.char_indices().rev().take(rows * cells).last().map_or(0, |(at, _)| at);
    // A script without spaces may be cut anywhere, and so may a word that is longer than a line.
    let is_start = |(at, c): &(usize, char)| {
        *at == 0 || words[..*at].ends_with(' ') || c.len_utf8() > 2 || words.len() - at < cells / 2
    };
    let starts = words.char_indices().skip_while(|(at, _)| *at < earliest).filter(is_start);
    let mut candidates = starts.map(|(at, _)| {
        let ellipsis = if at > 0 { "…" } else { "" };
        (Line::new(format!("{ellipsis}{}", &words[at..]), Tone::Muted).wrap(cells), at > 0)
    });
    candidates.find(|(lines, _)| lines.len() <= rows).unwrap_or((Vec::new(), true))
}
