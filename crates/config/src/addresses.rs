//! The settings that are web addresses, checked and put into one spelling.

use querent_system::http::is_loopback;
use url::Url;

use crate::error::SettingError;

/// An origin, spelled as a browser sends it. A device's token must not cross a network in the clear.
pub fn device_origin(written: &str) -> Result<String, SettingError> {
    let url = parse(written).ok_or(SettingError::NotADeviceAddress)?;
    let is_private = url.scheme() == "https" || url.host_str().is_some_and(is_loopback);
    let is_bare = url.path() == "/" && url.username().is_empty() && url.password().is_none();
    match is_private && is_bare {
        true => Ok(url.origin().ascii_serialization()),
        false => Err(SettingError::NotADeviceAddress),
    }
}

/// A server's address and a topic, with no slash after it.
pub fn ntfy_topic(written: &str) -> Result<String, SettingError> {
    let url = parse(written).ok_or(SettingError::NotATopic)?;
    let topic = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    match (1..=64).contains(&topic.len()) && topic.chars().all(is_allowed) {
        true => Ok(url.as_str().trim_end_matches('/').to_owned()),
        false => Err(SettingError::NotATopic),
    }
}

fn parse(written: &str) -> Option<Url> {
    let url = Url::parse(written).ok()?;
    let is_web = matches!(url.scheme(), "http" | "https");
    (is_web && url.query().is_none() && url.fragment().is_none()).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_devices_address_is_a_private_origin() {
        for (written, origin) in [
            ("https://Laptop.example:443/", Some("https://laptop.example")),
            (" https://laptop.example:8443", Some("https://laptop.example:8443")),
            ("http://localhost:7433", Some("http://localhost:7433")),
            ("http://laptop.example", None),
            ("http://127.0.0.1.example", None),
            ("https://laptop.example/querent", None),
            ("https://me:word@laptop.example", None),
            ("laptop.example:8443", None),
        ] {
            assert_eq!(device_origin(written).ok().as_deref(), origin, "{written}");
        }
    }

    #[test]
    fn a_topics_address_ends_in_its_name() {
        for (written, topic) in [
            ("https://ntfy.example/my_topic-1/", Some("https://ntfy.example/my_topic-1")),
            ("http://:tk_1@nas:81/ntfy/mine", Some("http://:tk_1@nas:81/ntfy/mine")),
            ("https://ntfy.example", None),
            ("https://ntfy.example/mine?auth=x", None),
            ("mine", None),
        ] {
            assert_eq!(ntfy_topic(written).ok().as_deref(), topic, "{written}");
        }
    }
}
