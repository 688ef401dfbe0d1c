//! Entering a secret. Its value lives only here, and no key on its page opens a field that is stored.

use querent_config::keys::{Action, Chord};
use querent_core::secret::{Destination, GivenSecret, SecretValue};
use querent_core::{Entry, Interview};
use termina::event::{KeyCode, Modifiers};

use super::{Layer, PageRow, Panel};
use crate::editor::Editor;
use crate::{EditError, Input, InterviewHandle, Tone};

const GONE: &str = "The question for a secret has gone, so what you type is thrown away.";

#[derive(Default)]
pub(crate) struct SecretState {
    pub value: SecretValue,
    /// As it is shown. `None` on any other page.
    pub destination: Option<Result<Destination, EditError>>,
    /// The position and version of the secret question on this page.
    question: Option<(usize, u32)>,
    /// Set when such a question has gone by none of the person's doing.
    guard: Option<Guard>,
    /// What was saved here, to know it if it is pasted again.
    saved: Vec<SecretValue>,
}

#[derive(Clone, Copy, PartialEq)]
enum Guard {
    /// The person may be away fetching the value.
    BeforeText,
    /// They are typing it, and its Enter is yet to come.
    InText,
}

impl SecretState {
    pub fn is_on_page(&self) -> bool {
        self.question.is_some()
    }
}

impl Panel {
    /// Whether this page asks for a secret.
    pub fn takes_secret(&self) -> bool {
        self.secret.is_on_page()
    }

    /// Whether the next keys are likely to be the rest of a secret.
    pub fn is_mid_secret(&self) -> bool {
        !self.secret.value.is_empty() || self.secret.guard == Some(Guard::InText)
    }

    /// For a panel that takes the place of one that asked for a secret.
    pub fn expect_stray_secret(&mut self) {
        self.secret.guard = Some(Guard::BeforeText);
    }

    /// Drops all that belonged to the page before.
    pub(super) fn reset_secret(&mut self, interview: &Interview) {
        if !std::mem::take(&mut self.secret.value).is_empty() {
            self.notice =
                Some((Tone::Muted, "What you had typed of the secret is not kept.".into()));
        }
        (self.secret.question, self.secret.destination) = (self.secret_question(interview), None);
    }

    /// Runs `sync`, which may change the page or its question, and keeps the rest of a secret from
    /// whatever comes in its place.
    pub(super) fn guarding_secret(
        &mut self,
        handle: &dyn InterviewHandle,
        sync: impl FnOnce(&mut Self),
    ) {
        let (before, was_typing) = (self.secret.question, self.is_mid_secret());
        sync(self);
        if self.secret_question(handle.interview()) != before {
            self.reset_secret(handle.interview());
            if before.is_some() {
                self.secret.guard =
                    Some(if was_typing { Guard::InText } else { Guard::BeforeText });
            }
        }
        if let Some(entry) = self.entry(handle.interview()).filter(|_| self.takes_secret()) {
            self.secret.destination.take_if(|found| matches!(found, Err(EditError::Offline(_))));
            let look_up = || handle.secret_destination(&entry.question.id);
            self.secret.destination.get_or_insert_with(look_up);
        }
    }

    fn secret_question(&self, interview: &Interview) -> Option<(usize, u32)> {
        let entry = self.entry(interview).filter(|entry| entry.question.is_secret())?;
        Some((self.position()?, entry.response.draft.question_version))
    }

    /// Throws away input that may be a secret, and is not for a secret's field. Returns whether it did.
    pub(super) fn discards_stray_secret(&mut self, input: &Input) -> bool {
        if let Input::Paste(pasted) = input
            && !self.takes_secret()
            && self.secret.saved.iter().any(|saved| saved.is_in(pasted))
        {
            self.show_error("That holds the secret that you saved, so it was not pasted here.");
            return true;
        }
        let Some(guard) = self.secret.guard else { return false };
        let is_erasing = matches!(input, Input::Key(chord) if chord.code == KeyCode::Backspace);
        if input.text().is_some() || is_erasing {
            let enter = self.key_for(Action::Commit);
            self.notice = Some((Tone::Warning, format!("{GONE} Press {enter} to go on.")));
            self.secret.guard = Some(Guard::InText);
            return true;
        }
        self.secret.guard = None;
        let ends_it = guard == Guard::InText
            && matches!(input.action(&self.keys), Some(Action::Commit | Action::Back));
        if ends_it {
            self.arming.take_enter();
            self.notice = Some((Tone::Muted, "That secret was not saved, and not sent.".into()));
        }
        ends_it
    }

