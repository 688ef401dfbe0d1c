//! Text typed into a panel that came back by itself after a chat message may be the next message.

use querent_config::keys::Action;

use super::{Effect, FieldPurpose, Layer, Panel};
use crate::InterviewHandle;

impl Panel {
    /// The text of the open field, if it may have been meant for the chat.
    pub(super) fn possible_message(&self) -> Option<(FieldPurpose, String)> {
        let Layer::Typing(purpose, editor) = &self.layer else { return None };
        let is_sendable = !matches!(purpose, FieldPurpose::Filter | FieldPurpose::Phrase(_));
        (self.arming.follows_chat && is_sendable && !editor.text().trim().is_empty())
            .then(|| (purpose.clone(), editor.text().to_owned()))
    }

    pub(super) fn ask_if_message(&mut self) {
        let (chat, enter) = (self.key_for(Action::Hide), self.key_for(Action::Commit));
        let notice = format!(
            "Not sent: the question is back. {chat} moves this to the chat, and {enter} again sends it here."
        );
        self.ask_to_repeat(Action::Commit, notice);
    }

    pub(super) fn move_to_chat(&mut self, handle: &mut dyn InterviewHandle) -> Option<Effect> {
        let (purpose, text) = self.possible_message()?;
        self.clear_field(purpose, handle);
        Some(Effect::MoveToChat(text))
    }
}
