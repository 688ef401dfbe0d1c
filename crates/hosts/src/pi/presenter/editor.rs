//! The person's own editor, which pi runs for the panel.

use querent_config::Settings;
use querent_system::now;
use querent_tui::terminal::editor::EditorFile;
use querent_tui::{RepeatFilter, SessionHandle};

use super::{Presenter, Surface};
use crate::pi::protocol::FromBridge;

impl Presenter {
    pub(super) fn start_editor(
        &mut self,
        text: &str,
        handle: &SessionHandle<'_>,
        settings: &Settings,
    ) -> Option<FromBridge> {
        match EditorFile::create(text, handle.session, settings) {
            Ok(file) => {
                Some(FromBridge::Edit { command: self.editor.insert(file).command().to_vec() })
            }
            Err(why) => {
                self.panel_for(handle)?.tell(why.to_string());
                None
            }
        }
    }

    /// The external editor has ended, with this `failure` if any.
    pub fn edited(&mut self, failure: Option<String>, handle: &mut SessionHandle<'_>) {
        self.keyboard.repeats = RepeatFilter::after_unknown_key(now());
        let Some(file) = self.editor.take() else { return };
        match self.panel_for(handle) {
            Some(panel) => {
                if let Some(message) = file.finish(failure, panel, handle) {
                    panel.tell(message);
                }
            }
            None => self.warnings.push(file.abandon()),
        }
    }

    /// Stores what the external editor has saved so far.
    pub fn poll_editor(&mut self, handle: &mut SessionHandle<'_>) {
        if let (Some(file), Some((id, Surface::Panel(panel)))) =
            (&mut self.editor, &mut self.current)
            && id == handle.session.id()
        {
            file.poll(panel, handle);
        }
    }

    pub fn is_in_editor(&self) -> bool {
        self.editor.is_some()
    }
}
