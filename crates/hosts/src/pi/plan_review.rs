//! Once `/grill` has written its plan, one key opens that for review.

use querent_asking::{CallOptions, Delivery};
use querent_config::keys::Action;
use querent_core::review::Review;
use querent_core::{Question, text};
use querent_system::now;
use querent_tui::Input;

use super::protocol::FromBridge;
use super::queue::{Queue, notice};
use super::results::PLAN_REVIEW;

impl Queue {
    /// Makes the offer, if this delivery says that a plan was saved.
    pub(super) fn offer_plan(&mut self, delivery: &Delivery) {
        let plan = delivery.record.interview.live.as_ref().and_then(|live| live.plan.as_ref());
        if let Some(plan) = plan.filter(|_| self.has_panel && delivery.call.is_some()) {
            let path = std::path::Path::new(plan);
            let relative = path.strip_prefix(&self.asker.folder).unwrap_or(path);
            self.offered_plan = Some(relative.to_string_lossy().into_owned());
        }
    }

    /// The line above pi's editor. It stays until the person sends a message.
    pub fn plan_offer(&self) -> Option<FromBridge> {
        let plan = self.offered_plan.as_ref().filter(|_| self.items.is_empty())?;
        let how = self.settings.keys.label(Action::Hide).unwrap_or("/grill-panel".into());
        let keys = self.settings.keys.chords(Action::Hide).map(|key| key.to_string()).collect();
        let line = format!("{} · {how} to review", text::one_line(&text::clean(plan)));
        Some(FromBridge::StatusLine { preview: None, line, warns: false, keys })
    }

    pub fn is_plan_key(&self, input: &Input) -> bool {
        matches!(input, Input::Key(key) if self.settings.keys.action(*key) == Some(Action::Hide))
    }

    /// Opens the offered plan, whose verdict goes to the model as a message. Says whether it did.
    pub fn review_plan(&mut self) -> bool {
        let is_free = self.items.is_empty();
        let Some(plan) = self.offered_plan.take_if(|_| is_free) else { return false };
        let review = Review::of_file(Some(plan));
        let question =
            Question { review, ..Question::review_of("Go ahead with this plan?", None, "") };
        let options = CallOptions { result_format: Some(PLAN_REVIEW), ..CallOptions::default() };
        match self.engine.ask(&self.asker, question.into(), options, &self.settings, now()) {
            Ok(started) => {
                self.engine.disconnect(started.call, now());
                self.put_first(&started.id);
                true
            }
            Err(querent_asking::Error::Call(error)) => {
                let causes = error.problems.iter().map(|it| notice(&it.message, true));
                self.outbox.extend(causes);
                false
            }
            Err(error) => {
                self.outbox.push(notice(&error.to_string(), true));
                false
            }
        }
    }
}
