//! `querent pair` and `querent devices`

use std::io::IsTerminal;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use querent_config::Web;
use querent_core::text;
use querent_desktop::browser::server;
use querent_desktop::devices::{
    self, Address, Device, Invitation, Listener, OFFER_MINUTES, Registry,
};
use querent_system::{clock, console};

use crate::exit::bad_input;
use crate::help::examples;
use crate::{args, output};

const POLL: Duration = Duration::from_millis(100);
/// A running server takes up new settings within a second.
const LISTENER_WAIT: Duration = Duration::from_secs(5);

#[derive(clap::Subcommand)]
pub enum Action {
    /// Revoke a device, which ends its connections at once
    #[command(after_help = examples(&["querent devices remove iphone"]))]
    Remove { name: String },
}

pub fn pair(print: bool) -> Result<()> {
    let settings = args::settings();
    let Some(address) = Address::of(&settings.devices) else {
        bail!("{}", how_to_set_up(settings.devices.port));
    };
    // Made first, since it is what keeps an idle server up.
    let invitation = Registry::invite(&address.origin)?;
    ensure_listener(&address, &settings.web)?;
    if print {
        return output::print(&invitation.link);
    }
    let (Invitation { link, code, .. }, origin) = (&invitation, &address.origin);
    output::print(&format!(
        "{}\n\nScan this with your phone, or open\n  {link}\n\nOr go to {origin} and type the code\n  \
         {code}\n\nEither works once, within {OFFER_MINUTES} minutes.",
        qr_code(link)?
    ))?;
    if std::io::stdout().is_terminal() { wait_for_device(&invitation, origin) } else { Ok(()) }
}

pub fn run(action: Option<Action>) -> Result<()> {
    match action {
        None => list(),
        Some(Action::Remove { name }) if Registry::revoke(&name)? => {
            console::tell(&format!("Removed {name}."));
            Ok(())
        }
        Some(Action::Remove { name }) => Err(bad_input(format!(
            "there is no device {}; `querent devices` lists them",
            text::excerpt(&name)
        ))),
    }
}

fn list() -> Result<()> {
    let (all, url) = (Registry::read().devices, args::settings().devices.url);
    if all.is_empty() {
        console::tell("No device is paired; `querent pair` pairs one.");
    }
    let width = all.iter().map(|device| device.name.len()).max().unwrap_or(0);
    for device @ Device { name, origin, .. } in &all {
        let (paired, seen) = (clock::date(device.paired_at), clock::date(device.seen_at));
        let remark = match Some(origin) == url.as_ref() {
            _ if device.has_expired() => ", expired".into(),
            true => String::new(),
            false => format!(", works only while devices.url is {origin}"),
        };
        output::print(&format!("{name:width$}  paired {paired}, last seen {seen}{remark}"))?;
    }
    Ok(())
}

fn how_to_set_up(port: u16) -> String {
    format!(
        "devices.url is not set.

A phone reaches Querent through a tunnel or proxy of your own, which points at port {port}.
With Tailscale on this machine and the phone:

  tailscale serve --bg --https=8443 http://127.0.0.1:{port}

Or with Caddy, and a name that leads to this machine:

  caddy reverse-proxy --from querent.example.com --to 127.0.0.1:{port}

Then give Querent the https address that it serves, and pair again:

  querent config devices.url https://ADDRESS
  querent pair"
    )
}

/// No offer is shown unless it is Querent that will hear it.
fn ensure_listener(address: &Address, web: &Web) -> Result<()> {
    server::ensure(web)?;
    let started = Instant::now();
    while !devices::is_listening(address) {
        if started.elapsed() > LISTENER_WAIT {
            match Listener::bind(address) {
                Ok(_) => {
                    bail!("the running server does not serve devices; restart `querent serve`")
                }
                Err(why) => bail!("{why:#}; run `querent config devices.port PORT`"),
            }
        }
        sleep(POLL);
    }
    Ok(())
}

/// A camera needs dark on light, whatever the terminal's colours are.
fn qr_code(link: &str) -> Result<String> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L)?;
    let mut drawing = code.render::<Dense1x2>();
    if !std::io::stdout().is_terminal() || !console::wants_colour() {
        return Ok(drawing.dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build());
    }
    let black_on_white = |line| format!("\x1b[38;5;16;48;5;231m{line}\x1b[0m");
    Ok(drawing.build().lines().map(black_on_white).collect::<Vec<_>>().join("\n"))
}

fn wait_for_device(invitation: &Invitation, origin: &str) -> Result<()> {
    loop {
        let registry = Registry::read();
        if let Some(device) = registry.devices.iter().find(|it| it.offer == invitation.id) {
            let name = &device.name;
            return output::print(&format!(
                "\nPaired {name}. `querent devices remove {name}` revokes it."
            ));
        }
        if registry.open_offer(origin) != Some(&invitation.id) {
            bail!("nothing was paired: the offer expired, had five wrong tries or was replaced");
        }
        sleep(POLL);
    }
}
