//! The only way a surface changes an interview: [`Interview::apply`].

use crate::answer::check_words;
use crate::{
    Actor, Decision, Draft, Edit, Entry, Event, Interview, Kind, Millis, Response, RuleError,
    Stance, State, TextField, Verdict, Via, text,
};

/// Who made a decision, when, and whether they only left a preselection as it was.
#[derive(Clone, Copy)]
struct Stamp<'a> {
    actor: &'a Actor,
    now: Millis,
    preselected: bool,
}

impl Interview {
    /// Applies an edit whole, or rejects it and changes nothing.
    pub fn apply(
        &mut self,
        edit: &Edit,
        actor: impl Into<Actor>,
        now: Millis,
    ) -> Result<Vec<Event>, RuleError> {
        let actor: Actor = actor.into();
        let (via, stamp) = (actor.via, Stamp { actor: &actor, now, preselected: false });
        match self.state {
            State::Submitted(_) => return Err(RuleError::AlreadySubmitted),
            _ if via == Via::Cli && self.corrects().is_some() => {
                return Err(RuleError::CorrectionFromScript);
            }
            // A draft typed as another surface closed the interview is kept for its reopening.
            State::Cancelled | State::TimedOut | State::TakenOver
                if *edit != Edit::Reopen && !edit.is_draft() =>
            {
                return Err(RuleError::Closed);
            }
            _ => {}
        }
        self.require_no_text_on_secret(edit)?;
        self.check_for_script(edit)?;
        let earlier = self.verdict_about(edit);
        let mut events = match edit {
            Edit::Type { question, text, question_version } => {
                self.write(question, *question_version, TextField::OwnWords, text)?
            }
            Edit::Select { question, selected, question_version } => {
                let entry = self.entry_mut(question)?.require_not_replaced(*question_version)?;
                let selected = entry.question.check_selection(selected)?;
                entry.revise(|draft| draft.selected = selected);
                Vec::new()
            }
            Edit::Clarify { question, option, text, question_version } => {
                self.write(question, *question_version, TextField::Option(*option), text)?
            }
            Edit::Comment { question, lines, text, question_version } => {
                self.write(question, *question_version, TextField::Comment(*lines), text)?
            }
            Edit::TypePrompt { question, option, text, question_version } => {
                self.write(question, *question_version, TextField::Prompt(*option), text)?
            }
            Edit::TypePath { question, text } => {
                self.entry_mut(question)?.response.unfinished.path = check_words(text)?;
                Vec::new()
            }
            Edit::DiscardEarlierText { question, only } => {
                let unfinished = &mut self.entry_mut(question)?.response.unfinished;
                unfinished.earlier.retain(|_| only.is_some());
                unfinished
                    .abandoned
                    .retain(|it| only.as_ref().is_some_and(|only| *only != it.text));
                Vec::new()
            }
            Edit::Nudge { question, step } => {
                let entry = self.entry_mut(question)?;
                let text = entry.question.nudge(&entry.response.draft.text, *step);
                entry.revise(|draft| draft.text = text);
                Vec::new()
            }
            Edit::Attach { question, path } => self.attach(question, path)?,
            Edit::StartUpload { question, upload } => self.start_upload(question, upload)?,
            Edit::EndUpload { question, id, path } => {
                self.entry_mut(question)?.end_upload(id, path.as_ref())
            }
            Edit::Detach { question, path } => {
                self.entry_mut(question)?.revise(|draft| draft.attachments.retain(|it| it != path));
                Vec::new()
            }
            Edit::Note { question, text } => {
                let text = check_words(text)?;
                match question {
                    Some(question) => self.entry_mut(question)?.response.note = text,
                    None => self.note = text,
                }
                Vec::new()
            }
            Edit::Answer { question, draft, phrase } => {
                vec![self.answer(question, draft, phrase.as_deref(), stamp)?]
            }
            Edit::SaveSecret { question, question_version, saved } => {
                let entry = self.decidable(question, via)?.require_version(*question_version)?;
                let draft = Draft { secret: Some(saved.clone().into()), ..Draft::default() };
                let answer = entry.question.check(&draft)?;
                entry.response.draft.secret = draft.secret;
                vec![entry.decide(Verdict::Answered(answer), stamp)]
            }
            Edit::Skip { question, question_version } => {
                let entry =
                    self.decidable(question, via)?.require_not_replaced(*question_version)?;
                vec![entry.decide(Verdict::Skipped, stamp)]
            }
            Edit::Discuss { question, question_version } => {
                let is_sent_now = self.is_live();
                match self.decidable(question, via)?.require_not_replaced(*question_version)? {
                    entry if entry.question.allow_chat => {
                        if is_sent_now {
                            entry.require_no_upload()?;
                        }
                        vec![entry.decide(Verdict::Discuss, stamp)]
                    }
                    _ => return Err(RuleError::NoChat),
                }
            }
            // A form shows a follow-up while its premise is only preselected, and so undecided.
            Edit::Fill { question, stance, .. }
                if *stance != Stance::Open && self.is_ruled_out(question) =>
            {
                let response = &mut self.entry_mut(question)?.response;
                (response.edited, response.draft_stance) = (true, Some(*stance));
                Vec::new()
            }
            Edit::Fill { question, stance, draft, phrase } => {
                let entry = self.decidable(question, via)?;
                let is_untouched = entry.preselection().as_ref() == Some(draft);
                match entry.edit_to(*stance, draft, phrase) {
                    Edit::Answer { draft, .. } if is_untouched => {
                        let stamp = Stamp { preselected: true, ..stamp };
                        vec![self.answer(question, &draft, phrase.as_deref(), stamp)?]
                    }
                    edit => return self.apply(&edit, actor, now),
                }
            }
            Edit::Undecide { question } => {
                let response = &mut self.entry_mut(question)?.response;
                (response.edited, response.draft_stance) = (true, None);
                match response.decision.take() {
                    Some(_) => vec![Event::Undecided { question: question.clone() }],
                    None => Vec::new(),
                }
            }
            Edit::SendNote { question } => self.send_note(question.as_deref())?,
            Edit::SendNoteText { question, text } => {
                self.send_note_text(question.as_deref(), check_words(text)?)?
            }
            Edit::Acknowledge { question, question_version } => {
                let position = self.position(question).ok_or_else(|| no_such(question))?;
                // A script must not mark as read a question that the person cannot see yet.
                self.obstacle(position).filter(|_| via == Via::Cli).map_or(Ok(()), Err)?;
                self.entries[position]
                    .require_not_replaced(*question_version)?
                    .response
                    .flags
                    .read = true;
                Vec::new()
            }
            Edit::RevertRewording { question } => self.revert_rewording(question)?,
            Edit::RemoveGeneratedOptions { question } => self.remove_generated_options(question)?,
            Edit::Assist { question, reply } => self.apply_assist_reply(question, reply)?,
            Edit::AcceptRecommendations { question_versions } => {
                self.accept_recommendations(question_versions, stamp)
            }
            Edit::Touch => Vec::new(),
            Edit::Submit => {
                if !via.shows_drafts() && !self.is_live() {
                    self.undo_other_decisions(via);
                } else if !self.is_live() {
                    self.require_sendable_images()?;
                }
                self.enter(State::Submitted(via), Event::Submitted { via })
            }
            Edit::Cancel => self.enter(State::Cancelled, Event::Cancelled),
            Edit::Expire if self.expires_at().is_some_and(|end| now >= end) => {
                self.enter(State::TimedOut, Event::TimedOut)
            }
            Edit::Expire => return Ok(Vec::new()),
            Edit::Reopen => {
                // A correction that is still open was left too, as in a tab that was closed.
                self.set_changes_aside();
                if self.is_open() { Vec::new() } else { self.enter(State::Open, Event::Reopened) }
            }
            Edit::TakeOver => self.enter(State::TakenOver, Event::TakenOver),
        };
        if self.is_live() {
            self.add_consequences(&mut events, earlier);
        }
        self.active_at = now;
        Ok(events)
    }