    /// Returns whether the input was for the secret's field.
    pub(super) fn handle_secret_input(
        &mut self,
        input: &Input,
        repeated: Option<Action>,
        handle: &mut dyn InterviewHandle,
    ) -> bool {
        if let Some(text) = input.text() {
            self.in_sidebar = false;
            if self.shows_as_withdrawn(handle.interview()) {
                self.secret.guard = Some(Guard::InText);
                return self.discards_stray_secret(input);
            }
            self.secret.value.push(&text);
            self.highlight(PageRow::Words);
            return true;
        }
        let Input::Key(chord) = input else { return false };
        let is_begun = !self.secret.value.is_empty();
        let clears = ['u', 'w'].map(|key| Chord::new(KeyCode::Char(key), Modifiers::CONTROL));
        match self.keys.action(*chord) {
            _ if chord.code == KeyCode::Backspace => self.secret.value.pop(),
            _ if is_begun && clears.contains(chord) => self.secret.value = SecretValue::default(),
            Some(Action::Back) if is_begun => self.secret.value = SecretValue::default(),
            Some(Action::Commit | Action::NewLine) if self.secret.value.is_unfinished() => {
                self.secret.value.push("\n")
            }
            Some(Action::Commit) if is_begun && self.arming.follows_chat && repeated.is_none() => {
                let enter = self.key_for(Action::Commit);
                let notice =
                    format!("Not saved: this is no longer the chat. {enter} again saves it.");
                self.ask_to_repeat(Action::Commit, notice);
            }
            Some(Action::Commit) if is_begun => self.save_secret(handle),
            Some(Action::Cancel) => {
                self.secret.value = SecretValue::default();
                return false;
            }
            // These would turn the page, and the rest would be typed into another question.
            _ if is_begun && Editor::takes(*chord) => {
                let notice =
                    format!("Only its end is edited. {} clears it.", self.key_for(Action::Back));
                self.notice = Some((Tone::Muted, notice));
            }
            Some(Action::Next | Action::Previous) if is_begun => {
                let (enter, esc) = (self.key_for(Action::Commit), self.key_for(Action::Back));
                self.notice =
                    Some((Tone::Muted, format!("{enter} saves it first, or {esc} clears it.")));
            }
            _ => return false,
        }
        true
    }

    /// Refuses an action that would open a stored field beside the secret's. Returns whether it did.
    pub(super) fn refuses_beside_secret(&mut self, action: Action) -> bool {
        use Action::{ExternalEditor, Note, PasteImage, SwapNote, Unsent, WholeNote};
        let is_refused = self.takes_secret()
            && !matches!(self.layer, Layer::Typing(..))
            && matches!(action, Note | SwapNote | WholeNote | ExternalEditor | PasteImage | Unsent);
        if is_refused {
            let notice =
                "A secret takes no note, image or editor, so that it cannot end up in one.";
            self.notice = Some((Tone::Muted, notice.into()));
        }
        is_refused
    }

    fn save_secret(&mut self, handle: &mut dyn InterviewHandle) {
        let Some((position, question_version)) = self.secret.question else { return };
        let entry @ Entry { question, .. } = &handle.interview().entries[position];
        let (question, unseen) =
            (question.id.clone(), self.unseen_for_answer(position, entry, None));
        if self.scrolls_to(unseen) {
            return;
        }
        // Whatever comes of it, the destination is looked up again.
        let saved = self.secret.destination.take().map(|destination| {
            let Destination { file, name, .. } = &destination?;
            let value = &self.secret.value;
            handle
                .give_secret(&GivenSecret { question: &question, question_version, file, value })
                .map(|()| format!("{name} is saved: {}.", value.summary()))
        });
        match saved {
            Some(Ok(notice)) => {
                let value = std::mem::take(&mut self.secret.value);
                self.notice = Some((Tone::Success, notice));
                self.secret.saved.push(value);
                self.note_decision(handle);
                self.advance(handle);
            }
            Some(Err(why)) => self.show_error(why),
            None => {}
        }
    }
}
