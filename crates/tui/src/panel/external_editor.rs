//! Writing a field's text in the person's own editor.

use querent_core::{Edit, Entry, text};

use super::{Effect, FieldPurpose, Layer, Panel};
use crate::{EditError, InterviewHandle};

/// The field that the editor writes, with its question as it was when the editor started.
pub(super) struct EditedField(FieldPurpose, Option<Entry>);

impl Panel {
    pub(super) fn edit_externally(&mut self, handle: &mut dyn InterviewHandle) -> Option<Effect> {
        if matches!(self.layer, Layer::None) {
            self.open_field(handle.interview());
        }
        let entry = self.entry(handle.interview());
        let Layer::Typing(purpose, _) = &self.layer else { return None };
        let text = purpose.stored_text(entry, handle.interview())?;
        let default = entry.and_then(|entry| entry.question.default_text());
        let default = default.filter(|_| *purpose == FieldPurpose::Words && text.is_empty());
        self.edited_field = Some(EditedField(purpose.clone(), entry.cloned()));
        Some(Effect::EditExternally(default.unwrap_or_else(|| text.to_owned())))
    }

    /// Takes what the editor of [`Effect::EditExternally`] has saved. It may save many times.
    pub fn edited(
        &mut self,
        saved: &str,
        handle: &mut dyn InterviewHandle,
    ) -> Result<(), EditError> {
        let Some(EditedField(purpose, entry)) = &self.edited_field else { return Ok(()) };
        let saved = text::clean_typed(saved);
        // Editors end a file with a line break that the person did not type.
        let text = saved.strip_suffix('\n').unwrap_or(&saved).to_owned();
        handle.edit(purpose.edit(entry.as_ref(), text).unwrap_or(Edit::Touch))?;
        self.follow_typing(handle);
        self.viewport.follow_cursor();
        Ok(())
    }
}
