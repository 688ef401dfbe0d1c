//! Opening one window, from a process of its own: askers come and go, and Glimpse lives only as
//! long as its standard input.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use querent_store::Role;
use serde_json::json;

use super::{OPENING, detached, has_desktop, lock_file};
use crate::{folders, now};

/// The link goes through a pipe, because other users can read a command line.
pub fn start(link: &str, always: bool) -> Result<()> {
    let mut command = detached(if always { &["window", "--always"] } else { &["window"] })?;
    let mut child = command.stdin(Stdio::piped()).spawn().context("cannot open a window")?;
    // It may rightly have ended already.
    let _ = child.stdin.take().map(|mut pipe| writeln!(pipe, "{link}"));
    std::thread::spawn(move || child.wait());
    Ok(())
}

pub fn run(always: bool) -> Result<()> {
    let link = io::read_to_string(io::stdin())?.trim().to_owned();
    let store = folders::open_store()?;
    // Held until the page connects, so that agents asking together open one window between them.
    let opening = lock_file("window.lock")?;
    if (opening.try_lock().is_err() || store.is_present(Role::Inbox)) && !always {
        return Ok(());
    }
    let glimpse =
        glimpse_program().filter(|_| has_desktop()).and_then(|it| open_glimpse(it, &link));
    if glimpse.is_none() {
        webbrowser::open(&link)?;
    }
    let deadline = now() + OPENING;
    while !store.is_present(Role::Inbox) && now() < deadline && folders::data()?.exists() {
        std::thread::sleep(Duration::from_millis(100));
    }
    drop(opening);
    if let Some(mut window) = glimpse {
        let _kept_open = window.stdin.take();
        window.stdout.take().map(|mut said| io::copy(&mut said, &mut io::sink())).transpose()?;
        window.wait()?;
    }
    Ok(())
}

/// Where `pi install npm:glimpseui` puts it, unless the environment says otherwise.
fn glimpse_program() -> Option<PathBuf> {
    let inside = if cfg!(windows) { "native/windows/bin/glimpse.exe" } else { "src/glimpse" };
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
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    let mut said = BufReader::new(child.stdout.as_mut()?).lines().map_while(Result::ok);
    said.find(|line| line.contains("\"ready\""))?;
    let page = format!("<script>location.replace({})</script>", json!(link));
    writeln!(
        child.stdin.as_mut()?,
        "{}",
        json!({"type": "html", "html": BASE64_STANDARD.encode(page)})
    )
    .ok()?;
    Some(child)
}