    fn enter(&mut self, state: State, event: Event) -> Vec<Event> {
        self.state = state;
        vec![event]
    }

    fn answer(
        &mut self,
        question: &str,
        draft: &Draft,
        phrase: Option<&str>,
        stamp: Stamp<'_>,
    ) -> Result<Event, RuleError> {
        let (danger_check, via) = (self.meta.danger_check, stamp.actor.via);
        let entry = self.decidable(question, via)?.require_version(draft.question_version)?;
        if via.shows_drafts() {
            entry.require_no_upload()?;
        }
        let question = &entry.question;
        let answer = question.check(draft)?;
        if answer.attachments.iter().any(|path| !entry.response.draft.attachments.contains(path)) {
            return Err(RuleError::NoImage);
        }
        if answer.secret != entry.response.draft.secret {
            return Err(RuleError::Reworded);
        }
        // No stray key gives a secret, so it needs no phrase.
        let confirmed = question.is_secret() || phrase.is_some_and(|it| question.is_phrase(it));
        if question.dangerous && danger_check && !confirmed && !question.is_declined_by(&answer) {
            return Err(RuleError::NeedsPhrase(question.phrase()));
        }
        // An answer without text, or one given without seeing the draft, leaves the draft's text.
        let keeps_persons_words = !via.shows_drafts() && entry.holds_persons_words();
        if !draft.text.trim().is_empty() && !keeps_persons_words {
            entry.response.draft.text = text::clean_typed(&draft.text);
        }
        for it in answer.clarifications.iter().filter(|_| !keeps_persons_words) {
            entry.response.draft.clarify(it.option, it.text.clone());
        }
        for it in &answer.comments {
            entry.response.draft.set_comment(it.lines, it.text.clone());
        }
        let decided = entry.decide(Verdict::Answered(answer), stamp);
        entry.response.edited = keeps_persons_words;
        Ok(decided)
    }

