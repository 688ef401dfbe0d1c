//! `querent open` and `querent serve`

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail};
use querent_answering::{Answering, InterviewId, Record};
use querent_asking::open_store;
use querent_config::{Snapshots, Web};
use querent_desktop::browser::server::{self, Claim};
use querent_desktop::browser::{self, SHOWN_LINK_LIFETIME, Tokens, Window};
use querent_store::Store;
use querent_system::{OrLog, console};
use querent_web::{Config, SnapshotHooks, TokenStore, settings_for};

use crate::{args, machines, output};

pub fn open(id: Option<&InterviewId>, print: bool) -> Result<()> {
    if let Some(id) = id {
        machines::links()?.with(open_store()?).read(id)?;
    }
    let window = if print { Window::Never } else { Window::Always };
    let form = browser::open(id, window, &args::settings().web)?;
    if print {
        output::print(&form.link)?;
    } else if std::io::stderr().is_terminal() {
        output::tell_link(&form.link, id.map(InterviewId::as_str));
    } else if !form.has_window {
        console::tell("No window can be opened here; `querent open --print` gives the link.");
    }
    form.advice.iter().for_each(|line| console::tell(line));
    Ok(())
}

pub fn serve(port: Option<u16>, on_demand: bool) -> Result<()> {
    let web = args::settings().web;
    let (web, store) = (Web { port: port.or(web.port), ..web }, open_store()?);
    let Claim { listener, tokens, build, lock: _lock } = match server::claim(&web, on_demand)? {
        Ok(claim) => claim,
        Err(port) if on_demand => return output::print(&port.to_string()),
        Err(port) => bail!("another `querent serve` is running, on port {port}"),
    };
    let port = listener.local_addr()?.port();
    // An asker of the store that takes this one's place starts a server for it.
    let watched = Mutex::new(store.reopen()?);
    let is_wanted = move || server::is_wanted() && watched.lock().is_ok_and(|it| !it.is_replaced());
    let config = Config {
        owner_token: tokens.owner_token().to_owned(),
        tokens: Box::new(PageTokens(tokens)),
        build,
        idle: on_demand.then(|| Duration::from_secs(web.idle.into())),
        is_wanted: Box::new(is_wanted),
        snapshots: SnapshotHooks {
            save: |api, record| {
                querent_snapshots::save(api, record, &settings_for(Some(record)).snapshots.folder)
            },
            ended: |record| export(record, querent_snapshots::export_ending),
            abandoned: |record| export(record, querent_snapshots::export_recovery),
        },
    };
    let links = machines::links()?;
    querent_web::serve(listener, Box::new(links.with(store)), config, || {
        announce(port, on_demand, &web)
    })
}

struct PageTokens(Tokens);

impl TokenStore for PageTokens {
    fn find(&self, digest: &str) -> Option<String> {
        self.0.find(digest)
    }

    fn redeem(&self, digest: &str) -> std::io::Result<Option<String>> {
        self.0.redeem(digest)
    }

    fn is_any_page_signed_in(&self) -> bool {
        self.0.is_any_page_signed_in()
    }
}

/// A server that was started on demand tells the process that started it.
fn announce(port: u16, on_demand: bool, web: &Web) -> Result<()> {
    tracing::info!(port, on_demand, "server started");
    if on_demand {
        return output::print(&port.to_string());
    }
    console::tell(&format!("Serving on port {port}."));
    for line in server::port_remark(port, web).into_iter().chain(browser::advice(port)) {
        console::tell(&line);
    }
    output::tell_link(&server::link(port, None, SHOWN_LINK_LIFETIME)?, None);
    Ok(())
}

fn export(record: &Record, write: fn(&Store, &Record, &Snapshots)) {
    if let Some(store) = open_store().or_log("open the store") {
        write(&store, record, &settings_for(Some(record)).snapshots);
    }
}
