//! The list of images and of text that is not sent, from which the person takes text back into a
//! field, copies it, or removes it.

use querent_config::keys::Action;
use querent_core::view::{Unsent, UnsentKind};
use querent_core::{Edit, Entry, Interview, TextField};
use termina::event::KeyCode;

use super::{Effect, FieldPurpose, Layer, Panel};
use crate::{Input, InterviewHandle, Tone};

impl Panel {
    /// This page's question comes first, with the images that do go with its answer.
    pub(crate) fn unsent_items(&self, interview: &Interview) -> Vec<Unsent> {
        let mut items = interview.unsent_if_submitted();
        let Some(Entry { question, response }) = self.entry(interview) else { return items };
        // Comments on this page wait only for the verdict.
        let left = self.position().map(|at| interview.unsent_of(at)).unwrap_or_default();
        items.retain(|it| {
            it.kind != UnsentKind::Comment
                || it.question.as_ref() != Some(&question.id)
                || response.decision.is_some()
                || left.contains(it)
        });
        for path in &response.draft.attachments {
            let (question, label) = (Some(question.id.clone()), "Image".to_owned());
            let image = Unsent { question, kind: UnsentKind::Image, label, text: path.clone() };
            if !items.contains(&image) {
                items.push(image);
            }
        }
        // Text that is in no field is what the person most likely came for.
        items.sort_by_key(|it| {
            (it.question.as_ref() != Some(&question.id), it.kind != UnsentKind::Earlier)
        });
        items
    }

    pub(super) fn open_unsent(&mut self, interview: &Interview) {
        if self.unsent_items(interview).is_empty() {
            self.notice = Some((Tone::Muted, "There is no image, and no unsent text.".into()));
        } else {
            self.set_layer(Layer::Unsent(0));
        }
    }

    pub(super) fn handle_unsent_input(
        &mut self,
        at: usize,
        input: &Input,
        handle: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let items = self.unsent_items(handle.interview());
        let at = at.min(items.len().saturating_sub(1));
        let (Input::Key(chord), Some(item)) = (input, items.get(at)) else {
            return self.handle_overlay_input(input, handle);
        };
        match (chord.code, self.keys.action(*chord)) {
            (_, Some(Action::Up)) if at > 0 => self.highlight_unsent(at - 1),
            (_, Some(Action::Down)) if at + 1 < items.len() => self.highlight_unsent(at + 1),
            (_, Some(Action::Commit)) if item.kind != UnsentKind::Image => {
                self.take_back(item, handle)
            }
            (_, Some(Action::Copy)) => {
                handle.clipboard()?.copy(&item.text);
                self.notice = Some((Tone::Success, "Copied.".into()));
            }
            (KeyCode::Backspace | KeyCode::Delete, _) => {
                // The list closes, so that a held key does not remove the next item too.
                let removal = removal(item, handle.interview())?;
                let is_upload = matches!(removal, Edit::EndUpload { .. });
                if self.apply(removal, handle) {
                    self.is_pasting &= !is_upload;
                    self.set_layer(Layer::None);
                    self.notice = Some((Tone::Muted, "Removed.".into()));
                }
            }
            (_, Some(Action::Unsent)) => self.set_layer(Layer::None),
            _ => return self.handle_overlay_input(input, handle),
        }
        None
    }

    pub(super) fn highlight_unsent(&mut self, at: usize) {
        self.layer = Layer::Unsent(at);
        self.viewport.follow_cursor();
    }

    /// Adds the text to this page's field. Earlier text moves, and any other is copied.
    fn take_back(&mut self, item: &Unsent, handle: &mut dyn InterviewHandle) {
        let removal =
            removal(item, handle.interview()).filter(|_| item.kind == UnsentKind::Earlier);
        self.open_field(handle.interview());
        self.change_text(handle, |editor| {
            if !editor.text().contains(&item.text) {
                let gap = if editor.text().is_empty() { "" } else { " " };
                editor.insert(&format!("{gap}{}", item.text));
            }
        });
        let is_taken =
            matches!(&self.layer, Layer::Typing(_, editor) if editor.text().contains(&item.text));
        if let Some(removal) = removal.filter(|_| is_taken) {
            self.apply(removal, handle);
        }
    }

    /// After a decision, says what was entered for that question and did not go with it.
    pub(super) fn name_what_stays(&mut self, question: &str, interview: &Interview) {
        let mut items = interview.unsent_if_submitted();
        items.retain(|it| {
            it.question.as_deref() == Some(question) && it.kind != UnsentKind::Earlier
        });
        let has_image = items.iter().any(|it| it.kind == UnsentKind::Image);
        let what = match (items.iter().any(|it| it.kind != UnsentKind::Image), has_image) {
            (true, true) => "words and images",
            (true, false) => "words",
            (false, true) => "images",
            (false, false) => return,
        };
        let key = self.key_for(Action::Unsent);
        self.notice =
            Some((Tone::Warning, format!("Your {what} there are not sent. {key} shows them.")));
    }
}

/// The edit that deletes this item.
fn removal(item: &Unsent, interview: &Interview) -> Option<Edit> {
    let Some(question) = item.question.clone() else {
        return FieldPurpose::WholeNote.edit(None, String::new());
    };
    let entry = &interview.entries[interview.position(&question)?];
    let (draft, unfinished) = (&entry.response.draft, &entry.response.unfinished);
    let purpose = match item.kind {
        UnsentKind::OwnWords => FieldPurpose::Words,
        UnsentKind::Note => FieldPurpose::Note,
        UnsentKind::Path => FieldPurpose::Path,
        UnsentKind::OptionText => FieldPurpose::WordsFor(
            draft.clarifications.iter().find(|it| it.text == item.text)?.option,
        ),
        UnsentKind::Earlier => {
            let Some(earlier) = unfinished.earlier.iter().find(|it| it.text == item.text) else {
                return Some(Edit::DiscardEarlierText { question, only: Some(item.text.clone()) });
            };
            FieldPurpose::Earlier(earlier.question_version, earlier.field)
        }
        UnsentKind::Prompt => {
            let option = unfinished.prompts.iter().find(|it| it.text == item.text)?.option;
            let field = TextField::Prompt(option);
            return Some(field.edit(question, draft.question_version, String::new()));
        }
        UnsentKind::Comment => {
            let lines = draft.comments.iter().find(|it| it.text == item.text)?.lines;
            return Some(TextField::Comment(lines).edit(
                question,
                draft.question_version,
                String::new(),
            ));
        }
        UnsentKind::Image => {
            return Some(match unfinished.uploads.iter().find(|it| it.name == item.text) {
                Some(upload) => Edit::EndUpload { question, id: upload.id.clone(), path: None },
                None => Edit::Detach { question, path: item.text.clone() },
            });
        }
    };
    purpose.edit(Some(entry), String::new())
}
