//! The one table of keys. Dispatch, hints and help all read it.

mod chord;
mod host;
mod reader;

pub use self::chord::Chord;
pub use self::host::{HostBinding, HostMeaning};
pub use self::reader::{READER_BINDINGS, ReaderAction, Target};
use crate::error::KeyError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Up,
    Down,
    Commit,
    Toggle,
    TickAll,
    Previous,
    Next,
    AcceptAll,
    Note,
    Skip,
    Preview,
    PageUp,
    PageDown,
    ChatUp,
    ChatDown,
    Filter,
    Help,
    Browser,
    Jump,
    Assist,
    NewLine,
    ExternalEditor,
    PasteImage,
    Unsent,
    Copy,
    Back,
    Cancel,
    Hide,
    Review,
    Tenth,
    Choose,
    SwitchPane,
    SwapNote,
    WholeNote,
}

impl Action {
    /// Whether it works over a layer that covers the page, as it does on the page.
    pub fn is_global(self) -> bool {
        matches!(
            self,
            Self::PageUp
                | Self::PageDown
                | Self::ChatUp
                | Self::ChatDown
                | Self::Browser
                | Self::Jump
                | Self::Cancel
                | Self::Hide
        )
    }
}

pub struct Binding<A = Action> {
    pub action: A,
    /// Its name in the settings.
    pub name: &'static str,
    /// Each action has a key that terminals without the kitty protocol can send.
    defaults: &'static [&'static str],
    pub help: &'static str,
}

const fn bind<A>(
    action: A,
    name: &'static str,
    defaults: &'static [&'static str],
    help: &'static str,
) -> Binding<A> {
    Binding { action, name, defaults, help }
}

