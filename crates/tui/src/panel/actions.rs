//! What each action of the key table does.

use querent_core::{Edit, Interview};

use super::{Effect, Layer, Page, Panel, PanelMode, Purpose, Row};
use crate::{Action, InterviewHandle, Tone};

impl Panel {
    pub(super) fn act(
        &mut self,
        action: Action,
        repeated: Option<Action>,
        desk: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let is_repeat = repeated == Some(action);
        match action {
            Action::Up => self.step(-1, desk),
            Action::Down => self.step(1, desk),
            Action::Commit => self.commit(is_repeat, desk),
            Action::Toggle => self.toggle(desk),
            Action::Previous => self.turn(-1, desk.interview()),
            Action::Next => self.turn(1, desk.interview()),
            Action::AcceptAll => self.accept_all(is_repeat, desk),
            Action::Skip => self.skip(desk),
            Action::Preview => self.expand(desk.interview()),
            Action::Choose if self.cursor != Some(Row::Submit) => self.commit(false, desk),
            Action::Review => self.open(Page::Review, desk.interview()),
            Action::Tenth => self.jump(10, desk.interview()),
            Action::Ledger => {
                self.set_layer(Layer::None);
                self.in_ledger = self.has_ledger(desk.interview());
            }
            Action::SwapNote
                if matches!(self.layer, Layer::Typing(Purpose::Note | Purpose::WholeNote, _)) =>
            {
                self.set_layer(Layer::None)
            }
            Action::Note | Action::SwapNote => self.open_note(desk.interview()),
            Action::WholeNote => self.start_typing(Purpose::WholeNote, desk.interview()),
            Action::PageUp => self.view.scroll_pages(-1),
            Action::PageDown => self.view.scroll_pages(1),
            Action::Filter => self.start_typing(Purpose::Filter, desk.interview()),
            Action::Help => self.set_layer(Layer::Keys),
            Action::Browser => return Some(Effect::OpenBrowser),
            Action::Assist => self.open_menu(desk),
            Action::ExternalEditor => return self.edit_externally(desk),
            Action::Back => return self.back(is_repeat, desk),
            Action::Cancel if self.host == PanelMode::Inbox => return self.hide(),
            Action::Cancel if self.host == PanelMode::Embedded && desk.interview().is_live() => {
                return self.hide();
            }
            Action::Cancel => drop(self.apply(Edit::Cancel, desk)),
            Action::Hide if self.host == PanelMode::Embedded => return self.hide(),
            Action::Hide | Action::Choose | Action::NewLine => {}
        }
        None
    }

    /// Whether there are other questions to go to, and they are not this page's own rows.
    pub(crate) fn has_ledger(&self, interview: &Interview) -> bool {
        if interview.is_live() { self.page != Page::Review } else { !interview.is_lone() }
    }

    fn back(&mut self, is_repeat: bool, desk: &mut dyn InterviewHandle) -> Option<Effect> {
        if self.help.consultation.request.is_some() {
            self.stop_help(desk);
        } else if !self.filter.is_empty() {
            self.filter.clear();
            self.view.follow_cursor();
        } else if desk.interview().is_live() {
            return self.hide();
        } else if is_repeat || !(desk.interview().has_input() || self.help.was_asked) {
            self.apply(Edit::Cancel, desk);
        } else {
            self.ask_to_cancel_again(&self.key_for(Action::Back));
        }
        None
    }

    /// When the panel comes back, it is for what is open then.
    fn hide(&mut self) -> Option<Effect> {
        (self.watch.follows, self.watch.key_at) = (true, None);
        Some(Effect::Hide)
    }

    pub(super) fn ask_to_cancel_again(&mut self, key: &str) {
        self.ask_to_repeat(Action::Back, format!("Press {key} again to cancel and send nothing."));
    }

    pub(super) fn ask_to_repeat(&mut self, action: Action, notice: String) {
        self.awaits_repeat = Some(action);
        self.notice = Some((Tone::Warning, notice));
    }
}
