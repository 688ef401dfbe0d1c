//! "Accept all". The summary shows what it took. A live interview has no summary, so there the first
//! press lists what the second would send.

use querent_core::{Edit, Entry};

use super::{Layer, Page, Panel, Passage};
use crate::{InterviewHandle, Tone, navigation};

pub(crate) struct AcceptList {
    /// As of the first press, so that the second takes nothing newer.
    question_versions: Vec<u32>,
    /// Each question as it would be once accepted, after its position.
    pub entries: Vec<(usize, Entry)>,
}

impl Panel {
    pub(super) fn accept_all(&mut self, handle: &mut dyn InterviewHandle) {
        let interview = handle.interview();
        let question_versions = interview.question_versions();
        if !interview.has_open_recommendation() {
            self.notice = Some((Tone::Muted, "No recommendation is open to accept.".into()));
            if !interview.is_live() {
                self.open(Page::Summary, interview);
            }
        } else if interview.is_live() {
            let entries = navigation::accepted_entries(interview, &question_versions);
            self.set_layer(Layer::AcceptAll(AcceptList { question_versions, entries }));
        } else {
            self.send_recommendations(question_versions, handle);
        }
    }

    /// The second press.
    pub(super) fn accept_listed(&mut self, handle: &mut dyn InterviewHandle) {
        let Layer::AcceptAll(list) = &mut self.layer else { return };
        // The agent or another surface may have changed what is open.
        list.entries = navigation::accepted_entries(handle.interview(), &list.question_versions);
        let passages = list.entries.iter().map(|(at, entry)| Passage::decision(*at, entry));
        let (unseen, question_versions) =
            (self.seen.first_unseen(passages), list.question_versions.clone());
        if !self.scrolls_to(unseen) {
            self.send_recommendations(question_versions, handle);
        }
    }

    fn send_recommendations(
        &mut self,
        question_versions: Vec<u32>,
        handle: &mut dyn InterviewHandle,
    ) {
        if self.apply(Edit::AcceptRecommendations { question_versions }, handle) {
            let next = navigation::after(Page::Summary, handle.interview());
            self.open_after_answer(next, handle.interview());
        }
    }
}