pub const BINDINGS: &[Binding] = &[
    bind(Action::Up, "up", &["up"], "move up, or raise a number"),
    bind(Action::Down, "down", &["down"], "move down, or lower a number"),
    bind(Action::Commit, "commit", &["enter"], "answer and go on"),
    bind(Action::Choose, "choose", &[], "answer and go on, but never submit the review"),
    bind(Action::Toggle, "toggle", &["space"], "tick or untick"),
    bind(Action::TickAll, "tick_all", &["ctrl+e", "alt+a"], "tick every option; again, none"),
    bind(Action::Previous, "previous", &["left", "shift+tab"], "previous question"),
    bind(Action::Next, "next", &["right", "tab"], "next question"),
    bind(Action::Tenth, "tenth", &[], "go to question 10"),
    bind(Action::Review, "review", &["alt+0", "ctrl+0"], "the review, or all questions"),
    bind(Action::SwitchPane, "ledger", &[], "between the questions and the answers"),
    bind(Action::AcceptAll, "accept_all", &["ctrl+a"], "take the open recommendations"),
    bind(Action::Note, "note", &["ctrl+n"], "note on this question; again, on the whole"),
    bind(Action::SwapNote, "swap_note", &[], "to this question's note, or back"),
    bind(Action::WholeNote, "whole_note", &[], "note on the whole"),
    bind(Action::Skip, "skip", &["ctrl+s"], "skip this question"),
    bind(Action::Preview, "preview", &["ctrl+p"], "expand the preview or the context"),
    bind(Action::PageUp, "page_up", &["pageup"], "scroll up"),
    bind(Action::PageDown, "page_down", &["pagedown"], "scroll down"),
    bind(Action::ChatUp, "chat_up", &["alt+up", "ctrl+up"], "scroll the conversation up"),
    bind(Action::ChatDown, "chat_down", &["alt+down", "ctrl+down"], "scroll the conversation down"),
    bind(Action::Filter, "filter", &["/"], "filter the options"),
    bind(Action::Browser, "browser", &["ctrl+o"], "open in the browser"),
    bind(Action::Jump, "jump", &["ctrl+x"], "go to the agent's tmux pane"),
    bind(Action::Assist, "assist", &["ctrl+t"], "model help: more options, review, ask"),
    bind(Action::Help, "help", &["?", "f1"], "these keys"),
    bind(Action::NewLine, "new_line", &["shift+enter", "alt+enter", "ctrl+j"], "new line"),
    bind(Action::ExternalEditor, "editor", &["ctrl+g"], "write in $EDITOR"),
    bind(Action::PasteImage, "paste_image", &["ctrl+v", "alt+v"], "attach the clipboard's image"),
    bind(Action::Unsent, "unsent", &["ctrl+l"], "list images and unsent text"),
    bind(Action::Copy, "copy", &["ctrl+y"], "in that list, copy the text"),
    bind(Action::Back, "back", &["esc"], "close, keeping the text; at the top, cancel"),
    bind(Action::Cancel, "cancel", &["ctrl+c", "ctrl+d"], "cancel"),
    bind(Action::Hide, "hide", &["ctrl+r", "ctrl+alt+g"], "hide, to read or chat; again, show"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Keymap {
    bound: Vec<(Chord, Action)>,
    in_reader: Vec<(Chord, ReaderAction)>,
    /// Whether a digit chooses its row at once, and does not only go to it.
    pub digits_choose: bool,
    /// Set where a host has other keys for a field than for a list.
    in_field: Option<Box<Keymap>>,
    /// Keys that a host has for editing, each with the usual key that it stands for.
    editing: Vec<(Chord, Chord)>,
}

impl Default for Keymap {
    fn default() -> Self {
        let bound = BINDINGS.iter().flat_map(|binding| parsed(binding.action, binding.defaults));
        let in_reader = READER_BINDINGS.iter().flat_map(|it| parsed(it.action, it.defaults));
        Self {
            bound: bound.collect(),
            in_reader: in_reader.collect(),
            digits_choose: false,
            in_field: None,
            editing: Vec::new(),
        }
    }
}

fn parsed<A: Copy>(action: A, keys: &[&str]) -> impl Iterator<Item = (Chord, A)> {
    keys.iter().filter_map(move |key| Some((key.parse().ok()?, action)))
}

fn rebound<A: Copy + PartialEq>(
    bound: &[(Chord, A)],
    action: A,
    keys: &[&str],
) -> Result<Vec<(Chord, A)>, KeyError> {
    let chords = keys.iter().map(|key| key.parse()).collect::<Result<Vec<Chord>, _>>()?;
    let mut bound = bound.to_vec();
    bound.retain(|(chord, other)| *other != action && !chords.contains(chord));
    bound.extend(chords.into_iter().map(|chord| (chord, action)));
    Ok(bound)
}

/// The name of every action in the settings.
pub fn action_names() -> impl Iterator<Item = &'static str> {
    BINDINGS.iter().map(|it| it.name).chain(READER_BINDINGS.iter().map(|it| it.name))
}

/// The names that `keys.preset` takes. The first is the default.
pub const PRESETS: [&str; 4] =
    ["querent", "pi-questionnaire", "pi-grill", "pi-interactive-questionnaire"];

/// These come before an action's default keys, and are taken from any other action.
type PresetKeys = &'static [(Action, &'static [&'static str])];

const PI_QUESTIONNAIRE: PresetKeys = &[
    (Action::SwapNote, &["tab", "n"]),
    (Action::Previous, &["["]),
    (Action::Next, &["]"]),
    (Action::Review, &["0"]),
    (Action::Preview, &["e"]),
    (Action::Browser, &["o"]),
];

const PI_GRILL: PresetKeys = &[
    (Action::Up, &["up", "k"]),
    (Action::Down, &["down", "j"]),
    (Action::Previous, &["left", "h"]),
    (Action::Next, &["alt+right"]),
    (Action::Choose, &["right", "l"]),
    (Action::SwitchPane, &["tab", "shift+tab"]),
    (Action::Tenth, &["ctrl+0"]),
    (Action::WholeNote, &["ctrl+n"]),
    (Action::Note, &["alt+n"]),
    (Action::Back, &["esc", "q"]),
];

impl Keymap {
    pub fn preset(name: &str) -> Option<Self> {
        let (preset, digits_choose): (PresetKeys, _) = match name {
            "querent" => (&[], false),
            "pi-questionnaire" => (PI_QUESTIONNAIRE, true),
            "pi-grill" => (PI_GRILL, false),
            "pi-interactive-questionnaire" => (&[], true),
            _ => return None,
        };
        let mut bound: Vec<_> =
            preset.iter().flat_map(|(action, keys)| parsed(*action, keys)).collect();
        let mut defaults = Self::default().bound;
        defaults.retain(|(chord, _)| bound.iter().all(|(taken, _)| taken != chord));
        bound.extend(defaults);
        Some(Self { bound, digits_choose, ..Self::default() })
    }

    /// Gives the action of this name these keys and no others, taking them from other actions.
    pub fn rebind(&mut self, name: &str, keys: &[&str]) -> Result<(), KeyError> {
        if let Some(binding) = READER_BINDINGS.iter().find(|binding| binding.name == name) {
            self.in_reader = rebound(&self.in_reader, binding.action, keys)?;
            return Ok(());
        }
        let Some(binding) = BINDINGS.iter().find(|binding| binding.name == name) else {
            return Err(KeyError::NoSuchAction { known: action_names().collect() });
        };
        let bound = rebound(&self.bound, binding.action, keys)?;
        for (needed, purpose) in [(Action::Commit, "answer"), (Action::Cancel, "cancel")] {
            if !bound.iter().any(|(chord, action)| *action == needed && chord.typed().is_none()) {
                return Err(KeyError::LastKey { purpose });
            }
        }
        self.bound = bound;
        Ok(())
    }

    pub fn chords(&self, action: Action) -> impl Iterator<Item = Chord> {
        self.bound.iter().filter(move |(_, bound)| *bound == action).map(|(chord, _)| *chord)
    }

    pub fn reader_chords(&self, action: ReaderAction) -> impl Iterator<Item = Chord> {
        self.in_reader.iter().filter(move |(_, bound)| *bound == action).map(|(chord, _)| *chord)
    }

    pub fn reader_action(&self, chord: Chord) -> Option<ReaderAction> {
        self.in_reader.iter().find(|(bound, _)| *bound == chord).map(|(_, action)| *action)
    }

    pub fn is_bound(&self, action: Action) -> bool {
        self.chords(action).next().is_some()
    }

    /// Whether some letters are commands, so that own words need their field opened first.
    pub fn has_letters(&self) -> bool {
        self.bound.iter().any(|(chord, _)| chord.typed().is_some_and(char::is_alphabetic))
    }

    pub fn action(&self, chord: Chord) -> Option<Action> {
        self.bound.iter().find(|(bound, _)| *bound == chord).map(|(_, action)| *action)
    }

    /// The key that hints show for an action. Not every terminal can tell Shift+Enter from Enter,
    /// so for a new line it is the last one.
    pub fn label(&self, action: Action) -> Option<String> {
        let mut chords = self.chords(action);
        let chord = if action == Action::NewLine { chords.last() } else { chords.next() };
        chord.map(|chord| chord.label())
    }
}