    fn write(
        &mut self,
        question: &str,
        question_version: u32,
        field: TextField,
        text: &str,
    ) -> Result<Vec<Event>, RuleError> {
        let (text, entry) = (check_words(text)?, self.entry_mut(question)?);
        match field {
            _ if !entry.is_not_replaced_since(question_version) => {}
            TextField::Option(option) | TextField::Prompt(option) => {
                entry.question.check_selection(&[option])?;
            }
            TextField::Comment(lines) => entry.question.check_lines(lines)?,
            TextField::OwnWords => {}
        }
        entry.write(question_version, field, text);
        Ok(Vec::new())
    }

    /// In passes, because an accepted answer can bring up another question.
    fn accept_recommendations(
        &mut self,
        question_versions: &[u32],
        stamp: Stamp<'_>,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        loop {
            let accepted = events.len();
            let mut accept = |position: usize, entry: &mut Entry| {
                let known = question_versions.get(position);
                if known.is_some_and(|known| entry.is_not_replaced_since(*known))
                    && let Some(answer) = entry.open_recommendation()
                {
                    events.push(entry.decide(Verdict::Answered(answer), stamp));
                }
            };
            if self.is_live() {
                self.visit_unanswered(accept);
            } else {
                for position in self.asked() {
                    accept(position, &mut self.entries[position]);
                }
            }
            if events.len() == accepted {
                return events;
            }
        }
    }

    fn undo_other_decisions(&mut self, via: Via) {
        for Entry { response, .. } in &mut self.entries {
            response.edited |= response.decision.take_if(|it| it.via != via).is_some();
        }
    }

    pub(crate) fn entry_mut(&mut self, question: &str) -> Result<&mut Entry, RuleError> {
        let entry = self.entries.iter_mut().find(|entry| entry.question.id == question);
        match entry.ok_or_else(|| no_such(question))? {
            entry if entry.question.kind == Kind::Info => Err(RuleError::TakesNoAnswer),
            entry => Ok(entry),
        }
    }

    fn decidable(&mut self, question: &str, via: Via) -> Result<&mut Entry, RuleError> {
        let obstacle = self.position(question).and_then(|position| self.obstacle(position));
        match self.entry_mut(question)? {
            entry if entry.question.dangerous && via == Via::Cli => {
                Err(RuleError::DangerousFromScript)
            }
            entry => obstacle.map_or(Ok(entry), Err),
        }
    }

    fn is_ruled_out(&self, question: &str) -> bool {
        !self.is_live() && self.position(question).is_some_and(|at| self.obstacle(at).is_some())
    }

    /// Why this question cannot be answered now.
    pub fn obstacle(&self, position: usize) -> Option<RuleError> {
        if self.is_live() {
            return self.live_obstacle(position);
        }
        let is_ruled_out =
            self.entries[position].question.when.is_some() && !self.asked().contains(&position);
        is_ruled_out.then_some(RuleError::NotAsked)
    }
}

