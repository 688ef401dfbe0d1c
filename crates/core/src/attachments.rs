//! The images of an interview: attaching them, and waiting for those that are on their way.

use std::collections::HashMap;

use crate::{Entry, Event, Interview, RuleError, Stance, Upload, limits, text};

impl Interview {
    pub fn attachments(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().flat_map(|entry| &entry.response.draft.attachments)
    }

    /// Gives attachments the paths of their copies.
    pub fn move_attachments(&mut self, copies: &HashMap<String, String>) {
        for Entry { response, .. } in &mut self.entries {
            for path in &mut response.draft.attachments {
                *path = copies.get(path).unwrap_or(path).clone();
            }
        }
    }

    pub(crate) fn attach(&mut self, question: &str, path: &str) -> Result<Vec<Event>, RuleError> {
        if !self.entry_mut(question)?.response.draft.attachments.iter().any(|it| it == path) {
            self.require_room_for_image()?;
            self.entry_mut(question)?.revise(|draft| draft.attachments.push(path.to_owned()));
        }
        Ok(Vec::new())
    }

    pub(crate) fn start_upload(
        &mut self,
        question: &str,
        upload: &Upload,
    ) -> Result<Vec<Event>, RuleError> {
        if !self
            .entry_mut(question)?
            .response
            .unfinished
            .uploads
            .iter()
            .any(|it| it.id == upload.id)
        {
            self.require_room_for_image()?;
            let entry = self.entry_mut(question)?;
            let name = text::one_line(&text::clean_typed(&upload.name));
            entry.response.unfinished.uploads.push(Upload { id: upload.id.clone(), name });
            entry.revise(|_| {});
        }
        Ok(Vec::new())
    }

    /// A submit waits for the images of every question that it would send.
    pub(crate) fn require_sendable_images(&self) -> Result<(), RuleError> {
        let entries = self.asked().into_iter().map(|position| &self.entries[position]);
        let sent = entries.clone().filter_map(Entry::sent);
        if sent.map(|sent| sent.attachments.len()).sum::<usize>() > limits::IMAGES {
            return Err(RuleError::TooManyImages);
        }
        entries.filter(|entry| !entry.is_skipped()).try_for_each(Entry::require_no_upload)
    }

    /// Images of a question that an earlier answer rules out are not sent, and so do not count.
    fn require_room_for_image(&self) -> Result<(), RuleError> {
        let counted = self.entries.iter().zip(self.form()).filter(|(_, field)| field.asked);
        let count: usize = counted.map(|(entry, _)| entry.image_count()).sum();
        if count < limits::IMAGES { Ok(()) } else { Err(RuleError::TooManyImages) }
    }
}

impl Entry {
    /// The image was picked before any skip or "chat about this" that followed, so its arrival
    /// leaves that in place.
    pub(crate) fn end_upload(&mut self, id: &str, path: Option<&String>) -> Vec<Event> {
        let (uploads, attachments) =
            (&mut self.response.unfinished.uploads, &mut self.response.draft.attachments);
        if let Some(position) = uploads.iter().position(|it| it.id == id) {
            uploads.remove(position);
            let new = path.filter(|path| !attachments.contains(path));
            attachments.extend(new.cloned());
            let (stance, to_discuss) = (self.stance(), self.for_discussion());
            if let (Stance::Discuss, Some(decision)) = (stance, &mut self.response.decision) {
                decision.to_discuss = to_discuss;
            }
        }
        Vec::new()
    }

    pub(crate) fn require_no_upload(&self) -> Result<(), RuleError> {
        let upload = self.response.unfinished.uploads.first();
        upload.map_or(Ok(()), |it| Err(RuleError::Uploading(text::excerpt(&it.name))))
    }

    fn is_skipped(&self) -> bool {
        self.stance() == Stance::Skipped
    }

    fn image_count(&self) -> usize {
        self.response.draft.attachments.len() + self.response.unfinished.uploads.len()
    }
}
