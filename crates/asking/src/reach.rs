//! Whether the person still has a way to answer, in the place that was chosen.

use querent_answering::{Role, Session};
use querent_config::{Settings, Web};
use querent_core::{Millis, TmuxPane};
use querent_desktop::browser::server::KeepAlive;
use querent_desktop::browser::{self, BookmarkServer, FormLink, Window};
use querent_desktop::devices;
use querent_desktop::tmux::Split;

use crate::place::{Capabilities, HostSurface, Place};

/// The ways to the person that come with one call, beyond its host's [`Capabilities`].
#[derive(Debug, Clone, Default)]
pub struct CallWays {
    /// The pane that another may be opened beside.
    pub tmux: Option<TmuxPane>,
    /// Whether the host would show this call's questions in a dialog.
    pub has_dialog: bool,
    /// Whether the host shows the person a line that says what waits, and how to answer it.
    pub shows_progress: bool,
}

pub struct Reach {
    pub place: Place,
    pub ways: CallWays,
    was_attended: bool,
    split: Option<Split>,
    form: Option<OpenForm>,
    bookmark: BookmarkServer,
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
        Self {
            place: Place::Inbox { is_chosen: false },
            ways: CallWays::default(),
            was_attended: false,
            split: None,
            form: None,
            bookmark: BookmarkServer::default(),
        }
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

    /// Opens a tmux pane, unless this interview has one. Returns whether it has one now.
    pub fn open_pane(&mut self, session: &Session) -> bool {
        let (id, folder) = (session.id(), &session.record().asker.folder);
        if !self.split.as_ref().is_some_and(Split::is_open) {
            let opened = self.ways.tmux.as_ref().map(|agent| Split::open(agent, id, folder));
            self.split = opened.transpose().unwrap_or_else(|error| {
                tracing::warn!(%id, cause = format!("{error:#}"), "cannot open a tmux pane");
                None
            });
        }
        self.split.is_some()
    }

    /// A pane in which something is entered stays, for the person to finish.
    pub fn close_pane(&mut self, session: &Session) {
        if let Some(split) = self.split.take().filter(|_| !session.interview().has_input()) {
            split.close();
        }
    }

    /// Sees to it that a bookmark and a phone work, where the form was not opened for this.
    pub fn serve_bookmark(&mut self, session: &Session, settings: &Settings, now: Millis) {
        let for_browsers = settings.web.beside_panel || self.place != Place::Host;
        let is_waiting = session.interview().wants_person() && !session.has_private_store();
        if self.form.is_none() && is_waiting {
            self.bookmark.keep_up(settings, for_browsers, now);
        }
    }

    /// The form's address without its token, or nothing if it was not opened.
    pub fn form_address(&self) -> String {
        self.form.as_ref().map(|form| form.address.clone()).unwrap_or_default()
    }

    /// A form whose window never came, or was closed, gives way to the host's own panel.
    pub fn check(&mut self, session: &Session, host: Capabilities, now: Millis) -> bool {
        if let Some(form) = &mut self.form {
            // The next question of a live interview may need a window again.
            form.has_had_window &= session.interview().wants_person();
            if session.is_open() {
                form.server.tick(now);
            }
        }
        // A model would poll if its call ended, so somebody who has been there is expected back.
        let waits_for_return = host.outlives_calls && host.surface == HostSurface::None;
        let is_reachable = match self.place {
            Place::Host | Place::HostDialog | Place::Pane => true,
            Place::Form { is_chosen: true } | Place::Inbox { is_chosen: true } => true,
            _ if self.ways.shows_progress || self.was_attended && waits_for_return => true,
            _ => {
                self.was_attended = session.api().is_attended(session.id());
                self.was_attended || self.form.as_ref().is_some_and(|form| now < form.window_due)
            }
        };
        if !is_reachable && host.surface == HostSurface::Embedded {
            tracing::info!(id = %session.id(), "no form is open, so the host shows it");
            self.place = Place::Host;
        }
        is_reachable || self.place == Place::Host
    }
}

/// Whether the person could answer on a paired device: one of this machine's, whose server may be
/// only starting, or one of a machine that is linked to this store.
pub fn has_device(session: &Session, settings: &Settings) -> bool {
    !session.has_private_store()
        && (devices::is_any_paired(&settings.devices) || session.api().is_present(Role::Device))
}
