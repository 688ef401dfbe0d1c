//! Inside an agent, text such as `/quit` is more likely a command for the agent than an answer.

use querent_config::keys::Action;

use super::{FieldPurpose, Layer, Panel, PanelMode};

impl Panel {
    pub(super) fn may_be_host_command(&self) -> bool {
        let Layer::Typing(purpose, editor) = &self.layer else { return false };
        let word = editor.text().strip_prefix('/').and_then(|rest| rest.split(' ').next());
        let is_name = |word: &str| {
            word.starts_with(char::is_alphabetic)
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
        };
        self.mode == PanelMode::Embedded
            && *purpose != FieldPurpose::Filter
            && word.is_some_and(is_name)
    }

    pub(super) fn ask_if_command(&mut self) {
        let (chat, enter) = (self.key_for(Action::Hide), self.key_for(Action::Commit));
        let notice = format!(
            "Commands go in the chat ({chat}). Press {enter} again if this is your answer."
        );
        self.ask_to_repeat(Action::Commit, notice);
    }
}
