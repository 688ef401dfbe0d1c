//! A notification that the person's terminal shows, so that it crosses SSH.

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_config::NotifyCode;
use querent_core::text;

use super::terminal;
use crate::browser::has_desktop;
use crate::tmux;

/// The words of a notification. Each starts with words of ours, so none can pass for an option.
pub(super) fn title(project_name: &str) -> String {
    format!("An agent in {project_name} is waiting")
}

pub(super) fn message(label: &str) -> String {
    format!("Question: {label}")
}

/// It may ask tmux which terminal that is, so it is for a thread that can wait.
pub fn notify_by_terminal(project_name: &str, label: &str, code: NotifyCode) {
    let is_in_tmux = std::env::var_os("TMUX").is_some_and(|it| !it.is_empty());
    let code = match code {
        // The desktop shows one of its own.
        NotifyCode::Auto if has_desktop() => return,
        NotifyCode::Auto if is_in_tmux => code_for(&tmux::outer_terminal().unwrap_or_default()),
        NotifyCode::Auto => code_for(&std::env::var("TERM").unwrap_or_default()),
        chosen => chosen,
    };
    let line = |words: String| text::one_line(&text::clean(&words)).replace('\t', " ");
    let (title, message) = (line(title(project_name)), line(message(label)));
    let codes = match code {
        NotifyCode::Off => return,
        NotifyCode::Auto | NotifyCode::Osc9 => format!("\x1b]9;{title}. {message}\x1b\\"),
        NotifyCode::Osc777 => {
            let [title, message] = [title, message].map(|field| field.replace(';', ","));
            format!("\x1b]777;notify;{title};{message}\x1b\\")
        }
        NotifyCode::Osc99 => {
            let id = querent_system::ids::random_id(8);
            let [title, message] = [title, message].map(|part| BASE64_STANDARD.encode(part));
            format!("\x1b]99;i={id}:d=0:e=1;{title}\x1b\\\x1b]99;i={id}:p=body:e=1;{message}\x1b\\")
        }
    };
    terminal::send_codes(match is_in_tmux {
        true => format!("\x1bPtmux;{}\x1b\\", codes.replace('\x1b', "\x1b\x1b")),
        false => codes,
    });
}

/// SSH passes on only `TERM`. Most terminals that do not name themselves there take OSC 9.
fn code_for(term: &str) -> NotifyCode {
    match term {
        _ if term.contains("kitty") => NotifyCode::Osc99,
        _ if ["foot", "ghostty", "rxvt", "wezterm"].iter().any(|it| term.contains(it)) => {
            NotifyCode::Osc777
        }
        _ => NotifyCode::Osc9,
    }
}
