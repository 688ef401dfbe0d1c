//! How the copy that corrects an interview differs from what was sent.

use crate::view::answer_in_words;
use crate::{AbandonedText, Answer, AnswerReport, AnswerStatus, Entry, Interview, Stance, text};

const WHOLE_NOTE: &str = "Abandoned note on the whole";

impl Interview {
    /// In a correction, this question as it was sent.
    pub(crate) fn sent_entry(&self, position: usize) -> Option<&Entry> {
        self.meta.corrects.as_ref()?.sent.get(position).filter(|it| it.takes_answer())
    }

    /// In a correction, what was sent for this question.
    pub fn sent_in_words(&self, position: usize) -> Option<String> {
        let AnswerReport { status, content, .. } =
            AnswerReport::decided(self.sent_entry(position)?);
        let words = match status {
            AnswerStatus::Answered => answer_in_words(&content),
            AnswerStatus::Skipped => "a skip".into(),
            AnswerStatus::Discuss => "chat about this".into(),
            _ => "no answer".into(),
        };
        let note = content.note.map(|note| format!(" (note: {})", note.trim()));
        Some(words + &note.unwrap_or_default())
    }

    /// [`Interview::sent_in_words`], if a submit would now replace that.
    pub fn changed_from(&self, position: usize) -> Option<String> {
        let is_changed = self.entries[position].differs_from(self.sent_entry(position)?);
        self.sent_in_words(position).filter(|_| is_changed)
    }

    /// Puts a correction back to what was sent. What differed stays in sight as text that is not
    /// sent. A draft would not do, since the form sends its drafts.
    pub(crate) fn set_changes_aside(&mut self) {
        let Some(corrects) = &self.meta.corrects else { return };
        for (entry, sent) in self.entries.iter_mut().zip(&corrects.sent) {
            let (entered, kept) = (entry.entered_texts(), sent.entered_texts());
            let Entry { question, response: left } = std::mem::replace(entry, sent.clone());
            // What was sent is stored without its round.
            if let Some(round) = &question.review.round {
                std::sync::Arc::make_mut(&mut entry.question).review.round = Some(round.clone());
            }
            let options = entry.question.choices().len();
            let response = &mut entry.response;
            (response.unfinished, response.analyses) = (left.unfinished, left.analyses);
            response.analyses.retain(|it| it.option < options);
            for it in entered.into_iter().filter(|it| !kept.contains(it)) {
                response.unfinished.keep_abandoned(it);
            }
        }
        let text = std::mem::replace(&mut self.note, corrects.sent_note.clone());
        if let Some(first) = self.entries.iter_mut().find(|entry| entry.takes_answer())
            && text != self.note
        {
            let note = AbandonedText { label: WHOLE_NOTE.into(), text };
            first.response.unfinished.keep_abandoned(note);
        }
    }

    /// What was set aside for this question, and has not been entered again since.
    pub(crate) fn abandoned(&self, position: usize) -> Vec<&AbandonedText> {
        let entry = &self.entries[position];
        let is_back = |it: &AbandonedText| {
            entry.entered_texts().contains(it) || it.label == WHOLE_NOTE && it.text == self.note
        };
        entry.response.unfinished.abandoned.iter().filter(|it| !is_back(it)).collect()
    }
}

impl Entry {
    /// The entry of a sent interview, with a draft that shows only what was sent.
    pub(crate) fn as_sent(&self, is_live: bool) -> Self {
        let mut response = self.response.clone();
        if response.edited || response.decision.is_none() {
            let mut draft = self.sent().map(Answer::as_draft).unwrap_or_default();
            draft.question_version = response.draft.question_version;
            if self.question.check(&draft).is_err() {
                draft = self.question.with_text_on_options(draft);
            }
            (response.draft, response.draft_stance) = (draft, None);
        }
        if is_live {
            response.note.clone_from(&response.flags.sent_note);
        }
        // A question that was sent unanswered counts as touched, so the form preselects nothing.
        response.edited = response.decision.is_none();
        (response.flags, response.unfinished, response.analyses) = Default::default();
        Self { question: self.question.clone(), response }
    }

    pub(crate) fn differs_from(&self, sent: &Self) -> bool {
        let has_same_answer = match self.answer() {
            Some(answer) => sent.is_answered_with(answer),
            None => self.verdict() == sent.verdict() && self.sent() == sent.sent(),
        };
        !has_same_answer || self.response.note.trim() != sent.response.note.trim()
    }

    /// Takes out of the draft what went with the `replaced` answer and does not go with this one,
    /// so that it is never called unsent.
    pub(crate) fn drop_leftovers_of(&mut self, replaced: &Self) {
        let [old, new] = [replaced, self].map(|it| it.sent().map(Answer::as_draft));
        let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
        let draft = &mut self.response.draft;
        if draft.text == old.text && new.text.is_empty() {
            draft.text.clear();
        }
        draft
            .attachments
            .retain(|it| !old.attachments.contains(it) || new.attachments.contains(it));
        draft.comments.retain(|it| !old.comments.contains(it) || new.comments.contains(it));
        draft
            .clarifications
            .retain(|it| !old.clarifications.contains(it) || new.selected.contains(&it.option));
    }

    fn entered_texts(&self) -> Vec<AbandonedText> {
        let (draft, choices) = (&self.response.draft, self.question.choices());
        let label_of = |option: usize| choices.get(option).map_or("", |it| it.label.as_str());
        let choice = match self.stance() {
            Stance::Open => {
                Vec::from_iter(draft.selected.iter().map(|at| label_of(*at))).join(", ")
            }
            Stance::NoOption => "none of the options".into(),
            Stance::Skipped => "a skip".into(),
            Stance::Discuss => "chat about this".into(),
        };
        let item = |what: &str, text: &str| AbandonedText {
            label: format!("Abandoned {what}"),
            text: text.into(),
        };
        let mut all = vec![item("choice", &choice), item("words", &draft.text)];
        all.extend(draft.clarifications.iter().map(|it| {
            item(&format!("words for {}", text::excerpt(label_of(it.option))), &it.text)
        }));
        all.extend(draft.comments.iter().map(|it| {
            item(&format!("comment on {}", self.question.place_in_words(it.lines)), &it.text)
        }));
        all.push(item("note", &self.response.note));
        all.extend(draft.attachments.iter().map(|path| item("image", path)));
        all
    }
}
