//! What the actions in pi's `keybindings.json` mean in the panel.

use std::collections::BTreeMap;

use querent_config::keys::HostMeaning::{self, Anywhere, Editing, InField, InList};
use querent_config::keys::{Action, Chord, HostBinding};

/// pi's name for an action, its meaning here, and the default key that pi and the panel share.
const ACTIONS: &[(&str, HostMeaning, &str)] = &[
    ("tui.altScreen.pageUp", Anywhere(Action::ChatUp), ""),
    ("tui.altScreen.pageDown", Anywhere(Action::ChatDown), ""),
    ("tui.altScreen.halfPageUp", Anywhere(Action::ChatUp), ""),
    ("tui.altScreen.halfPageDown", Anywhere(Action::ChatDown), ""),
    ("tui.altScreen.lineUp", Anywhere(Action::ChatUp), ""),
    ("tui.altScreen.lineDown", Anywhere(Action::ChatDown), ""),
    ("tui.select.up", Anywhere(Action::Up), "up"),
    ("tui.select.down", Anywhere(Action::Down), "down"),
    ("tui.select.pageUp", Anywhere(Action::PageUp), "pageup"),
    ("tui.select.pageDown", Anywhere(Action::PageDown), "pagedown"),
    ("tui.select.confirm", InList(Action::Commit), "enter"),
    ("tui.select.cancel", Anywhere(Action::Back), "esc"),
    ("tui.input.submit", InField(Action::Commit), "enter"),
    ("tui.input.newLine", InField(Action::NewLine), "ctrl+j"),
    ("app.editor.external", Anywhere(Action::ExternalEditor), "ctrl+g"),
    ("app.clipboard.pasteImage", Anywhere(Action::PasteImage), "ctrl+v"),
    ("tui.editor.cursorUp", Editing, "up"),
    ("tui.editor.cursorDown", Editing, "down"),
    ("tui.editor.cursorLeft", Editing, "left"),
    ("tui.editor.cursorRight", Editing, "right"),
    ("tui.editor.cursorWordLeft", Editing, "alt+b"),
    ("tui.editor.cursorWordRight", Editing, "alt+f"),
    ("tui.editor.cursorLineStart", Editing, "home"),
    ("tui.editor.cursorLineEnd", Editing, "end"),
    ("tui.editor.deleteCharBackward", Editing, "backspace"),
    ("tui.editor.deleteCharForward", Editing, "delete"),
    ("tui.editor.deleteWordBackward", Editing, "ctrl+w"),
    ("tui.editor.deleteWordForward", Editing, "alt+d"),
    ("tui.editor.deleteToLineStart", Editing, "ctrl+u"),
    ("tui.editor.deleteToLineEnd", Editing, "ctrl+k"),
    ("tui.editor.undo", Editing, "ctrl+z"),
];

/// `changed` has the keys of each action that the person has bound, in pi's spelling.
pub fn read(changed: &BTreeMap<String, Vec<String>>) -> Vec<HostBinding> {
    let binding = |(name, meaning, default): &(&str, HostMeaning, &str)| {
        let keys = changed.get(*name)?.iter().filter_map(|key| chord(key)).collect();
        Some(HostBinding { meaning: *meaning, keys, replaced: chord(default) })
    };
    ACTIONS.iter().filter_map(binding).collect()
}

fn chord(key: &str) -> Option<Chord> {
    key.to_lowercase().replace("escape", "esc").replace("return", "enter").parse().ok()
}
