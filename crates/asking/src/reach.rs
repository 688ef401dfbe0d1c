//! Whether the person still has a way to answer, in the place that was chosen.

use querent_answering::Session;
use querent_config::Web;
use querent_core::Millis;
use querent_desktop::browser::server::KeepAlive;
use querent_desktop::browser::{self, FormLink, Window};

use crate::place::{HostSurface, Place};

pub struct Reach {
    pub place: Place,
    form: Option<OpenForm>,
}

struct OpenForm {
    address: String,
    /// By when its window should be up.
    window_due: Millis,
    /// A window that the person has closed stays closed.
    has_had_window: bool,
    server: KeepAlive,
}

impl Default for Reach {
    fn default() -> Self {
        Self { place: Place::Inbox { is_chosen: false }, form: None }
    }
}

impl Reach {
    /// Opens the form, unless these questions have had their window.
    pub fn open_form(
        &mut self,
        session: &Session,
        web: &Web,
        now: Millis,
    ) -> Option<anyhow::Result<FormLink>> {
        if self.form.as_ref().is_some_and(|form| form.has_had_window) {
            return None;
        }
        let id = session.id();
        let has_had_window = !session.api().is_attended(id);
        let opened = browser::open(Some(id), Window::IfNoneIsOpen, web);
        match &opened {
            Ok(link) => {
                let (window_due, server) =
                    (now + browser::OPENING_TIMEOUT, KeepAlive::new(web, now));
                self.form =
                    Some(OpenForm { address: link.address(), window_due, has_had_window, server });
            }
            Err(error) => tracing::warn!(%id, cause = format!("{error:#}"), "cannot open the form"),
        }
        Some(opened)
    }

    /// The form's address without its token, or nothing if it was not opened.
    pub fn form_address(&self) -> String {
        self.form.as_ref().map(|form| form.address.clone()).unwrap_or_default()
    }

    /// A form whose window never came, or was closed, gives way to the host's own panel.
    pub fn check(&mut self, session: &Session, surface: HostSurface, now: Millis) -> bool {
        if let Some(form) = &mut self.form {
            // The next question of a live interview may need a window again.
            form.has_had_window &= session.interview().wants_person();
            if session.is_open() {
                form.server.tick(now);
            }
        }
        let is_reachable = match self.place {
            Place::Host | Place::Form { is_chosen: true } | Place::Inbox { is_chosen: true } => {
                true
            }
            _ if self.form.as_ref().is_some_and(|form| now < form.window_due) => true,
            _ => session.api().is_attended(session.id()),
        };
        if !is_reachable && surface == HostSurface::Embedded {
            tracing::info!(id = %session.id(), "no form is open, so the host shows it");
            self.place = Place::Host;
        }
        is_reachable || self.place == Place::Host
    }
}