fn no_such(question: &str) -> RuleError {
    RuleError::NoSuchQuestion(text::excerpt(question))
}

impl Entry {
    /// The edit that makes the decision match what a form shows. A decision that matches already is
    /// left alone, so that it keeps its surface and needs no second confirmation.
    fn edit_to(&self, stance: Stance, draft: &Draft, phrase: &Option<String>) -> Edit {
        let (question, draft) = (self.question.id.clone(), self.question.as_meant(draft.clone()));
        let question_version = draft.question_version;
        let is_undecided = self.response.decision.is_none() && self.response.draft_stance.is_none();
        let is_blank = draft.is_empty() && !self.question.takes_empty_text();
        let (verdict, edit) = match stance {
            Stance::Open if is_blank && is_undecided => return Edit::Touch,
            Stance::Open if is_blank => return Edit::Undecide { question },
            Stance::Skipped => (Some(Verdict::Skipped), Edit::Skip { question, question_version }),
            Stance::Discuss => {
                (Some(Verdict::Discuss), Edit::Discuss { question, question_version })
            }
            Stance::Open | Stance::NoOption => (
                self.question.check(&draft).ok().map(Verdict::Answered),
                Edit::Answer { question, draft, phrase: phrase.clone() },
            ),
        };
        let is_unchanged = !self.response.flags.stale
            && verdict.is_some_and(|verdict| match &verdict {
                Verdict::Answered(answer) => self.is_answered_with(answer),
                other => Some(other) == self.verdict(),
            });
        if is_unchanged
            && (!self.response.edited || self.answer().is_some() && stance == Stance::Open)
        {
            Edit::Touch
        } else {
            edit
        }
    }

    pub(crate) fn require_version(
        &mut self,
        question_version: u32,
    ) -> Result<&mut Self, RuleError> {
        (question_version == self.response.draft.question_version)
            .then_some(self)
            .ok_or(RuleError::Reworded)
    }

    /// Whether the agent has not replaced the question since that version. A model's rewording is
    /// no replacement, since the options keep their positions.
    fn is_not_replaced_since(&self, question_version: u32) -> bool {
        question_version >= self.response.options_since
    }

    fn require_not_replaced(&mut self, question_version: u32) -> Result<&mut Self, RuleError> {
        self.is_not_replaced_since(question_version).then_some(self).ok_or(RuleError::Reworded)
    }

    fn holds_persons_words(&self) -> bool {
        let Response { draft, decision, edited, .. } = &self.response;
        let is_scripts = !edited && decision.as_ref().is_some_and(|it| it.via == Via::Cli);
        let mut texts = draft.clarifications.iter().map(|it| &it.text).chain([&draft.text]);
        !is_scripts && texts.any(|text| !text.trim().is_empty()) || !draft.comments.is_empty()
    }

    pub(crate) fn revise(&mut self, change: impl FnOnce(&mut Draft)) {
        change(&mut self.response.draft);
        (self.response.edited, self.response.draft_stance) = (true, None);
    }

    fn decide(&mut self, verdict: Verdict, Stamp { actor, now, preselected }: Stamp<'_>) -> Event {
        if let Verdict::Answered(answer) = &verdict {
            self.response.draft.selected.clone_from(&answer.selected);
        }
        let decision = Decision {
            to_discuss: self.for_discussion().filter(|_| verdict == Verdict::Discuss),
            preselected,
            verdict,
            via: actor.via,
            by: actor.name.clone(),
            at: Some(now),
            question_version: self.response.draft.question_version,
        };
        self.response.decision = Some(decision.clone());
        (self.response.edited, self.response.draft_stance) = (false, None);
        Event::Decided { question: self.question.id.clone(), decision }
    }
}
