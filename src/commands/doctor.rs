//! `querent doctor`

mod phone;

use std::io::IsTerminal;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::Result;
use querent_answering::Answering;
use querent_asking::open_store;
use querent_config::{Alerts, Assist, Settings, Web, folders};
use querent_core::text;
use querent_desktop::browser::{self, server};
use querent_hosts::setup::{InstallState, Launch};
use querent_hosts::table::{HOSTS, Host};
use querent_system::paths::{self, find_on_path};
use querent_system::{console, log};

use super::install::PI_BUNDLE;
use super::remote;
use crate::exit::Exit;
use crate::{machines, output};

enum Finding {
    Fine(String),
    /// It is not set up, which may be as the person wants it.
    Off(String),
    Broken(String),
}

use Finding::{Broken, Fine, Off};

pub fn run() -> Result<Exit> {
    let (settings, problems) = querent_config::load(Some(&folders::current()?));
    let launch = Launch::current(PI_BUNDLE)?;
    let mut findings = vec![("program".to_owned(), program(&launch))];
    findings.extend(problems.into_iter().map(|problem| ("settings".to_owned(), Broken(problem))));
    let checks = [
        ("store", store()),
        ("log", Fine(folders::data()?.join(log::FILE_NAME).display().to_string())),
        ("port", port(&settings.web)),
        ("browser", window(&settings.web)),
        ("alerts", notifications(&settings.alerts)),
        ("devices", phone::devices(&settings.devices)),
        ("ntfy", phone::ntfy(&settings.alerts)),
        ("model help", model_help(&settings.assist)),
    ];
    findings.extend(checks.map(|(name, finding)| (name.to_owned(), finding)));
    for host in HOSTS {
        let finding = installation(host, &launch, &settings);
        findings
            .push((host.name.to_owned(), finding.unwrap_or_else(|why| Broken(format!("{why:#}")))));
    }
    findings.extend(remotes()?);
    findings.iter().try_for_each(|(name, finding)| output::print(&row(name, finding)))?;
    let is_broken = findings.iter().any(|(_, finding)| matches!(finding, Broken(_)));
    Ok(if is_broken { Exit::Failure } else { Exit::Success })
}

fn row(name: &str, finding: &Finding) -> String {
    let (mark, colour, words) = match finding {
        Fine(words) => ("ok ", 32, words),
        Off(words) => ("off", 2, words),
        Broken(words) => ("FIX", 31, words),
    };
    let is_coloured = std::io::stdout().is_terminal() && console::wants_colour();
    let mark = if is_coloured { format!("\x1b[{colour}m{mark}\x1b[0m") } else { mark.into() };
    format!("{mark}  {name:10}  {}", text::one_line(&text::clean(words)))
}

fn program(launch: &Launch) -> Finding {
    let this = format!("{} {}", launch.program, env!("CARGO_PKG_VERSION"));
    match find_on_path("querent") {
        _ if launch.is_on_path => Fine(this),
        Some(other) => Fine(format!("{this}; the one on your PATH is {}", other.display())),
        None => Off(format!("{this} is not on your PATH, so `querent inbox` needs that path")),
    }
}

fn store() -> Finding {
    let check = || {
        let store = open_store()?;
        store.check()?;
        let pending = store.list()?;
        if let Some(note) = pending.damage_note() {
            anyhow::bail!(note);
        }
        Ok(format!("{}, {} pending", folders::data()?.display(), pending.items.len()))
    };
    check().map_or_else(|why| Broken(why.to_string()), Fine)
}

fn remotes() -> Result<Vec<(String, Finding)>> {
    let remotes = match machines::link_paths()?.remotes() {
        Ok(remotes) => remotes,
        Err(why) => return Ok(vec![("remotes".to_owned(), Broken(why.to_string()))]),
    };
    let links = machines::links()?;
    links.connect_all();
    let finding = |it| match remote::check(&links, it) {
        Ok(state) => ("remote".to_owned(), Fine(format!("{}: {state}", it.name))),
        Err(why) => ("remote".to_owned(), Broken(format!("{}: {why}", it.name))),
    };
    Ok(remotes.iter().map(finding).collect())
}

