//! Input over a layer that is only read, such as the list of keys or expanded content.

use querent_config::keys::Action;
use querent_core::Interview;
use termina::event::KeyCode;

use super::{Effect, ExpandedContent, Layer, Panel};
use crate::{Input, InterviewHandle};

impl Panel {
    pub(super) fn handle_overlay_input(
        &mut self,
        input: &Input,
        handle: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let Input::Key(chord) = input else { return None };
        match (chord.code, self.keys.action(*chord)) {
            (KeyCode::Left, _) | (_, Some(Action::Previous)) => self.viewport.pan_by(-1),
            (KeyCode::Right, _) | (_, Some(Action::Next | Action::Choose)) => {
                self.viewport.pan_by(1);
            }
            (KeyCode::Home, _) => self.viewport.scroll_by(isize::MIN),
            (KeyCode::End, _) => self.viewport.scroll_by(isize::MAX),
            (_, Some(Action::Up)) => self.viewport.scroll_by(-1),
            (_, Some(Action::Down)) => self.viewport.scroll_by(1),
            (_, Some(Action::AcceptAll)) => self.accept_listed(handle),
            (_, Some(Action::Preview)) => self.expand(handle.interview()),
            (_, Some(Action::Back | Action::Commit | Action::Help)) => self.set_layer(Layer::None),
            (_, Some(action)) if action.is_global() => {
                return self.run_action(action, None, handle);
            }
            _ => {}
        }
        None
    }

    pub(super) fn expand(&mut self, interview: &Interview) {
        match self.next_expanded(interview) {
            Some(content) => self.set_layer(Layer::Expanded(content)),
            None if self.layer.covers_page() => self.set_layer(Layer::None),
            None => {}
        }
    }

    /// The preview comes first. The context follows it only if the page cannot show all of it.
    pub(crate) fn next_expanded(&self, interview: &Interview) -> Option<ExpandedContent> {
        match self.layer {
            Layer::Expanded(ExpandedContent::Preview) => {
                self.context_is_cut.then_some(ExpandedContent::Context)
            }
            _ if self.layer.covers_page() => None,
            _ if self.preview(interview).is_some() => Some(ExpandedContent::Preview),
            _ => (!self.contexts(interview).is_empty()).then_some(ExpandedContent::Context),
        }
    }

    /// The Markdown of this page: the interview's own on the first, and the question's.
    pub(crate) fn contexts<'a>(&self, interview: &'a Interview) -> Vec<&'a str> {
        let introduction = interview.meta.context.as_deref().filter(|_| self.position() == Some(0));
        let own = self.entry(interview).and_then(|entry| entry.question.context.as_deref());
        introduction.into_iter().chain(own).collect()
    }
}
