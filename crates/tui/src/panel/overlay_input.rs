//! Input over a layer that is only read, such as the list of keys or expanded content.

use querent_config::keys::Action;
use querent_core::{Interview, Origin};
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

    /// The preview comes first. The context follows it only if the page cannot show all of it, and
    /// what the agent said comes last.
    pub(crate) fn next_expanded(&self, interview: &Interview) -> Option<ExpandedContent> {
        let origin = self.origin(interview).filter(|_| self.position().is_some());
        let origin = origin.filter(|it| it.said.is_some() || self.origin_is_cut);
        let origin = origin.map(|_| ExpandedContent::Origin);
        let cut_context = self.context_is_cut.then_some(ExpandedContent::Context);
        match self.layer {
            Layer::Expanded(ExpandedContent::Preview) => cut_context.or(origin),
            Layer::Expanded(ExpandedContent::Context) => origin,
            _ if self.layer.covers_page() => None,
            _ if self.preview(interview).is_some() => Some(ExpandedContent::Preview),
            _ if origin.is_some() => cut_context.or(origin),
            _ => (!self.contexts(interview).is_empty()).then_some(ExpandedContent::Context),
        }
    }

    /// Where the call came from, if that is known and this panel shows it.
    pub(crate) fn origin<'a>(&self, interview: &'a Interview) -> Option<&'a Origin> {
        Some(&interview.meta.origin).filter(|origin| self.shows_origin && !origin.is_empty())
    }

    /// The Markdown of this page: the interview's own on the first, and the question's.
    pub(crate) fn contexts<'a>(&self, interview: &'a Interview) -> Vec<&'a str> {
        let introduction = interview.meta.context.as_deref().filter(|_| self.position() == Some(0));
        let own = self.entry(interview).and_then(|entry| entry.question.introduction());
        introduction.into_iter().chain(own.map(String::as_str)).collect()
    }
}