fn port(web: &Web) -> Finding {
    if server::is_serving() {
        return Fine("the form's server is running".into());
    }
    let port = web.port.unwrap_or(server::USUAL_PORT);
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Ok(_) if port == 0 => Fine("any free one".into()),
        Ok(_) => Fine(format!("{port} is free")),
        Err(_) if web.port.is_none() => Off(format!(
            "{port} is taken, so the form will use another; `querent config web.port PORT` \
             fixes one"
        )),
        Err(why) => {
            Broken(format!("cannot listen on {port}: {why}; run `querent config web.port PORT`"))
        }
    }
}

fn window(web: &Web) -> Finding {
    if let Some(name) = web.browser.as_ref().filter(|_| browser::has_desktop()) {
        // macOS knows applications by name, and not as programs.
        let is_there = cfg!(target_os = "macos")
            || paths::expand(name.as_ref()).is_file()
            || find_on_path(name).is_some();
        return match is_there {
            true => Fine(format!("opens with {name}")),
            false => Broken(format!("{name} is not there; run `querent config unset web.browser`")),
        };
    }
    if let Some(program) = folders::from_env("BROWSER") {
        return Fine(format!("opens with {}", program.display()));
    }
    if !browser::has_desktop() {
        let ways = "use `querent inbox`, or forward the port and run `querent open --print`";
        return Off(format!("no window can be opened here; {ways}"));
    }
    if cfg!(target_os = "linux") && find_on_path("xdg-settings").is_none() {
        return Broken("no default browser can be found; install xdg-utils, or set BROWSER".into());
    }
    Fine("opens with the desktop's default".into())
}

fn notifications(alerts: &Alerts) -> Finding {
    let notifier = if cfg!(target_os = "macos") { "osascript" } else { "notify-send" };
    match find_on_path(notifier) {
        _ if !alerts.notify => {
            let others = [
                (alerts.bell, "the bell"),
                (alerts.title, "the terminal's title"),
                (alerts.speak, "speech"),
                (alerts.command.is_some(), "your command"),
            ];
            let on: Vec<&str> = others.iter().filter(|it| it.0).map(|it| it.1).collect();
            let more = "`querent config alerts.notify true` adds desktop notifications";
            match on.is_empty() {
                true => Off(format!("none; {more}")),
                false => Fine(format!("{}; {more}", on.join(", "))),
            }
        }
        Some(path) => Fine(format!("desktop notifications through {}", path.display())),
        None => Broken(format!(
            "desktop notifications need {notifier}; install it, or run `querent config unset \
             alerts.notify`"
        )),
    }
}

fn model_help(assist: &Assist) -> Finding {
    let Some(why) = querent_assist::why_no_endpoint(assist) else {
        return Fine(format!("from {}", assist.model.as_deref().unwrap_or_default()));
    };
    let words = format!("offered only for pi's questions, with pi's model. {why}");
    if assist.base_url.is_none() && assist.model.is_none() { Off(words) } else { Broken(words) }
}

fn installation(host: &Host, launch: &Launch, settings: &Settings) -> Result<Finding> {
    let install = format!("`querent install {}`", host.name);
    Ok(match host.state(launch, settings)? {
        InstallState::NotFound => Off("not found on this machine".into()),
        InstallState::NotInstalled => Off(format!("not installed; {install} adds it")),
        InstallState::Installed(places) => Fine(places.join(", ")),
        InstallState::Packaged => Fine("installed as an npm package".into()),
        InstallState::Plugin if find_on_path("querent").is_some() => {
            Fine("installed as a plugin".into())
        }
        InstallState::Plugin => {
            Broken(format!("its plugin needs querent on your PATH; put it there, or run {install}"))
        }
        InstallState::Outdated(place) => Broken(format!(
            "{place} is out of date, or for another copy or store; run {install} again"
        )),
    })
}
