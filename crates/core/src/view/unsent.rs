//! What the person has entered that the agent does not get. A surface keeps it in sight.

use serde::Serialize;

use crate::{Answer, Draft, Entry, Field, Interview, Stance, State, Via, text};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Unsent {
    /// `None` for the note on the whole.
    pub question: Option<String>,
    pub kind: UnsentKind,
    /// What a surface puts before the text, such as `Your words for "Postgres"`.
    pub label: String,
    /// For an image, its path, or its name if it never arrived.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum UnsentKind {
    OwnWords,
    OptionText,
    Comment,
    Note,
    Path,
    Prompt,
    /// Written before the agent replaced the question.
    Earlier,
    Image,
}

impl Interview {
    /// Of an interview that has ended, all that was left behind. Of an open one, all that would be
    /// if each question that can be answered were sent as its draft stands.
    pub fn unsent(&self) -> Vec<Unsent> {
        self.unsent_among(&self.asked())
    }

    /// [`Interview::unsent`] for a form, where a draft or a preselection is enough to bring up a
    /// follow-up question.
    pub fn unsent_in_form(&self, fields: &[Field]) -> Vec<Unsent> {
        if !self.is_open() {
            return self.unsent();
        }
        self.unsent_among(&Vec::from_iter((0..fields.len()).filter(|at| fields[*at].asked)))
    }

    fn unsent_among(&self, asked: &[usize]) -> Vec<Unsent> {
        let entries = (0..self.entries.len()).flat_map(|position| {
            self.unsent_of_entry(position, asked.binary_search(&position).is_ok())
        });
        let was_sent = self.meta.corrects.as_ref().is_some_and(|it| it.sent_note == self.note);
        let is_note_left =
            !self.is_open() && !self.has_sent_notes() && !self.note.trim().is_empty() && !was_sent;
        let note = is_note_left.then(|| Unsent {
            question: None,
            kind: UnsentKind::Note,
            label: "Note on the whole".into(),
            text: self.note.clone(),
        });
        entries.chain(note).collect()
    }

    /// All that would be left behind if the interview ended now, with its decisions as they are.
    pub fn unsent_if_submitted(&self) -> Vec<Unsent> {
        Self { state: State::Submitted(Via::Terminal), ..self.clone() }.unsent()
    }

    /// [`Interview::unsent`], for one question.
    pub fn unsent_of(&self, position: usize) -> Vec<Unsent> {
        self.unsent_of_entry(position, self.asked().contains(&position))
    }

    /// Whether a submit has sent the notes. Those of a live interview are sent one by one.
    pub(crate) fn has_sent_notes(&self) -> bool {
        !self.is_live() && matches!(self.state, State::Submitted(via) if via.shows_drafts())
    }

    fn unsent_of_entry(&self, position: usize, is_asked: bool) -> Vec<Unsent> {
        let entry @ Entry { question, response } = &self.entries[position];
        let can_send = self.is_open() && is_asked;
        let is_submitted = matches!(self.state, State::Submitted(_)) && is_asked;
        let carried = match entry.sent() {
            _ if can_send => entry.sendable(),
            Some(sent) if self.is_live() || is_submitted => sent.as_draft(),
            _ => Draft::default(),
        };
        let is_note_carried = can_send
            || is_submitted && self.has_sent_notes()
            || response.note.trim() == response.flags.sent_note.trim();
        let (draft, unfinished) = (&response.draft, &response.unfinished);
        let label_of = |option: usize| {
            let label = question.choices().get(option).map_or("", |choice| &choice.label);
            text::excerpt(&crate::document::unstyled(label))
        };

        let mut all = Vec::new();
        let mut add = |kind, label: &str, text: &str| {
            if !text.trim().is_empty() {
                let (question, label, text) =
                    (Some(question.id.clone()), label.into(), text.into());
                all.push(Unsent { question, kind, label, text });
            }
        };
        if !is_same_text(&draft.text, &carried.text) {
            add(UnsentKind::OwnWords, "Your words", &draft.text);
        }
        // An answer from store format 1 carried an option's words as its own text.
        let readings = [&carried, &question.with_text_on_options(carried.clone())];
        for it in &draft.clarifications {
            if readings.iter().all(|sent| sent.clarification(it.option) != Some(&it.text)) {
                add(
                    UnsentKind::OptionText,
                    &format!("Your words for {}", label_of(it.option)),
                    &it.text,
                );
            }
        }
        for it in draft.comments.iter().filter(|it| !carried.comments.contains(it)) {
            let label = format!("Comment on {}", question.place_in_words(it.lines));
            add(UnsentKind::Comment, &label, &it.text);
        }
        if !is_note_carried {
            add(UnsentKind::Note, "Note", &response.note);
        }
        for path in draft.attachments.iter().filter(|it| !carried.attachments.contains(it)) {
            add(UnsentKind::Image, "Image", path);
        }
        for upload in unfinished.uploads.iter().filter(|_| !can_send) {
            add(UnsentKind::Image, "Image that had not arrived", &upload.name);
        }
        add(UnsentKind::Path, "Image path", &unfinished.path);
        for it in &unfinished.prompts {
            add(UnsentKind::Prompt, &format!("Question about {}", label_of(it.option)), &it.text);
        }
        for it in &unfinished.earlier {
            add(UnsentKind::Earlier, "Written for the earlier question", &it.text);
        }
        for it in self.abandoned(position) {
            add(UnsentKind::Earlier, &it.label, &it.text);
        }
        if let Some(sent) = self.sent_entry(position).filter(|_| !can_send) {
            all.retain(|item| !sent.carries(item));
        }
        all
    }
}

impl Entry {
    /// Whether this went with the decision.
    fn carries(&self, Unsent { kind, text, .. }: &Unsent) -> bool {
        let sent = self.sent().map(Answer::as_draft).unwrap_or_default();
        match kind {
            UnsentKind::OwnWords => is_same_text(text, &sent.text),
            UnsentKind::OptionText => {
                let sent = [self.question.with_text_on_options(sent.clone()), sent];
                sent.iter().flat_map(|it| &it.clarifications).any(|it| it.text == *text)
            }
            UnsentKind::Comment => sent.comments.iter().any(|it| it.text == *text),
            UnsentKind::Note => *text == self.response.note,
            UnsentKind::Image => sent.attachments.contains(text),
            UnsentKind::Path | UnsentKind::Prompt | UnsentKind::Earlier => false,
        }
    }

    /// The part of the draft that would go with the question's stance.
    fn sendable(&self) -> Draft {
        let mut draft = match self.stance() {
            Stance::Skipped => Draft::default(),
            Stance::Discuss => {
                self.for_discussion().as_ref().map(Answer::as_draft).unwrap_or_default()
            }
            Stance::Open | Stance::NoOption => self.question.as_meant(self.response.draft.clone()),
        };
        let selected = &draft.selected;
        draft.clarifications.retain(|it| selected.contains(&it.option));
        draft
    }
}

/// A number is sent as a number, so `3.0` has been sent if `3` was.
fn is_same_text(typed: &str, sent: &str) -> bool {
    let number = crate::answer::parse_number(typed);
    typed == sent || number.is_some() && number == crate::answer::parse_number(sent)
}
