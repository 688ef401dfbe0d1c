//! Updating the panel when the agent, a model or another surface changes the interview, without
//! interrupting what the person is typing.

use std::sync::Arc;

use querent_config::keys::Action;
use querent_core::live::PlanConfirmation;
use querent_core::review::{APPROVE, REQUEST_CHANGES};
use querent_core::view::quiet::AFTER_TYPING;
use querent_core::{Draft, Entry, Interview, Millis, Question, RuleError, TextField};

use super::{AssistPage, FieldPurpose, Layer, Page, PageRow, Panel, first_row};
use crate::{InterviewHandle, Tone, navigation, unsent};

#[derive(Default)]
pub(super) struct SyncState {
    pub now: Millis,
    /// This page's question as last seen, with its version.
    wording: Option<(u32, Arc<Question>)>,
    /// Whether the question changed while something was being typed.
    has_unread_change: bool,
    /// How many questions there were when the panel last looked.
    question_count: usize,
    /// Whether to move to the next open question without a key. False on a page that the person
    /// opened although it needed no answer.
    pub auto_advances: bool,
    /// When the last key came, unless that key finished an answer or a note.
    pub key_at: Option<Millis>,
    /// The drafts that the summary has shown as not confirmed.
    shown_drafts: Vec<usize>,
    /// How many objections this page's review had when the panel last looked.
    objections: usize,
}

impl Panel {
    pub(crate) fn catch_up(&mut self, handle: &dyn InterviewHandle, now: Millis) {
        self.guarding_secret(handle, |panel| panel.sync_page(handle, now));
    }

    fn sync_page(&mut self, handle: &dyn InterviewHandle, now: Millis) {
        let interview = handle.interview();
        self.sync.now = now;
        self.sync_wording(interview);
        self.sync_assist(handle);
        self.sync_paste(handle);
        if interview.is_live() {
            self.sync_open_questions(interview);
        } else if self.position().is_some_and(|at| !interview.asked().contains(&at)) {
            self.open(navigation::after(self.page, interview), interview);
        }
        self.leave_approve_on_objection(interview);
        self.adopt_stored_text(interview);
        self.adopt_script_text(interview);
        if self.page == Page::Summary && !interview.is_live() {
            self.stop_at_new_drafts(interview);
        }
        self.sync.question_count = interview.entries.len();
    }

    /// Records the state of the page that was just opened, to compare with later.
    pub(super) fn reset_sync(&mut self, interview: &Interview) {
        self.sync.wording = self.wording(interview);
        self.sync.has_unread_change = false;
        self.sync.auto_advances = navigation::is_open_page(self.page, interview);
        self.sync.shown_drafts.clear();
        self.sync.objections = self.objections(interview);
    }

    /// Opens the page that follows an answer. If its question is new, it waits for quiet first.
    pub(super) fn open_after_answer(&mut self, page: Page, interview: &Interview) {
        self.sync.key_at = None;
        let left = self.position();
        self.open(page, interview);
        // After declining the plan, put the cursor on the confirmation, to change it easily.
        if page == Page::Summary
            && interview.plan_confirmation() == PlanConfirmation::Declined
            && let Some(position) = left
        {
            self.highlight(PageRow::Summary(position));
        }
        if self.position().is_some_and(|position| position >= self.sync.question_count) {
            self.rearm(false);
        }
    }

    fn had_recent_key(&self) -> bool {
        self.sync.key_at.is_some_and(|at| (0..AFTER_TYPING).contains(&(self.sync.now - at)))
    }

    /// The first decision after a change that came during typing is refused. Returns whether it is.
    pub(super) fn refuses_unread_change(&mut self) -> bool {
        let is_unread = std::mem::take(&mut self.sync.has_unread_change);
        if is_unread {
            self.show_error(RuleError::Reworded);
        }
        is_unread
    }

    fn sync_open_questions(&mut self, interview: &Interview) {
        let is_busy = !matches!(self.layer, Layer::None) || self.had_recent_key();
        if navigation::is_open_page(self.page, interview) {
            self.sync.auto_advances = true;
        } else if self.sync.auto_advances && !is_busy {
            if let Some(entry) = self.entry(interview)
                && let Some(why) =
                    self.position().and_then(|at| navigation::status_note(interview, at))
                && !entry.response.flags.ours
            {
                self.notice =
                    Some((Tone::Muted, format!("“{}” · {why}", entry.question.shown_name())));
            }
            self.open(navigation::after(self.page, interview), interview);
            if self.page != Page::Summary {
                self.rearm(false);
            }
        }
    }

