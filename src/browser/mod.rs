//! Getting the form in front of the person: the server, a window, or else the way in.

mod desktop;
mod server;
mod window;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use querent_core::Millis;

pub use self::desktop::{can_open_window, has_desktop};
pub use self::server::{USUAL_PORT, is_serving, revive, serve};
pub use self::window::run as window;
use crate::settings::Web;
use crate::{alerts, folders};

/// How long a window may take to come up before nobody is taken to be there.
pub const OPENING: Millis = 20_000;

/// When to open a window.
#[derive(Clone, Copy, PartialEq)]
pub enum Window {
    Never,
    /// Unless the person has an inbox open, where a new interview queues.
    IfNoneIsOpen,
    Always,
}

pub struct WayIn {
    /// It holds the token, so it is for the person's eyes and never for a model's.
    pub link: String,
    /// What else the person needs to know. This holds no secret.
    pub advice: Vec<String>,
    pub has_window: bool,
}

impl WayIn {
    /// The link without its token, which a model may see.
    pub fn address(&self) -> String {
        self.link.split('#').next().unwrap_or_default().to_owned()
    }
}

/// Makes sure that the server runs, and opens the form at an interview or at the inbox.
pub fn open(id: Option<&str>, window: Window, web: &Web) -> Result<WayIn> {
    let port = server::ensure(web)?;
    let link = server::link(port, id)?;
    let wanted = window != Window::Never;
    if wanted && can_open_window() {
        let closes = if id.is_some() { "&closes" } else { "" };
        let if_unseen = id.filter(|_| window == Window::IfNoneIsOpen);
        window::start(&format!("{link}{closes}"), if_unseen, web.browser.as_deref())?;
    }
    let advice = server::port_remark(port, web).into_iter().chain(desktop::advice(port));
    Ok(WayIn { link, advice: advice.collect(), has_window: wanted && has_desktop() })
}

/// What a panel says after the person asked it for the browser.
pub fn open_from_panel(id: &str, web: &Web) -> String {
    if !web.beside_panel {
        return "The form is turned off by the setting web.beside_panel.".into();
    }
    match open_beside(id, Window::Always, web) {
        Ok(WayIn { link, advice, .. }) => {
            [link].into_iter().chain(advice).collect::<Vec<_>>().join("\n")
        }
        Err(error) => format!("The form cannot be opened: {error:#}"),
    }
}

/// Opens the form beside a panel that does not wait for it.
pub fn open_unasked(id: &str, web: &Web) {
    if web.beside_panel {
        let (id, web) = (id.to_owned(), web.clone());
        std::thread::spawn(move || open_beside(&id, Window::IfNoneIsOpen, &web));
    }
}

fn open_beside(id: &str, window: Window, web: &Web) -> Result<WayIn> {
    let way_in = open(Some(id), window, web)?;
    if web.copy_link {
        alerts::copy(&way_in.link);
    }
    Ok(way_in)
}

/// Where the token and the locks are.
fn location() -> Result<PathBuf> {
    Ok(folders::data()?.join("web"))
}

/// That folder, created so that only this user can enter it.
fn folder() -> Result<PathBuf> {
    let folder = location()?;
    querent_store::private_folder(&folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

fn lock_file(name: &str) -> Result<std::fs::File> {
    Ok(std::fs::File::options().create(true).append(true).read(true).open(folder()?.join(name))?)
}

/// This program, as a process that outlives the asker and whatever ends the asker's group.
pub fn detached(args: &[&str]) -> Result<Command> {
    let mut command = Command::new(folders::binary()?);
    command.args(args).current_dir(folder()?);
    command.envs(folders::home()?.map(|home| ("QUERENT_HOME", home)));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const NEW_GROUP_WITHOUT_CONSOLE: u32 = 0x0000_0208;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            NEW_GROUP_WITHOUT_CONSOLE,
        );
    }
    Ok(command)
}
