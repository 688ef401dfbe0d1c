//! Opening one window, from a process of its own: askers come and go, and Glimpse lives only as
//! long as its standard input.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use querent_answering::{Answering, InterviewId, Role};
use querent_config::folders;
use querent_core::Millis;
use querent_system::{OrLog, now, paths};
use serde_json::json;

use crate::display::has_desktop;
use crate::{detached, web_folder};

/// How long to wait for a window to connect, before assuming that nobody sees it.
pub const OPENING_TIMEOUT: Millis = 20_000;
/// How long a closing page can still count as open.
const PAGE_CLOSE_DELAY: Millis = 5000;

/// The link goes through a pipe, because other users can read a command line.
pub fn start(link: &str, if_unseen: Option<&InterviewId>, application: Option<&str>) -> Result<()> {
    let mut command = detached::command(&["window"])?;
    command.args(if_unseen.map(|id| format!("--if-unseen={id}")));
    command.args(application.map(|name| format!("--application={name}")));
    let mut child = command.stdin(Stdio::piped()).spawn().context("cannot open a window")?;
    if let Some(mut pipe) = child.stdin.take() {
        writeln!(pipe, "{link}").or_log("pass the link to the window process");
    }
    std::thread::spawn(move || child.wait().or_log("wait for the window process"));
    Ok(())
}

/// With `if_unseen`, opens only if that interview is open and the person has no inbox.
pub fn run(
    api: &dyn Answering,
    if_unseen: Option<&InterviewId>,
    application: Option<&str>,
) -> Result<()> {
    let link = io::read_to_string(io::stdin())?.trim().to_owned();
    let is_attended = || api.is_present(Role::Inbox);
    if let Some(id) = if_unseen {
        // A page that has just had its last answer may be closing as this question comes.
        if !within(PAGE_CLOSE_DELAY, || !is_attended()) || !api.read(id)?.interview.is_open() {
            return Ok(());
        }
    }
    // Held until the page connects, so that agents asking together open one window between them.
    let opening = web_folder::lock_file("window.lock")?;
    if (opening.try_lock().is_err() || is_attended()) && if_unseen.is_some() {
        return Ok(());
    }
    if application.is_some_and(|name| has_desktop() && open_in(name, &link)) {
        within(OPENING_TIMEOUT, is_attended);
        return Ok(());
    }
    let mut glimpse =
        glimpse_program().filter(|_| has_desktop()).and_then(|it| open_glimpse(it, &link));
    if let Some(window) = &mut glimpse {
        within(OPENING_TIMEOUT, || {
            is_attended() || window.try_wait().is_ok_and(|end| end.is_some())
        });
    }
    if glimpse.is_none() || !is_attended() {
        open_browser(&link)?;
        within(OPENING_TIMEOUT, is_attended);
    }
    drop(opening);
    if let Some(mut window) = glimpse {
        let _kept_open = window.stdin.take();
        window.wait()?;
    }
    Ok(())
}

/// Whether `holds` comes true in this time. It gives up early if the store has been removed.
fn within(span: Millis, mut holds: impl FnMut() -> bool) -> bool {
    let deadline = now() + span;
    while now() < deadline && folders::data().is_ok_and(|folder| folder.exists()) {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    false
}

/// On macOS the library goes by the system's choice alone, and not by `BROWSER`.
fn open_browser(link: &str) -> io::Result<()> {
    let named = folders::from_env("BROWSER").filter(|_| cfg!(target_os = "macos"));
    if named.is_some_and(|program| Command::new(program).arg(link).spawn().is_ok()) {
        return Ok(());
    }
    webbrowser::open(link)
}

/// Whether the application could be started. macOS knows applications by name.
fn open_in(application: &str, link: &str) -> bool {
    if cfg!(target_os = "macos") {
        let opened = Command::new("open").args(["-a", application, link]).status();
        return opened.is_ok_and(|status| status.success());
    }
    Command::new(paths::expand(application.as_ref()))
        .arg(link)
        .spawn()
        .or_log("start the browser")
        .is_some()
}

/// Where `pi install npm:glimpseui` puts it, unless the environment says otherwise.
fn glimpse_program() -> Option<PathBuf> {
    let inside = if cfg!(windows) { "native/windows/bin/glimpse.exe" } else { "src/glimpse" };
    // Without a home folder there is no such installation.
    let installed =
        folders::pi_agent().ok().map(|it| it.join("npm/node_modules/glimpseui").join(inside));
    folders::from_env("GLIMPSE_BINARY_PATH")
        .into_iter()
        .chain(installed)
        .find(|path| path.is_file())
}

/// Glimpse takes HTML and not a link. It closes at the page's first message.
fn open_glimpse(program: PathBuf, link: &str) -> Option<Child> {
    let mut command = Command::new(program);
    command.args(["--width", "920", "--height", "820", "--title", "Querent", "--auto-close"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().or_log("start Glimpse")?;
    let said = BufReader::new(child.stdout.take()?).lines().map_while(Result::ok);
    let (tell, ready) = channel();
    std::thread::spawn(move || {
        // Reads to the end, so that Glimpse never blocks on a full pipe.
        for _ in said.filter(|line| line.contains("\"ready\"")) {
            // Only the first one is waited for.
            let _ = tell.send(());
        }
    });
    if ready.recv_timeout(Duration::from_secs(10)).is_err() {
        child.kill().or_log("end Glimpse");
        return None;
    }
    let page = format!("<script>location.replace({})</script>", json!(link));
    writeln!(
        child.stdin.as_mut()?,
        "{}",
        json!({"type": "html", "html": BASE64_STANDARD.encode(page)})
    )
    .or_log("pass the link to Glimpse")?;
    Some(child)
}