    /// Handles a change to this page's question. A sentence that is being typed can be finished,
    /// and the cursor stays only if its option does.
    pub(super) fn sync_wording(&mut self, interview: &Interview) {
        let wording = self.wording(interview);
        let earlier = std::mem::replace(&mut self.sync.wording, wording);
        let (Some(entry), Some((question_version, old))) = (self.entry(interview), earlier) else {
            return;
        };
        if question_version == entry.response.draft.question_version {
            return;
        }
        let new = &entry.question;
        let is_kept = |at: usize| {
            let pair = old.choices().get(at).zip(new.choices().get(at));
            pair.is_some_and(|(old, new)| old.value == new.value)
        };
        let has_choices = new.kind.has_choices();
        let was_typing = matches!(self.layer, Layer::Typing(..));
        self.is_field = entry.takes_answer() && !has_choices;
        let is_replaced = question_version < entry.response.options_since;
        let earlier = |field| FieldPurpose::Earlier(question_version, field);
        // A field that stayed open beside a secret's could be taken for it.
        let takes_text = entry.takes_answer() && !new.is_secret();
        match &mut self.layer {
            Layer::Typing(FieldPurpose::Words | FieldPurpose::WordsFor(_), _) if !is_replaced => {}
            Layer::Assist(AssistPage::Conversation(_)) if !is_replaced => {}
            Layer::Typing(
                purpose
                @ (FieldPurpose::Words | FieldPurpose::WholeComment | FieldPurpose::Changes),
                _,
            ) if takes_text => {
                *purpose = earlier(TextField::OwnWords);
            }
            Layer::Typing(purpose, _)
                if takes_text && let FieldPurpose::Comment(lines) = *purpose =>
            {
                *purpose = earlier(TextField::Comment(lines));
            }
            Layer::Typing(purpose, _)
                if takes_text && let FieldPurpose::WordsFor(at) = *purpose =>
            {
                *purpose = earlier(TextField::Option(at));
            }
            Layer::Assist(AssistPage::Conversation(at)) if takes_text => {
                let (purpose, editor) = (
                    earlier(TextField::Prompt(*at)),
                    std::mem::take(&mut self.assist.prompt.editor),
                );
                self.set_layer(Layer::Typing(purpose, editor));
            }
            Layer::Typing(FieldPurpose::Earlier(..) | FieldPurpose::Path, _) if takes_text => {}
            Layer::Typing(FieldPurpose::Note, _) if takes_text => {}
            Layer::Typing(FieldPurpose::WholeNote, _) if !new.is_secret() => {}
            _ => {
                self.set_layer(Layer::None);
                // The keys before a model's rewording were those that asked for it.
                self.sync.key_at.take_if(|_| !is_replaced);
                self.rearm(was_typing);
            }
        }
        self.sync.has_unread_change = matches!(self.layer, Layer::Typing(..));
        self.is_on_verdict = false;
        self.filter.clear();
        self.digits.take();
        let stays = |row: PageRow| match row {
            PageRow::Choice(at) => is_kept(at) && new.document().is_none(),
            _ => !is_replaced && self.rows(interview).contains(&row),
        };
        if !self.cursor.is_some_and(stays) {
            // Somebody who was on their way to an option of the old question gets no new highlight.
            let was_choosing = is_replaced && has_choices && self.sync.key_at.is_some();
            self.cursor = first_row(entry).filter(|_| !was_choosing);
        }
        self.notice = Some((Tone::Warning, "This question has changed.".into()));
    }

    /// Enter after text for a question that has been replaced.
    pub(super) fn leave_earlier_text(&mut self) {
        self.set_layer(Layer::None);
        (self.sync.has_unread_change, self.sync.key_at) = (false, None);
        self.rearm(false);
        let key = self.key_for(Action::Unsent);
        self.notice = Some((
            Tone::Warning,
            format!("Not sent: the question has changed. {key} takes it back."),
        ));
    }

    fn wording(&self, interview: &Interview) -> Option<(u32, Arc<Question>)> {
        self.entry(interview)
            .map(|entry| (entry.response.draft.question_version, entry.question.clone()))
    }

    /// Comments, a note and a request for changes, on this surface or another.
    fn objections(&self, interview: &Interview) -> usize {
        let review = self.entry(interview).filter(|entry| entry.question.document().is_some());
        review.map_or(0, |Entry { response, .. }| {
            let Draft { comments, text, selected, .. } = &response.draft;
            let others =
                [!text.is_empty(), !response.note.is_empty(), *selected == [REQUEST_CHANGES]];
            comments.len() + others.into_iter().filter(|it| *it).count()
        })
    }

    /// Otherwise the next Enter would approve what the person has just objected to.
    fn leave_approve_on_objection(&mut self, interview: &Interview) {
        let objections = self.objections(interview);
        if std::mem::replace(&mut self.sync.objections, objections) < objections
            && self.cursor == Some(PageRow::Choice(APPROVE))
        {
            self.cursor = Some(PageRow::Choice(REQUEST_CHANGES));
        }
    }

    /// Moves the cursor from "Submit" to a new unconfirmed draft, so that Enter cannot skip it.
    fn stop_at_new_drafts(&mut self, interview: &Interview) {
        let mut unconfirmed = interview.asked();
        unconfirmed.retain(|at| unsent::unconfirmed(&interview.entries[*at]).is_some());
        if let Some(new) = unconfirmed.iter().find(|at| !self.sync.shown_drafts.contains(at)) {
            self.cursor = Some(PageRow::Summary(*new));
        } else if self.cursor.is_none_or(|row| !self.rows(interview).contains(&row)) {
            self.cursor = Some(PageRow::Submit);
        }
        self.sync.shown_drafts = unconfirmed;
    }

    /// Waits for quiet again, since another question is on screen.
    fn rearm(&mut self, was_typing: bool) {
        let now = self.sync.now;
        self.arming.restart(now, was_typing.then_some(now).or(self.sync.key_at));
    }
}
