//! Which keys may repeat on the page as it is now.

use querent_config::keys::{Action, Chord};
use querent_core::text;
use termina::event::KeyCode;

use super::{FieldPurpose, Layer, Panel};
use crate::editor::Editor;
use crate::key_repeat::{RepeatRule, ignored_notice};
use crate::{Input, InterviewHandle, Tone};

impl Panel {
    /// For [`RepeatFilter::next`](crate::RepeatFilter::next).
    pub fn repeat_rule(&self, input: &Input, handle: &dyn InterviewHandle) -> RepeatRule {
        if self.script.is_some() {
            return self.script_repeat_rule(input, handle.interview());
        }
        let Input::Key(chord) = input else { return RepeatRule::Repeats };
        let typed = input.text();
        if self.is_typing() && (typed.is_some() || Editor::takes(*chord)) {
            return RepeatRule::Repeats;
        }
        if let Some(rule) = self.reader_repeat_rule(*chord, handle.interview()) {
            return rule;
        }
        let is_on_page = matches!(self.layer, Layer::None);
        let is_command =
            |it: &Action| typed.as_ref().is_none_or(|c| self.is_command(*it, c, handle));
        let is_digit = chord.typed().is_some_and(text::is_digit);
        let is_in_empty_path =
            self.field_at_cursor(handle.interview()) == Some((FieldPurpose::Path, ""));
        match input.action(self.current_keys()).filter(is_command) {
            // Over expanded content it scrolls sideways.
            Some(Action::Choose) if !is_on_page => RepeatRule::Repeats,
            Some(action) => RepeatRule::of(action),
            None if is_digit && self.keys.digits_choose && !self.is_field => RepeatRule::Decides,
            // There it removes an image.
            None if chord.code == KeyCode::Backspace && is_in_empty_path => {
                RepeatRule::OncePerPress
            }
            None => RepeatRule::Repeats,
        }
    }

    /// Says that a key was ignored, unless what its first press led to is being said.
    pub fn note_ignored(&mut self, key: Chord) {
        self.notice.get_or_insert_with(|| (Tone::Muted, ignored_notice(key)));
    }
}
