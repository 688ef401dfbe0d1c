//! How long a person waits, measured at a pty: `scripts/bench`. It reads memory and processor time
//! from `/proc`, so it runs on Linux.

mod alone;
mod in_pi;
mod measure;
mod remotes;
mod review;
mod scale;
mod scripts;
#[path = "../../tests/e2e/support/mod.rs"]
#[allow(dead_code, unused_imports)]
mod support;

fn main() {
    if std::env::args().nth(1).is_some_and(|it| it == remotes::RELAY) {
        return remotes::relay();
    }
    let named: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let parts: [(&str, fn()); _] = [
        ("pi", in_pi::run),
        ("remotes", remotes::run),
        ("alone", alone::run),
        ("scripts", scripts::run),
        ("scale", scale::run),
        ("review", review::run),
    ];
    for (name, run) in parts {
        if named.is_empty() || named.iter().any(|it| it == name) {
            run();
        }
    }
}
