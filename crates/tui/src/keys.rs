//! The one table of keys. Dispatch, hints and help all read it.

use crate::Chord;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Up,
    Down,
    Commit,
    Toggle,
    Previous,
    Next,
    AcceptAll,
    Note,
    Skip,
    Preview,
    PageUp,
    PageDown,
    Filter,
    Help,
    Browser,
    NewLine,
    ExternalEditor,
    Back,
    Cancel,
    Hide,
}

pub(crate) struct Binding {
    pub action: Action,
    /// Its name in the settings.
    pub name: &'static str,
    /// Each action has a key that terminals without the kitty protocol can send.
    defaults: &'static [&'static str],
    pub help: &'static str,
}

const fn bind(
    action: Action,
    name: &'static str,
    defaults: &'static [&'static str],
    help: &'static str,
) -> Binding {
    Binding { action, name, defaults, help }
}

pub(crate) const BINDINGS: &[Binding] = &[
    bind(Action::Up, "up", &["up"], "move up, or raise a number"),
    bind(Action::Down, "down", &["down"], "move down, or lower a number"),
    bind(Action::Commit, "commit", &["enter"], "answer and go on"),
    bind(Action::Toggle, "toggle", &["space"], "tick or untick"),
    bind(Action::Previous, "previous", &["left", "shift+tab"], "previous question"),
    bind(Action::Next, "next", &["right", "tab"], "next question"),
    bind(Action::AcceptAll, "accept_all", &["ctrl+a"], "take the open recommendations"),
    bind(Action::Note, "note", &["ctrl+n"], "note on this question; again, on the whole"),
    bind(Action::Skip, "skip", &["ctrl+s"], "skip this question"),
    bind(Action::Preview, "preview", &["ctrl+p"], "expand the preview"),
    bind(Action::PageUp, "page_up", &["pageup"], "scroll up"),
    bind(Action::PageDown, "page_down", &["pagedown"], "scroll down"),
    bind(Action::Filter, "filter", &["/"], "filter the options"),
    bind(Action::Browser, "browser", &["ctrl+o"], "open in the browser"),
    bind(Action::Help, "help", &["?", "f1"], "these keys"),
    bind(Action::NewLine, "new_line", &["shift+enter", "alt+enter", "ctrl+j"], "new line"),
    bind(Action::ExternalEditor, "editor", &["ctrl+g"], "write in $EDITOR"),
    bind(Action::Back, "back", &["esc"], "close, keeping the text; at the top, cancel"),
    bind(Action::Cancel, "cancel", &["ctrl+c", "ctrl+d"], "cancel"),
    bind(Action::Hide, "hide", &["ctrl+alt+g"], "hide, to read or chat; again, show"),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Keymap(Vec<(Chord, Action)>);

impl Default for Keymap {
    fn default() -> Self {
        let bound = BINDINGS.iter().flat_map(|binding| {
            let chords = binding.defaults.iter().filter_map(|key| key.parse().ok());
            chords.map(|chord| (chord, binding.action))
        });
        Self(bound.collect())
    }
}

/// The names that `keys.preset` takes. The first is the default.
pub const PRESETS: [&str; 3] = ["querent", "pi-questionnaire", "pi-grill"];

impl Keymap {
    pub fn preset(name: &str) -> Option<Self> {
        PRESETS.contains(&name).then(Self::default)
    }

    /// Gives the action of this name these keys and no others, taking them from other actions.
    pub fn rebind(&mut self, name: &str, keys: &[&str]) -> Result<(), String> {
        let Some(binding) = BINDINGS.iter().find(|binding| binding.name == name) else {
            let names: Vec<&str> = BINDINGS.iter().map(|binding| binding.name).collect();
            return Err(format!("there is no such action; there are {}", names.join(", ")));
        };
        let chords = keys.iter().map(|key| key.parse()).collect::<Result<Vec<Chord>, _>>()?;
        let mut bound = self.0.clone();
        bound.retain(|(chord, action)| *action != binding.action && !chords.contains(chord));
        bound.extend(chords.into_iter().map(|chord| (chord, binding.action)));
        for (needed, purpose) in [(Action::Commit, "answer"), (Action::Cancel, "cancel")] {
            if !bound.iter().any(|(chord, action)| *action == needed && chord.typed().is_none()) {
                return Err(format!("this would leave no key to {purpose} with while typing"));
            }
        }
        self.0 = bound;
        Ok(())
    }

    pub fn chords(&self, action: Action) -> impl Iterator<Item = Chord> {
        self.0.iter().filter(move |(_, bound)| *bound == action).map(|(chord, _)| *chord)
    }

    pub(crate) fn action(&self, chord: Chord) -> Option<Action> {
        self.0.iter().find(|(bound, _)| *bound == chord).map(|(_, action)| *action)
    }

    /// The key that hints show for an action. Not every terminal can tell Shift+Enter from Enter,
    /// so for a new line it is the last one.
    pub fn label(&self, action: Action) -> Option<String> {
        let mut chords = self.chords(action);
        let chord = if action == Action::NewLine { chords.last() } else { chords.next() };
        chord.map(|chord| chord.label())
    }
}
