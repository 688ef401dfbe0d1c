//! Input over the list of keys or expanded content, where nothing can be chosen.

use querent_core::Interview;
use termina::event::KeyCode;

use super::{Effect, Layer, Panel, Subject};
use crate::{Action, Input, InterviewHandle};

impl Panel {
    pub(super) fn read(&mut self, input: &Input, desk: &mut dyn InterviewHandle) -> Option<Effect> {
        let Input::Key(chord) = input else { return None };
        match (chord.code, self.keys.action(*chord)) {
            (KeyCode::Left, _) | (_, Some(Action::Previous)) => self.view.window.pan_by(-1),
            (KeyCode::Right, _) | (_, Some(Action::Next | Action::Choose)) => {
                self.view.window.pan_by(1);
            }
            (KeyCode::Home, _) => self.view.scroll_by(isize::MIN),
            (KeyCode::End, _) => self.view.scroll_by(isize::MAX),
            (_, Some(Action::Up)) => self.view.scroll_by(-1),
            (_, Some(Action::Down)) => self.view.scroll_by(1),
            (_, Some(Action::Preview)) => self.expand(desk.interview()),
            (_, Some(Action::Back | Action::Commit | Action::Help)) => self.set_layer(Layer::None),
            (_, Some(action)) if action.is_global() => return self.act(action, None, desk),
            _ => {}
        }
        None
    }

    pub(super) fn expand(&mut self, interview: &Interview) {
        match self.next_expanded(interview) {
            Some(subject) => self.set_layer(Layer::Expanded(subject)),
            None if self.layer.covers_page() => self.set_layer(Layer::None),
            None => {}
        }
    }

    /// The preview comes first. The context follows it only if the page cannot show all of it.
    pub(crate) fn next_expanded(&self, interview: &Interview) -> Option<Subject> {
        match self.layer {
            Layer::Expanded(Subject::Preview) => self.context_is_cut.then_some(Subject::Context),
            _ if self.layer.covers_page() => None,
            _ if self.preview(interview).is_some() => Some(Subject::Preview),
            _ => (!self.contexts(interview).is_empty()).then_some(Subject::Context),
        }
    }

    /// The Markdown of this page: the interview's own on the first, and the question's.
    pub(crate) fn contexts<'a>(&self, interview: &'a Interview) -> Vec<&'a str> {
        let introduction = interview.meta.context.as_deref().filter(|_| self.position() == Some(0));
        let own = self.entry(interview).and_then(|entry| entry.question.context.as_deref());
        introduction.into_iter().chain(own).collect()
    }
}
