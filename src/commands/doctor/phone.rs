//! What `querent doctor` says of paired devices and of ntfy.

use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use querent_config::{Alerts, Devices};
use querent_desktop::alerts::ntfy::RingState;
use querent_desktop::devices::{self, Address, Registry};
use querent_system::http;

use super::Finding::{self, Broken, Fine, Off};

const TUNNEL_WAIT: Duration = Duration::from_secs(3);

pub fn devices(settings: &Devices) -> Finding {
    let Some(address) = Address::of(settings) else {
        return Off("not set up; `querent pair` says how to answer from a phone".into());
    };
    let (Address { origin, port }, registry) = (&address, Registry::read());
    let names: Vec<&str> = registry.paired_at(origin).map(|it| it.name.as_str()).collect();
    let is_listening = devices::is_listening(&address);
    if !is_listening && let Err(why) = TcpListener::bind((Ipv4Addr::LOCALHOST, *port)) {
        let remedy = "run `querent config devices.port PORT`, and point the tunnel there";
        return Broken(format!("cannot listen on {port}: {why}; {remedy}"));
    }
    let paired = match names.is_empty() {
        true => "none is paired".into(),
        false => format!("{} paired", names.join(", ")),
    };
    if !is_listening {
        let starts = if names.is_empty() { "`querent pair`" } else { "the next question" };
        return Off(format!("{paired}; the server is not running, and {starts} starts it"));
    }
    // Only the devices' listener has this file.
    let probe = http::agent(origin, TUNNEL_WAIT).get(format!("{origin}/manifest.webmanifest"));
    match probe.call().map(|response| response.status()) {
        Ok(status) if status.is_success() => Fine(format!("{paired}; {origin} reaches Querent")),
        Ok(status) => Broken(format!("{origin} answers {status}; point it at 127.0.0.1:{port}")),
        // The phone may have a route or a certificate that this program lacks.
        Err(why) => Off(format!("{paired}; {origin} could not be checked from here: {why}")),
    }
}

/// The topic's name is all that guards it, so it is not printed.
pub fn ntfy(alerts: &Alerts) -> Finding {
    match (&alerts.ntfy, RingState::read().failure) {
        (None, _) => Off("`querent config alerts.ntfy TOPIC_URL` rings your phone".into()),
        (Some(_), Some(why)) => Broken(format!("at the latest try, {why}; check alerts.ntfy")),
        (Some(_), None) => Fine(format!("rings after {} s unanswered", alerts.ntfy_delay)),
    }
}
