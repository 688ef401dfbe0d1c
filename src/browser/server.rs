//! The life of the one server. It holds a lock while it runs, and serves for as long as its
//! notice file names it, so removing that file is how it is asked to make way.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Stdio;
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result, bail};
use querent_store::Record;
use serde::{Deserialize, Serialize};

use super::{desktop, detached, folder, location, lock_file};
use crate::settings::{self, Settings, Web};
use crate::{console, folders};

pub const USUAL_PORT: u16 = 7413;
const LOCK: &str = "server.lock";
const NOTICE: &str = "server.json";

/// What a running server says of itself. Versions run side by side, so fields are only added.
#[derive(Serialize, Deserialize)]
struct Notice {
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
        Some(notice) if !notice.makes_way(web) => Ok(notice.port),
        _ => start(web),
    }
}

pub fn is_serving() -> bool {
    running().is_ok_and(|server| server.is_some())
}

/// Starts the server again if it has died, so that an open page can reconnect.
pub fn revive(web: &Web) {
    if let Ok(None) = running() {
        let _ = start(web);
    }
}

pub fn serve(web: &Web, on_demand: bool) -> Result<()> {
    let store = folders::open_store()?;
    let _lock = match claim(web, on_demand)? {
        Ok(lock) => lock,
        Err(other) if on_demand => return console::print(&other.port.to_string()),
        Err(other) => bail!("another `querent serve` is running, on port {}", other.port),
    };
    let _ = fs::remove_file(folder()?.join(NOTICE));
    let listener = bind(web.port)?;
    let port = listener.local_addr()?.port();
    let config = querent_web::Config {
        token: token()?,
        build: format!("{:?}", Build::own()),
        idle: on_demand.then(|| Duration::from_secs(web.idle.into())),
        is_wanted: || Notice::read().is_some_and(|notice| notice.pid == std::process::id()),
        appearance: settings::appearance,
        assist: |record| settings_of(record).assist,
        keeper: querent_web::Keeper {
            save: |record| {
                settings_of(record).snapshots.save(record).map_err(|why| format!("{why:#}"))
            },
            ended: |store, record| settings_of(record).snapshots.keep_if_due(store, record),
            abandoned: |store, record| {
                settings_of(record).snapshots.keep_for_recovery(store, record)
            },
        },
    };
    let notice = Notice { pid: std::process::id(), port, on_demand, build: Build::own() };
    folders::replace(&folder()?, NOTICE, &serde_json::to_string(&notice)?)?;
    if on_demand {
        console::print(&port.to_string())?;
    } else {
        console::tell(&format!("Serving on port {port}."));
        port_remark(port, web)
            .into_iter()
            .chain(desktop::advice(port))
            .for_each(|line| console::tell(&line));
        console::tell_link(&link(port, None)?, None);
    }
    Ok(querent_web::serve(listener, store, config)?)
}

/// The token goes in the fragment, which a browser sends to no server and no log.
pub fn link(port: u16, id: Option<&str>) -> Result<String> {
    let id = id.map(|id| format!("&id={id}")).unwrap_or_default();
    Ok(format!("http://127.0.0.1:{port}/#token={}{id}", token()?))
}

pub fn port_remark(port: u16, web: &Web) -> Option<String> {
    let wanted = web.port.unwrap_or(USUAL_PORT);
    (port != wanted && wanted != 0)
        .then(|| format!("The form is on port {port}, because {wanted} was not free for it."))
}

/// The settings as they stand now, in the project that asked.
fn settings_of(record: &Record) -> Settings {
    settings::load(Some(record.asker.folder.as_ref())).0
}

fn start(web: &Web) -> Result<u16> {
    let mut command = detached(&["serve", "--on-demand"])?;
    command.args(web.port.map(|port| format!("--port={port}")));
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start the server")?;
    let mut line = String::new();
    BufReader::new(child.stdout.take().context("no pipe from the server")?).read_line(&mut line)?;
    let Ok(port) = line.trim().parse() else {
        let said = String::from_utf8_lossy(&child.wait_with_output()?.stderr).into_owned();
        bail!(
            "{}",
            said.lines().last().unwrap_or("the server ended").trim_start_matches("querent: ")
        );
    };
    std::thread::spawn(move || child.wait());
    Ok(port)
}

/// Takes the lock, or returns the server that keeps it.
fn claim(web: &Web, on_demand: bool) -> Result<Result<File, Notice>> {
    let (lock, started) = (lock_file(LOCK)?, Instant::now());
    while lock.try_lock().is_err() {
        match running()? {
            Some(other) if other.makes_way(web) || (other.on_demand && !on_demand) => {
                let _ = fs::remove_file(folder()?.join(NOTICE));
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

fn running() -> Result<Option<Notice>> {
    let is_held = lock_file(LOCK)?.try_lock_shared().is_err();
    Ok(is_held.then(Notice::read).flatten())
}

/// The ports after the usual one come first, so that the stand-in is the same each time.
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

/// Made once and kept, so that links and open pages outlive the server.
fn token() -> Result<String> {
    let path = folder()?.join("token");
    if !path.exists() {
        // A temporary file is readable by its owner alone.
        let mut fresh = tempfile::NamedTempFile::new_in(folder()?)?;
        fresh.write_all(querent_web::secret()?.as_bytes())?;
        match fresh.persist_noclobber(&path) {
            Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => {
                return Err(lost.error.into());
            }
            _ => {}
        }
    }
    let token = fs::read_to_string(&path)?.trim().to_owned();
    if token.len() < 32 || !token.chars().all(|c| c.is_ascii_alphanumeric()) {
        bail!("{} is damaged; delete it to get a new one", path.display());
    }
    Ok(token)
}

impl Notice {
    fn read() -> Option<Self> {
        serde_json::from_slice(&fs::read(location().ok()?.join(NOTICE)).ok()?).ok()
    }

    /// A server that the person started by hand is never replaced.
    fn makes_way(&self, web: &Web) -> bool {
        let is_misplaced = web.port.is_some_and(|port| port != 0 && port != self.port);
        self.on_demand && (is_misplaced || self.build < Build::own())
    }
}

impl Build {
    fn own() -> Self {
        let version = env!("CARGO_PKG_VERSION").split('.').filter_map(|part| part.parse().ok());
        let written = folders::binary().ok().and_then(|path| path.metadata().ok()?.modified().ok());
        let written = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self(version.collect(), written.map_or(0, |age| age.as_secs()))
    }
}
