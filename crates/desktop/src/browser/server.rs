//! The life of the one server. It holds a lock while it runs, and serves for as long as its
//! info file names it, so removing that file is how it is asked to make way.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result, bail};
use querent_answering::InterviewId;
use querent_config::folders;
use querent_core::Millis;
use querent_system::files;
use serde::{Deserialize, Serialize};

use super::tokens::Tokens;
use crate::{detached, web_folder};
use querent_config::Web;

pub const USUAL_PORT: u16 = 7413;
const LOCK: &str = "server.lock";
const INFO_FILE: &str = "server.json";

/// What a running server says of itself. Versions run side by side, so fields are only added.
#[derive(Serialize, Deserialize)]
struct ServerInfo {
    pid: u32,
    port: u16,
    on_demand: bool,
    build: Build,
}

/// The version, and then the binary's age. A greater build is a newer one.
#[derive(Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
struct Build(Vec<u64>, u64);

/// Returns the server's port, after starting or replacing the server if need be.
pub fn ensure(web: &Web) -> Result<u16> {
    match running()? {
        Some(info) if !info.should_be_replaced(web) => Ok(info.port),
        _ => start(web),
    }
}

pub fn is_serving() -> bool {
    running().is_ok_and(|server| server.is_some())
}

/// Starts the server again if it has died, so that an open page can reconnect.
pub struct KeepAlive {
    web: Web,
    due: Millis,
}

impl KeepAlive {
    const INTERVAL: Millis = 1000;

    pub fn new(web: &Web, now: Millis) -> Self {
        Self { web: web.clone(), due: now + Self::INTERVAL }
    }

    /// Looks at most once a second, since every key makes a tick.
    pub fn tick(&mut self, now: Millis) {
        if (self.due - Self::INTERVAL..self.due).contains(&now) {
            return;
        }
        self.due = now + Self::INTERVAL;
        if let Ok(None) = running()
            && let Err(error) = start(&self.web)
        {
            tracing::warn!(cause = format!("{error:#}"), "cannot restart the server");
        }
    }
}

/// What the server needs to run. No other process can be the server while this exists.
pub struct Claim {
    pub listener: TcpListener,
    pub tokens: Tokens,
    /// Names this binary.
    pub build: String,
    pub lock: File,
}

/// Makes this process the server, or else returns the port of the one that is running.
pub fn claim(web: &Web, on_demand: bool) -> Result<Result<Claim, u16>> {
    let lock = match take_lock(web, on_demand)? {
        Ok(lock) => lock,
        Err(other) => return Ok(Err(other.port)),
    };
    files::remove(&web_folder::create()?.join(INFO_FILE))?;
    let listener = bind(web.port)?;
    let port = listener.local_addr()?.port();
    let tokens = Tokens::of(port)?;
    let info = ServerInfo { pid: std::process::id(), port, on_demand, build: Build::own() };
    web_folder::write_json(INFO_FILE, &info)?;
    Ok(Ok(Claim { listener, tokens, build: format!("{:?}", info.build), lock }))
}

/// Whether this process is still to be the server.
pub fn is_wanted() -> bool {
    ServerInfo::read().is_some_and(|info| info.pid == std::process::id())
}

/// A link that works once. Its ticket goes in the fragment, which a browser sends to no server.
pub fn link(port: u16, id: Option<&InterviewId>, lifetime: Millis) -> Result<String> {
    let ticket = Tokens::of(port)?.issue_ticket(lifetime)?;
    let id = id.map(|id| format!("&id={id}")).unwrap_or_default();
    Ok(format!("http://127.0.0.1:{port}/#token={ticket}{id}"))
}

pub fn port_remark(port: u16, web: &Web) -> Option<String> {
    let wanted = web.port.unwrap_or(USUAL_PORT);
    (port != wanted && wanted != 0)
        .then(|| format!("The form is on port {port}, because {wanted} was not free for it."))
}

/// For a caller that needs no port, and may end before the server is up.
pub(super) fn start_unawaited(web: &Web) {
    match serve_command(web).and_then(|mut command| Ok(command.spawn()?)) {
        Ok(mut child) => drop(std::thread::spawn(move || child.wait())),
        Err(error) => tracing::warn!(cause = format!("{error:#}"), "cannot start the server"),
    }
}

fn serve_command(web: &Web) -> Result<Command> {
    let mut command = detached::command(&["serve", "--on-demand"])?;
    command.args(web.port.map(|port| format!("--port={port}")));
    Ok(command)
}

fn start(web: &Web) -> Result<u16> {
    let mut child = serve_command(web)?
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start the server")?;
    let mut line = String::new();
    BufReader::new(child.stdout.take().context("no pipe from the server")?).read_line(&mut line)?;
    let Ok(port) = line.trim().parse() else {
        let said = std::io::read_to_string(&child.wait_with_output()?.stderr[..])?;
        bail!(
            "{}",
            said.lines().last().unwrap_or("the server ended").trim_start_matches("querent: ")
        );
    };
    std::thread::spawn(move || child.wait());
    Ok(port)
}

/// Takes the lock, or returns the server that keeps it.
fn take_lock(web: &Web, on_demand: bool) -> Result<Result<File, ServerInfo>> {
    let (lock, started) = (web_folder::lock_file(LOCK)?, Instant::now());
    while lock.try_lock().is_err() {
        match running()? {
            Some(other) if other.should_be_replaced(web) || (other.on_demand && !on_demand) => {
                files::remove(&web_folder::create()?.join(INFO_FILE))?;
            }
            Some(other) => return Ok(Err(other)),
            None if started.elapsed() > Duration::from_secs(10) => {
                bail!("an earlier server will not stop")
            }
            None => {}
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(Ok(lock))
}

fn running() -> Result<Option<ServerInfo>> {
    let is_held = web_folder::lock_file(LOCK)?.try_lock_shared().is_err();
    Ok(if is_held { ServerInfo::read() } else { None })
}

/// Tries the ports after the usual one first, so that the fallback is the same each time.
fn bind(fixed: Option<u16>) -> Result<TcpListener> {
    let on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match fixed {
        Some(port) => on(port).with_context(|| format!("cannot listen on port {port}")),
        None => (USUAL_PORT..USUAL_PORT + 20)
            .map(on)
            .find(Result::is_ok)
            .unwrap_or_else(|| on(0))
            .context("cannot listen on loopback"),
    }
}

impl ServerInfo {
    /// `None` is no failure: the file is missing while a server starts or makes way.
    fn read() -> Option<Self> {
        web_folder::read_json(INFO_FILE)
    }

    /// A server that the person started by hand is never replaced.
    fn should_be_replaced(&self, web: &Web) -> bool {
        let is_misplaced = web.port.is_some_and(|port| port != 0 && port != self.port);
        self.on_demand && (is_misplaced || self.build < Build::own())
    }
}

impl Build {
    fn own() -> Self {
        let version = env!("CARGO_PKG_VERSION").split('.').filter_map(|part| part.parse().ok());
        // A binary of unknown age counts as the oldest, so it replaces no server of its version.
        let written = folders::binary().ok().and_then(|path| path.metadata().ok()?.modified().ok());
        let written = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self(version.collect(), written.map_or(0, |age| age.as_secs()))
    }
}
