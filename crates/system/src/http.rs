//! Requests to an address that the person has set.

use std::time::Duration;

use ureq::Agent;

/// A client for `url`. It follows no redirect, and gives an error status as a response.
pub fn agent(url: &str, time_limit: Duration) -> Agent {
    let url = url.parse::<ureq::http::Uri>().ok();
    let is_local = url.as_ref().and_then(|url| url.host()).is_some_and(is_loopback);
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(ureq::Proxy::try_from_env().filter(|_| !is_local))
        .timeout_global(Some(time_limit));
    // This fails only if an earlier request has installed the provider.
    #[cfg(feature = "https")]
    #[expect(deprecated, reason = "the other provider adds minutes of C to every build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    config.build().into()
}

/// `host` is as in a URL, without its port.
pub fn is_loopback(host: &str) -> bool {
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|name| host.eq_ignore_ascii_case(name))
}
