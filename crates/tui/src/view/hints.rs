//! The bottom line: the keys that matter most right now, as many as fit.

use querent_core::{Entry, Interview, Kind};

use crate::line::{Line, Tone};
use crate::panel::{Host, Layer, Purpose, Row};
use crate::{Action, Panel};

/// From this many options on, the filter is worth a hint.
const LONG_LIST: usize = 10;

type Hint = (Action, &'static str);

/// `more` says how much is scrolled out of sight, when it has no line of its own.
pub fn line(panel: &Panel, interview: &Interview, more: Option<Line>, cells: usize) -> Line {
    let hints = match &panel.layer {
        Layer::None if panel.in_ledger => vec![
            (Action::Down, "question"),
            (Action::Ledger, "to the answers"),
            (Action::Help, "keys"),
        ],
        Layer::None => browsing(panel, interview),
        Layer::Expanded(_) if panel.next_expanded(interview).is_some() => {
            vec![(Action::Preview, "context"), (Action::Back, "close")]
        }
        Layer::Help | Layer::Expanded(_) | Layer::News(_) => vec![(Action::Back, "close")],
        Layer::Typing(purpose, _) => typing(panel, interview, purpose),
    };
    let piece = |(action, meaning): Hint| {
        Some(Line::new(format!("{} {meaning}", panel.label(action)?), Tone::Muted))
    };
    let pans = panel.layer.covers_page() && panel.view.window.can_pan();
    let sideways = pans.then(|| Line::new("← → scroll", Tone::Muted));
    let mut pieces: Vec<Line> =
        more.into_iter().chain(sideways).chain(hints.into_iter().filter_map(piece)).collect();
    let joined = |pieces: &[Line]| {
        let all = pieces.iter().cloned().reduce(|all, next| all.and(" · ", Tone::Muted).join(next));
        all.unwrap_or_default()
    };
    // The last hint, the way to help or back, stays as long as any but the first.
    while pieces.len() > 1 && joined(&pieces).width() > cells {
        pieces.remove((pieces.len() - 2).max(1));
    }
    joined(&pieces)
}

fn browsing(panel: &Panel, interview: &Interview) -> Vec<Hint> {
    let entry = panel.entry(interview);
    let mut hints = match entry.map(|entry| (entry.question.kind, entry)) {
        None if panel.cursor == Some(Row::Submit) => vec![(Action::Commit, "submit")],
        None => vec![(Action::Commit, "open")],
        Some((kind, entry)) if kind.has_choices() && panel.opens_words(entry) => {
            vec![(Action::Commit, "write")]
        }
        Some((Kind::Multi, _)) => vec![(Action::Toggle, "tick"), (Action::Commit, "done")],
        Some((Kind::Single | Kind::Confirm, _)) if panel.cursor.is_none() => {
            vec![(Action::Down, "move")]
        }
        Some((Kind::Single | Kind::Confirm, _)) => vec![(Action::Commit, "choose")],
        Some((Kind::Info, _)) => vec![(Action::Commit, "go on")],
        Some((_, entry)) => field(entry),
    };
    let mut notes = [Action::SwapNote, Action::WholeNote].into_iter();
    let note = notes.find(|action| panel.keys.is_bound(*action)).unwrap_or(Action::Note);
    let optional = [
        (Action::Back, "clear filter", !panel.filter.is_empty()),
        (
            Action::AcceptAll,
            "accept all",
            !interview.is_lone() && interview.has_open_recommendation(),
        ),
        (
            Action::Filter,
            "filter",
            entry.is_some_and(|it| it.question.choices().len() >= LONG_LIST),
        ),
        (Action::Ledger, "questions", !interview.is_lone()),
        (note, "note", true),
        (Action::Hide, "hide", panel.host == Host::Embedded),
        (Action::Preview, "expand", panel.preview(interview).is_some() || panel.context_is_cut),
        (Action::Skip, "skip", entry.is_some_and(Entry::takes_answer)),
        (Action::Help, "keys", true),
    ];
    hints.extend(optional.into_iter().filter(|hint| hint.2).map(|hint| (hint.0, hint.1)));
    hints
}

fn typing(panel: &Panel, interview: &Interview, purpose: &Purpose) -> Vec<Hint> {
    let mut hints = match purpose {
        Purpose::Words | Purpose::WordsFor(_) => {
            panel.entry(interview).map(field).unwrap_or_default()
        }
        Purpose::Note => vec![(Action::Commit, "keep note"), (Action::Note, "note on the whole")],
        Purpose::WholeNote => vec![(Action::Commit, "keep note")],
        Purpose::Filter => return vec![(Action::Down, "to the list"), (Action::Back, "back")],
        Purpose::Phrase(_) => vec![(Action::Commit, "confirm")],
    };
    if panel.takes_new_lines(interview) {
        hints.extend([(Action::NewLine, "new line"), (Action::ExternalEditor, "editor")]);
    }
    hints.push((Action::Back, "back"));
    hints
}

fn field(Entry { question, response }: &Entry) -> Vec<Hint> {
    match question.kind {
        Kind::Number => {
            vec![(Action::Commit, "answer"), (Action::Up, "more"), (Action::Down, "less")]
        }
        Kind::Image if response.draft.text.is_empty() && !response.draft.attachments.is_empty() => {
            vec![(Action::Commit, "done")]
        }
        Kind::Image => vec![(Action::Commit, "attach")],
        _ => vec![(Action::Commit, "answer")],
    }
}
