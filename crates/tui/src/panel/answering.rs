//! Turning what is on screen into edits. Whether they are valid is for the core to say.

use querent_core::{Draft, Edit, Entry, Kind, RuleError};

use super::{Layer, Page, Panel, Purpose, Row};
use crate::{Action, EditError, InterviewHandle, Tone, course};

impl Panel {
    /// Enter. Nothing else sends.
    pub(super) fn commit(&mut self, is_repeat: bool, desk: &mut dyn InterviewHandle) {
        let Some(entry) = self.entry(desk.interview()).cloned() else {
            match self.cursor {
                Some(Row::Summary(position)) => {
                    self.open(Page::Question(position), desk.interview())
                }
                _ if desk.interview().is_live() => {
                    self.arrive(course::first(desk.interview()), desk.interview());
                }
                _ => drop(self.apply(Edit::Submit, desk)),
            }
            return;
        };
        let Entry { question, response } = &entry;
        let draft = response.draft.clone();
        match (question.kind, self.cursor) {
            _ if self.is_struck_out(desk.interview()) => self.go_on(desk),
            (Kind::Info, _) => self.go_on(desk),
            (_, Some(Row::Chat)) => {
                let discuss = Edit::Discuss {
                    question: question.id.clone(),
                    question_version: draft.question_version,
                };
                if self.apply(discuss, desk) {
                    self.go_on(desk);
                }
            }
            (Kind::Image, _) if !draft.text.trim().is_empty() => self.attach_typed(desk),
            (Kind::Number | Kind::Text, _) if draft.text.is_empty() => {
                let text = question.default_text().unwrap_or_default();
                self.answer(Draft { text, ..draft }, None, desk);
            }
            (Kind::Number | Kind::Text | Kind::Image, _) => self.answer(draft, None, desk),
            _ if self.opens_words(&entry) => self.start_typing(Purpose::Words, desk.interview()),
            (_, Some(Row::Words)) if draft.text.trim().is_empty() && !has_ticks(&entry) => {
                self.start_typing(Purpose::Words, desk.interview());
                self.notice = Some((Tone::Muted, "Type your answer first.".into()));
            }
            (Kind::Multi, _) if draft.is_empty() && !is_repeat => {
                let (tick, enter) = (self.key_for(Action::Toggle), self.key_for(Action::Commit));
                let notice =
                    format!("Nothing is ticked: {tick} ticks, {enter} again answers \"none\".");
                self.ask_to_repeat(Action::Commit, notice);
            }
            (Kind::Multi, _) => self.answer(question.as_meant(draft), None, desk),
            (Kind::Confirm, Some(Row::Words))
                if let [named] = question.choices_named(draft.text.trim())[..] =>
            {
                self.choose(&entry, named, desk);
            }
            (_, Some(Row::Words)) => {
                self.answer(Draft { selected: Vec::new(), ..draft }, None, desk)
            }
            (_, Some(Row::Choice(position))) => self.choose(&entry, position, desk),
            _ => self.notice = Some((Tone::Muted, "Move to your answer first.".into())),
        }
    }

    /// Where letters are commands, Enter on an empty "Something else…" opens its field.
    pub(crate) fn opens_words(&self, entry: &Entry) -> bool {
        self.keys.has_letters()
            && self.cursor == Some(Row::Words)
            && matches!(self.layer, Layer::None)
            && entry.response.draft.text.trim().is_empty()
    }

    /// A digit, where it chooses its row at once.
    pub(super) fn choose_row(&mut self, row: Row, desk: &mut dyn InterviewHandle) {
        self.highlight(row);
        match (self.entry(desk.interview()).map(|entry| entry.question.kind), row) {
            (_, Row::Words) => self.start_typing(Purpose::Words, desk.interview()),
            (Some(Kind::Multi), Row::Choice(_)) => self.toggle(desk),
            _ => self.commit(false, desk),
        }
    }

    fn choose(
        &mut self,
        Entry { question, response }: &Entry,
        position: usize,
        desk: &mut dyn InterviewHandle,
    ) {
        let draft = question.as_meant(Draft { selected: vec![position], ..response.draft.clone() });
        if question.requires_text(&draft.selected)
            && !matches!(self.layer, Layer::Typing(Purpose::WordsFor(_), _))
        {
            return self.start_typing(Purpose::WordsFor(position), desk.interview());
        }
        self.answer(draft, None, desk);
    }

