//! What each action of the key table does.

use querent_config::keys::Action;
use querent_core::{Edit, Interview};

use super::{Effect, FieldPurpose, Layer, Page, PageRow, Panel, PanelMode};
use crate::{InterviewHandle, Tone};

impl Panel {
    pub(super) fn run_action(
        &mut self,
        action: Action,
        repeated: Option<Action>,
        handle: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let is_repeat = repeated == Some(action);
        let is_embedded = self.mode == PanelMode::Embedded;
        let pages_chat = is_embedded && !self.layer.covers_page() && self.viewport.shows_all();
        match action {
            _ if self.refuses_beside_secret(action) => {}
            Action::Up => self.step(-1, handle),
            Action::Down => self.step(1, handle),
            Action::Commit => self.commit(handle),
            Action::Toggle => self.toggle(handle),
            Action::TickAll => self.tick_all(handle),
            Action::Previous | Action::Back if self.back_to_document() => {}
            Action::Next if handle.interview().is_lone() && self.back_to_document() => {}
            Action::Previous => self.turn_page(-1, handle.interview()),
            Action::Next => self.turn_page(1, handle.interview()),
            Action::AcceptAll => self.accept_all(handle),
            Action::PasteImage => self.paste_image(handle),
            Action::Unsent => self.open_unsent(handle.interview()),
            Action::Skip => self.skip(handle),
            Action::Preview => self.expand(handle.interview()),
            Action::Choose if self.cursor != Some(PageRow::Submit) => self.commit(handle),
            Action::Review => self.open(Page::Summary, handle.interview()),
            Action::Tenth => self.jump(10, handle.interview()),
            Action::SwitchPane => {
                self.set_layer(Layer::None);
                self.in_sidebar = self.has_sidebar(handle.interview());
            }
            Action::SwapNote
                if matches!(
                    self.layer,
                    Layer::Typing(FieldPurpose::Note | FieldPurpose::WholeNote, _)
                ) =>
            {
                self.set_layer(Layer::None)
            }
            Action::Note | Action::SwapNote => self.open_note(handle.interview()),
            Action::WholeNote => self.start_typing(FieldPurpose::WholeNote, handle.interview()),
            Action::ChatUp if is_embedded => return Some(Effect::ScrollChat(-1)),
            Action::ChatDown if is_embedded => return Some(Effect::ScrollChat(1)),
            Action::ChatUp | Action::ChatDown => {}
            Action::PageUp if pages_chat => return Some(Effect::ScrollChat(-1)),
            Action::PageDown if pages_chat => return Some(Effect::ScrollChat(1)),
            Action::PageUp => self.viewport.scroll_pages(-1),
            Action::PageDown => self.viewport.scroll_pages(1),
            Action::Filter => self.open_filter(handle.interview()),
            Action::Help => self.set_layer(Layer::Keys),
            Action::Browser => return Some(Effect::OpenBrowser),
            Action::Jump if self.shows_origin => return Some(Effect::Jump),
            Action::Assist => self.open_assist_menu(handle),
            Action::ExternalEditor => return self.edit_externally(handle),
            Action::Back => return self.back(is_repeat, handle),
            Action::Cancel if self.mode == PanelMode::Inbox => return self.hide(),
            Action::Cancel if self.mode == PanelMode::Embedded && handle.interview().is_live() => {
                return self.hide();
            }
            Action::Cancel => {
                self.apply(Edit::Cancel, handle);
            }
            Action::Hide if self.mode == PanelMode::Embedded => return self.hide(),
            Action::Hide | Action::Jump | Action::Choose | Action::NewLine | Action::Copy => {}
        }
        None
    }

    /// Whether there are other questions to go to, and this page does not already list them.
    pub(crate) fn has_sidebar(&self, interview: &Interview) -> bool {
        if interview.is_live() { self.page != Page::Summary } else { !interview.is_lone() }
    }

    fn back(&mut self, is_repeat: bool, handle: &mut dyn InterviewHandle) -> Option<Effect> {
        if self.assist.client.request.is_some() {
            self.stop_assist(handle);
        } else if !self.filter.is_empty() {
            self.filter.clear();
            self.viewport.follow_cursor();
        } else if handle.interview().is_live() {
            return self.hide();
        } else if is_repeat || !self.cancel_needs_repeat(handle.interview()) {
            self.apply(Edit::Cancel, handle);
        } else {
            self.ask_to_cancel_again(&self.key_for(Action::Back), handle.interview());
        }
        None
    }

    /// In a host, Esc is also how the person stops the agent, so a first one may be meant for that.
    fn cancel_needs_repeat(&self, interview: &Interview) -> bool {
        self.mode == PanelMode::Embedded || interview.has_input() || self.assist.was_asked
    }

    /// When the panel is shown again, it goes to whichever question is open by then.
    fn hide(&mut self) -> Option<Effect> {
        self.sync.auto_advances = true;
        self.sync.key_at = None;
        Some(Effect::Hide)
    }

    pub(super) fn ask_to_cancel_again(&mut self, key: &str, interview: &Interview) {
        let stays =
            if interview.has_saved_secret() { " A saved secret stays in its file." } else { "" };
        self.ask_to_repeat(
            Action::Back,
            format!("Press {key} again to cancel and send nothing.{stays}"),
        );
    }

    pub(super) fn ask_to_repeat(&mut self, action: Action, notice: String) {
        self.awaits_repeat = Some(action);
        self.notice = Some((Tone::Warning, notice));
    }
}
