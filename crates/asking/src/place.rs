//! Where a question shows.

use querent_config::Ui;

/// What a host can do. It is all that the engine knows of one.
#[derive(Debug, Clone, Copy)]
pub struct Capabilities {
    pub surface: HostSurface,
    pub form: FormPolicy,
    /// Whether it tells the person how to get to the form when no window can be opened.
    pub shows_link: bool,
    /// Whether its process goes on awaiting an interview after a call has returned. Such a host
    /// gets a live interview's updates one by one.
    pub outlives_calls: bool,
    /// Whether it can hand the model a delivery that no call waits for.
    pub takes_messages: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HostSurface {
    None,
    /// A terminal that is free for the panel or plain prompts, unless the person wants it otherwise.
    Terminal,
    /// A panel inside the agent, where the person is already looking.
    Embedded,
    /// The agent's own dialog, which shows the question already.
    Dialog,
}

/// When a host's calls may open the form.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormPolicy {
    Never,
    IfPreferred,
    /// Also when there is a desktop and no other way to reach the person.
    OnDesktop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Querent's panel or prompts, in the host's own terminal.
    Host,
    /// A dialog that the host draws. The inbox has the question too, and the first answer wins.
    HostDialog,
    /// A tmux pane beside the agent.
    Pane,
    /// `is_chosen` says that the person asked for this place, so the call waits for them to come.
    Form {
        is_chosen: bool,
    },
    Inbox {
        is_chosen: bool,
    },
}

/// How things stand on this machine as a call arrives.
#[derive(Debug, Clone, Copy)]
pub struct Situation {
    pub ui: Option<Ui>,
    /// Whether the tool that was called usually asks in a browser.
    pub tool_prefers_form: bool,
    pub has_store: bool,
    pub has_desktop: bool,
    pub can_open_window: bool,
    /// Whether a pane can be opened beside the agent.
    pub has_tmux: bool,
    /// Whether the host would show these questions in a dialog, if it were asked to.
    pub has_dialog: bool,
    pub has_inbox: bool,
    /// Whether that inbox may be a page, which is not relied on since it may be about to close.
    pub is_server_running: bool,
}

pub fn choose_place(host: Capabilities, now: Situation) -> Place {
    let prefers_form = now.ui.map_or(now.tool_prefers_form, |ui| ui == Ui::Browser);
    let can_show_form =
        host.form != FormPolicy::Never && now.has_store && (now.can_open_window || host.shows_link);
    let needs_window = now.has_desktop && (!now.has_inbox || now.is_server_running);
    match host.surface {
        HostSurface::Dialog => Place::HostDialog,
        _ if prefers_form && can_show_form => Place::Form { is_chosen: host.shows_link },
        HostSurface::Embedded => Place::Host,
        _ if now.ui == Some(Ui::Inbox) => Place::Inbox { is_chosen: true },
        HostSurface::Terminal => Place::Host,
        HostSurface::None if now.has_tmux => Place::Pane,
        HostSurface::None if now.has_dialog && !now.has_inbox => Place::HostDialog,
        HostSurface::None if host.form == FormPolicy::OnDesktop && needs_window => {
            Place::Form { is_chosen: false }
        }
        HostSurface::None => Place::Inbox { is_chosen: false },
    }
}

#[cfg(test)]
mod tests {
    use super::HostSurface::{Dialog, Embedded, Terminal};
    use super::Place::{Form, Host, HostDialog, Inbox, Pane};
    use super::*;

    #[test]
    fn a_question_shows_where_the_person_is() {
        let bare = Situation {
            ui: None,
            tool_prefers_form: false,
            has_store: true,
            has_desktop: false,
            can_open_window: false,
            has_tmux: false,
            has_dialog: false,
            has_inbox: false,
            is_server_running: false,
        };
        let desktop = Situation { has_desktop: true, can_open_window: true, ..bare };
        let dialog = Situation { has_dialog: true, ..desktop };
        let with = |ui, situation| Situation { ui: Some(ui), ..situation };
        for (surface, situation, place) in [
            (HostSurface::None, bare, Inbox { is_chosen: false }),
            (HostSurface::None, desktop, Form { is_chosen: false }),
            (
                HostSurface::None,
                Situation { has_inbox: true, ..desktop },
                Inbox { is_chosen: false },
            ),
            (HostSurface::None, with(Ui::Inbox, desktop), Inbox { is_chosen: true }),
            (Terminal, desktop, Host),
            (Terminal, with(Ui::Inbox, bare), Inbox { is_chosen: true }),
            (Terminal, with(Ui::Browser, bare), Form { is_chosen: true }),
            (Embedded, with(Ui::Inbox, bare), Host),
            (Embedded, with(Ui::Browser, bare), Host),
            (Embedded, Situation { tool_prefers_form: true, ..desktop }, Form { is_chosen: false }),
            (Embedded, Situation { has_store: false, ..with(Ui::Browser, desktop) }, Host),
            (Dialog, with(Ui::Browser, desktop), HostDialog),
            (Dialog, Situation { has_inbox: true, ..bare }, HostDialog),
            (HostSurface::None, Situation { has_tmux: true, ..dialog }, Pane),
            (HostSurface::None, dialog, HostDialog),
            (HostSurface::None, with(Ui::Inbox, dialog), Inbox { is_chosen: true }),
            (
                HostSurface::None,
                Situation { has_inbox: true, ..dialog },
                Inbox { is_chosen: false },
            ),
        ] {
            let host = Capabilities {
                surface,
                form: FormPolicy::OnDesktop,
                shows_link: surface == Terminal,
                outlives_calls: false,
                takes_messages: false,
            };
            assert_eq!(choose_place(host, situation), place, "{surface:?} in {situation:?}");
        }
    }
}