    pub(super) fn answer(
        &mut self,
        draft: Draft,
        phrase: Option<String>,
        desk: &mut dyn InterviewHandle,
    ) {
        let Some(Entry { question, .. }) = self.entry(desk.interview()).cloned() else { return };
        if std::mem::take(&mut self.watch.is_unread) {
            return self.complain(RuleError::Reworded);
        }
        let was_typed = phrase.is_some();
        match desk.edit(Edit::Answer {
            question: question.id.clone(),
            draft: draft.clone(),
            phrase,
        }) {
            Ok(()) => self.go_on(desk),
            Err(EditError::Rule(RuleError::NeedsPhrase(_))) if !was_typed => {
                self.start_typing(Purpose::Phrase(draft), desk.interview());
            }
            Err(EditError::Rule(RuleError::NeedsPhrase(_))) => {
                self.complain("That is not the phrase.");
            }
            Err(why @ EditError::Rule(RuleError::NeedsText(_))) => {
                let mut selected = draft.selected.into_iter();
                if let Some(position) = selected.find(|it| question.choices()[*it].requires_text) {
                    self.start_typing(Purpose::WordsFor(position), desk.interview());
                }
                self.complain(why);
            }
            Err(why @ EditError::Rule(RuleError::Withdrawn)) => {
                self.set_layer(Layer::None);
                self.complain(why);
            }
            Err(why) => self.complain(why),
        }
    }

    fn go_on(&mut self, desk: &mut dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        let next = course::go_on(position, desk);
        self.go_to(next, desk);
    }

    fn go_to(&mut self, next: Result<Page, EditError>, desk: &dyn InterviewHandle) {
        match next {
            Ok(page) => self.arrive(page, desk.interview()),
            Err(why) => self.complain(why),
        }
    }

    /// Enter in a note.
    pub(super) fn finish_note(&mut self, about: Option<usize>, desk: &mut dyn InterviewHandle) {
        match course::finish_note(about, desk) {
            Ok(is_sent) => {
                self.set_layer(Layer::None);
                self.watch.key_at = None;
                self.notice = is_sent.then(|| (Tone::Success, "Note sent.".into()));
            }
            Err(why) => self.complain(why),
        }
    }

    pub(super) fn toggle(&mut self, desk: &mut dyn InterviewHandle) {
        let (Some(Entry { question, response }), Some(Row::Choice(position))) =
            (self.entry(desk.interview()), self.cursor)
        else {
            return;
        };
        if question.kind == Kind::Multi {
            let (selected, question_version) =
                (response.draft.toggled(position), response.draft.question_version);
            self.apply(
                Edit::Select { question: question.id.clone(), selected, question_version },
                desk,
            );
        }
    }

    pub(super) fn skip(&mut self, desk: &mut dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        let entry = &desk.interview().entries[position];
        let question_version = entry.response.draft.question_version;
        let skip = Edit::Skip { question: entry.question.id.clone(), question_version };
        if !entry.takes_answer() || self.apply(skip, desk) {
            let next = course::pass(position, desk);
            self.go_to(next, desk);
        }
    }

    /// A live interview has no review to catch a stray key, so there it takes two.
    pub(super) fn accept_all(&mut self, is_repeat: bool, desk: &mut dyn InterviewHandle) {
        let is_live = desk.interview().is_live();
        if !is_repeat {
            self.watch.question_versions = desk.interview().question_versions();
        }
        let accept =
            Edit::AcceptRecommendations { question_versions: self.watch.question_versions.clone() };
        if !desk.interview().has_open_recommendation() {
            self.notice = Some((Tone::Muted, "No recommendation is open to accept.".into()));
            if !is_live {
                self.open(Page::Review, desk.interview());
            }
        } else if is_live && !is_repeat {
            let key = self.key_for(Action::AcceptAll);
            let notice = format!("Press {key} again to send every open recommendation.");
            self.ask_to_repeat(Action::AcceptAll, notice);
        } else if self.apply(accept, desk) {
            self.arrive(course::after(Page::Review, desk.interview()), desk.interview());
        }
    }
}

fn has_ticks(Entry { question, response }: &Entry) -> bool {
    question.kind == Kind::Multi && !response.draft.selected.is_empty()
}
