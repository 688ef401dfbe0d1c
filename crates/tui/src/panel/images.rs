//! Attaching an image by its path or from the clipboard.

use querent_config::keys::Action;
use querent_core::{Edit, Entry, RuleError, Upload};

use super::{Layer, Panel};
use crate::{InterviewHandle, Tone};

impl Panel {
    pub(super) fn attach_typed(&mut self, handle: &mut dyn InterviewHandle) {
        let Some(Entry { question, response }) = self.entry(handle.interview()).cloned() else {
            return;
        };
        match handle.attach(&question.id, &response.unfinished.path) {
            Ok(remark) => {
                self.notice = remark.map(|remark| (Tone::Warning, remark));
                self.apply(
                    Edit::TypePath { question: question.id.clone(), text: String::new() },
                    handle,
                );
                self.set_layer(Layer::None);
            }
            Err(why) => self.show_error(format!(
                "{why} Words can go in a note ({}).",
                self.key_for(Action::Note)
            )),
        }
    }

    pub(super) fn paste_image(&mut self, handle: &mut dyn InterviewHandle) {
        let question = match self.entry(handle.interview()) {
            _ if self.is_pasting => return,
            Some(entry) if entry.response.flags.withdrawn => {
                return self.show_error(RuleError::Withdrawn);
            }
            Some(entry) if entry.takes_answer() => entry.question.id.clone(),
            _ => return self.show_error("An image goes with a question. Open one first."),
        };
        if handle.clipboard().is_none() {
            return self.show_error("There is no clipboard here.");
        }
        // Stored, so that no other panel or page sends the answer without it.
        let id = format!("clipboard-{}", self.sync.now);
        let upload = Upload { id, name: "clipboard.png".into() };
        if self
            .apply(Edit::StartUpload { question: question.clone(), upload: upload.clone() }, handle)
            && let Some(clipboard) = handle.clipboard_mut()
        {
            clipboard.start_paste(&question, &upload);
            self.is_pasting = true;
        }
    }

    pub(super) fn sync_paste(&mut self, handle: &dyn InterviewHandle) {
        let clipboard = handle.clipboard().filter(|_| self.is_pasting);
        let Some(outcome) = clipboard.and_then(|clipboard| clipboard.paste_outcome()) else {
            return;
        };
        self.is_pasting = false;
        self.notice = Some(match outcome {
            Ok(None) => (Tone::Success, "The image is attached.".into()),
            Ok(Some(remark)) => (Tone::Warning, remark),
            Err(why) => (Tone::Error, why.to_string()),
        });
    }

    /// An answer waits for an image that is being pasted. Returns whether it must.
    pub(super) fn waits_for_paste(&mut self) -> bool {
        if self.is_pasting {
            self.notice = Some((Tone::Warning, "Nothing is sent before the image is in.".into()));
        }
        self.is_pasting
    }
}
