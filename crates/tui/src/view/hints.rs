//! The bottom line: the keys that matter most right now, as many as fit.

use querent_config::keys::Action;
use querent_core::view::UnsentKind;
use querent_core::{Entry, Interview, Kind};

use crate::assist::AssistAction;
use crate::editor::Editor;
use crate::line::{Line, Tone};
use crate::panel::{AssistPage, FieldPurpose, LONG_LIST, Layer, PageRow, PanelMode, has_ticks};
use crate::{InterviewHandle, Panel};

type Hint = (Action, &'static str);

/// `more` says how much is scrolled out of sight, when it has no line of its own.
pub fn line(panel: &Panel, handle: &dyn InterviewHandle, more: Option<Line>, cells: usize) -> Line {
    let interview = handle.interview();
    if panel.script.is_some() && !panel.layer.covers_page() {
        return super::script::hints(panel, &interview.entries[0], more, cells);
    }
    let hints = match &panel.layer {
        Layer::None if panel.in_sidebar => vec![
            (Action::Down, "question"),
            (Action::SwitchPane, "to the answers"),
            (Action::Help, "keys"),
        ],
        Layer::None if !panel.secret.value.is_empty() => {
            vec![(Action::Commit, "save"), (Action::Back, "clear")]
        }
        Layer::None => page_hints(panel, handle),
        Layer::Assist(_) if panel.pending_prompt().is_some() => vec![(Action::Back, "stop")],
        Layer::Assist(AssistPage::Conversation(_)) => {
            vec![(Action::Commit, "ask"), (Action::Next, "next option"), (Action::Back, "close")]
        }
        Layer::Assist(_) => vec![(Action::Commit, "choose"), (Action::Back, "close")],
        Layer::Expanded(_) if panel.next_expanded(interview).is_some() => {
            vec![(Action::Preview, "context"), (Action::Back, "close")]
        }
        Layer::AcceptAll(_) => vec![(Action::AcceptAll, "again to send"), (Action::Back, "close")],
        Layer::Unsent(at) => {
            let is_text = panel
                .unsent_items(interview)
                .get(*at)
                .is_some_and(|it| it.kind != UnsentKind::Image);
            let hints = [(Action::Commit, "take back"), (Action::Copy, "copy")];
            hints.into_iter().filter(|_| is_text).chain([(Action::Back, "close")]).collect()
        }
        Layer::Keys | Layer::Expanded(_) | Layer::Message(_) => vec![(Action::Back, "close")],
        Layer::Typing(purpose, _) => typing(panel, interview, purpose),
    };
    let piece = |(action, meaning): Hint| {
        let key = match (action, &panel.layer) {
            // The arrows belong to the field there.
            (Action::Next, Layer::Assist(_)) => {
                panel.keys.chords(action).find(|it| !Editor::takes(*it))?.label()
            }
            _ => panel.label(action)?,
        };
        Some(Line::new(format!("{key} {meaning}"), Tone::Muted))
    };
    let pans = matches!(panel.layer, Layer::Expanded(_)) && panel.viewport.can_pan();
    let sideways = pans.then(|| Line::new("← → scroll", Tone::Muted));
    let in_reader = |(key, meaning): (Option<String>, &str)| {
        Some(Line::new(format!("{} {meaning}", key?), Tone::Muted))
    };
    let mut pieces: Vec<Line> = match super::reader::hints(panel, interview) {
        Some(hints) => hints.into_iter().filter_map(in_reader).collect(),
        None => {
            more.into_iter().chain(sideways).chain(hints.into_iter().filter_map(piece)).collect()
        }
    };
    if panel.is_on_verdict && matches!(panel.layer, Layer::None) && !panel.keys.has_letters() {
        pieces.insert(pieces.len().min(2), Line::new("type to comment on the whole", Tone::Muted));
    }
    if matches!(panel.layer, Layer::Unsent(_)) {
        pieces.insert(pieces.len().saturating_sub(1), Line::new("backspace remove", Tone::Muted));
    }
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

fn page_hints(panel: &Panel, handle: &dyn InterviewHandle) -> Vec<Hint> {
    let interview = handle.interview();
    let is_live = interview.is_live();
    let obstacle = panel.position().filter(|_| is_live).and_then(|at| interview.obstacle(at));
    let entry = panel.entry(interview);
    let mut hints = match entry.map(|entry| (entry.question.kind, entry)) {
        _ if obstacle.is_none() && panel.enter_scrolls(interview) => {
            vec![(Action::Commit, "read on")]
        }
        None if panel.cursor == Some(PageRow::Submit) => vec![(Action::Commit, "submit")],
        None if panel.cursor.is_some() => vec![(Action::Commit, "open")],
        None if interview.wants_person() => vec![(Action::Commit, "go on")],
        None if interview.entries.is_empty() => Vec::new(),
        None => vec![(Action::Down, "answer again")],
        Some(_) if panel.shows_as_withdrawn(interview) => vec![(Action::Commit, "go on")],
        Some(_) if obstacle.is_some() => vec![(Action::Previous, "previous question")],
        Some((kind, entry)) if kind.has_choices() && panel.opens_words(entry) => {
            vec![(Action::Commit, "write")]
        }
        Some((_, entry)) if panel.cursor.is_none() && entry.response.draft_stance.is_some() => {
            vec![(Action::Commit, "confirm"), (Action::Down, "answer instead")]
        }
        Some((kind, _)) if kind.has_choices() && panel.cursor.is_none() => {
            vec![(Action::Down, "move")]
        }
        Some(_) if matches!(panel.cursor, Some(PageRow::Chat | PageRow::NoOption)) => {
            vec![(Action::Commit, "choose")]
        }
        Some((Kind::Multi, entry)) if has_ticks(entry) => {
            vec![(Action::Toggle, "tick"), (Action::Commit, "done")]
        }
        Some((Kind::Multi, _)) => vec![(Action::Toggle, "tick")],
        Some((Kind::Single | Kind::Confirm | Kind::Review, _)) => vec![(Action::Commit, "choose")],
        Some((Kind::Info, _)) => vec![(Action::Commit, "go on")],
        Some((_, entry)) => field(entry),
    };
    let mut notes = [Action::SwapNote, Action::WholeNote].into_iter();
    let note = notes.find(|action| panel.keys.is_bound(*action)).unwrap_or(Action::Note);
    let is_asking = panel.assist.client.request.is_some();
    let can_assist = panel.position().is_some_and(|at| AssistAction::Ask.check(at, handle).is_ok());
    let leave = if panel.mode == PanelMode::Embedded { "hide" } else { "leave" };
    let has_preview = panel.preview(interview).is_some();
    let is_cut = panel.context_is_cut || has_preview && panel.viewport.is_cut();
    let has_text = panel.field_at_cursor(interview).is_some_and(|(_, text)| !text.is_empty());
    let has_unsent = entry.is_some_and(|Entry { response, .. }| {
        !response.unfinished.earlier.is_empty()
            || !response.unfinished.abandoned.is_empty()
            || response.flags.withdrawn && !response.draft.text.is_empty()
    });
    let has_images = entry.is_some_and(|entry| !entry.response.draft.attachments.is_empty());
    let optional = [
        (Action::Back, "document", panel.is_on_verdict),
        (Action::Unsent, "take back", has_unsent && !panel.takes_secret()),
        (Action::Back, "stop", is_asking),
        (Action::Back, "clear filter", !is_asking && !panel.filter.is_empty()),
        (Action::Back, leave, is_live && panel.is_at_top() && panel.mode != PanelMode::Inbox),
        (
            Action::TickAll,
            "tick all",
            entry.is_some_and(|it| it.question.kind == Kind::Multi) && !has_text,
        ),
        (Action::Review, "all questions", panel.viewport.hides_sidebar),
        (Action::Preview, "expand", is_cut || panel.origin_is_cut),
        (
            Action::AcceptAll,
            "accept all",
            !interview.is_lone() && !is_live && !has_text && interview.has_open_recommendation(),
        ),
        (
            Action::Filter,
            "filter",
            entry.is_some_and(|it| it.question.choices().len() >= LONG_LIST),
        ),
        (
            Action::PasteImage,
            "paste image",
            entry.is_some_and(|it| it.question.kind == Kind::Image),
        ),
        (Action::Unsent, "images", has_images && !has_unsent),
        (Action::SwitchPane, "questions", panel.has_sidebar(interview)),
        (note, "note", !panel.takes_secret()),
        (Action::Assist, "model help", can_assist && !is_asking),
        (Action::Hide, "hide", panel.mode == PanelMode::Embedded && !is_live),
        (Action::Preview, "expand", has_preview && !is_cut && !panel.origin_is_cut),
        (Action::Skip, "skip", entry.is_some_and(Entry::takes_answer) && obstacle.is_none()),
        (
            Action::Review,
            "all questions",
            is_live && entry.is_some() && !panel.viewport.hides_sidebar,
        ),
        (Action::ChatUp, "conversation", panel.mode == PanelMode::Embedded),
        (Action::Help, "keys", true),
    ];
    hints.extend(optional.into_iter().filter(|hint| hint.2).map(|hint| (hint.0, hint.1)));
    hints
}

fn typing(panel: &Panel, interview: &Interview, purpose: &FieldPurpose) -> Vec<Hint> {
    let finish_note = if interview.is_live() { "send note" } else { "keep note" };
    let mut hints = match purpose {
        FieldPurpose::Earlier(..) | FieldPurpose::Comment(_) | FieldPurpose::WholeComment => {
            vec![(Action::Commit, "keep")]
        }
        FieldPurpose::Changes => vec![(Action::Commit, "request changes")],
        FieldPurpose::Words | FieldPurpose::WordsFor(_) | FieldPurpose::Path => {
            panel.entry(interview).map(field).unwrap_or_default()
        }
        FieldPurpose::Note => {
            vec![(Action::Commit, finish_note), (Action::Note, "note on the whole")]
        }
        FieldPurpose::WholeNote => vec![(Action::Commit, finish_note)],
        FieldPurpose::Filter => return vec![(Action::Down, "to the list"), (Action::Back, "back")],
        FieldPurpose::Phrase(_) => vec![(Action::Commit, "confirm")],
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
        Kind::Image
            if response.unfinished.path.is_empty() && !response.draft.attachments.is_empty() =>
        {
            vec![(Action::Commit, "done")]
        }
        Kind::Image => vec![(Action::Commit, "attach")],
        Kind::Secret if response.draft.secret.is_some() => vec![(Action::Commit, "keep")],
        Kind::Secret => vec![(Action::Commit, "save")],
        _ => vec![(Action::Commit, "answer")],
    }
}
