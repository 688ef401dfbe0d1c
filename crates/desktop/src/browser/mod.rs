//! Getting the form in front of the person: the server, a window, or else its link.

mod bookmark;
pub mod server;
mod tokens;
mod window;

use anyhow::Result;
use querent_answering::InterviewId;
use querent_config::Web;

pub use self::bookmark::BookmarkServer;
pub use self::tokens::{SHOWN_LINK_LIFETIME, Tokens};
pub use self::window::{OPENING_TIMEOUT, run as run_window_process};
use crate::clipboard;
pub use crate::display::{advice, can_open_window, has_desktop};

/// When to open a window.
#[derive(Clone, Copy, PartialEq)]
pub enum Window {
    Never,
    /// Unless the person has an inbox open, where a new interview queues.
    IfNoneIsOpen,
    Always,
}

pub struct FormLink {
    /// It holds a ticket, so it is for the person's eyes and never for a model's.
    pub link: String,
    /// What else the person needs to know. This holds no secret.
    pub advice: Vec<String>,
    pub has_window: bool,
}

impl FormLink {
    /// The link without its ticket, which a model may see.
    pub fn address(&self) -> String {
        self.link.split('#').next().unwrap_or_default().to_owned()
    }
}

/// Makes sure that the server runs, and opens the form at an interview or at the inbox.
pub fn open(id: Option<&InterviewId>, window: Window, web: &Web) -> Result<FormLink> {
    let port = server::ensure(web)?;
    let link = server::link(port, id, SHOWN_LINK_LIFETIME)?;
    let wanted = window != Window::Never;
    if wanted && can_open_window() {
        let closes = if id.is_some() { "&closes" } else { "" };
        let if_unseen = id.filter(|_| window == Window::IfNoneIsOpen);
        // The window uses its link up, so it gets another than the one that the person sees.
        let own_link = server::link(port, id, tokens::OPENED_LINK_LIFETIME)? + closes;
        window::start(&own_link, if_unseen, web.browser.as_deref())?;
    }
    let remarks = server::port_remark(port, web).into_iter().chain(advice(port));
    Ok(FormLink { link, advice: remarks.collect(), has_window: wanted && has_desktop() })
}

/// What a panel says after the person asked it for the browser.
pub fn open_from_panel(id: &InterviewId, web: &Web) -> String {
    if !web.beside_panel {
        return "The form is turned off by the setting web.beside_panel.".into();
    }
    match open_beside(id, Window::Always, web) {
        Ok(FormLink { link, advice, .. }) => {
            [link].into_iter().chain(advice).collect::<Vec<_>>().join("\n")
        }
        Err(error) => format!("The form cannot be opened: {error:#}"),
    }
}

/// Opens the form beside a panel that does not wait for it.
pub fn open_unasked(id: &InterviewId, web: &Web) {
    if web.beside_panel {
        let (id, web) = (id.to_owned(), web.clone());
        std::thread::spawn(move || open_beside(&id, Window::IfNoneIsOpen, &web));
    }
}

fn open_beside(id: &InterviewId, window: Window, web: &Web) -> Result<FormLink> {
    let form = open(Some(id), window, web)?;
    if web.copy_link {
        clipboard::copy(&form.link);
    }
    Ok(form)
}
