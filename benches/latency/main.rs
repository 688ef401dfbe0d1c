//! How long a person waits, measured at a pty: `scripts/bench`. It reads memory and processor time
//! from `/proc`, so it runs on Linux.

mod alone;
mod form_server;
mod growth;
mod in_pi;
mod measure;
mod refusals;
mod remotes;
mod review;
mod scale;
mod scripts;
#[path = "../../tests/e2e/support/mod.rs"]
#[allow(dead_code, unused_imports)]
mod support;
#[path = "../../tests/e2e/mcp/wire.rs"]
#[allow(dead_code)]
mod wire;

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some(remotes::RELAY) => return remotes::relay(),
        Some(measure::REPORT_COST) => return measure::report_cost(),
        _ => {}
    }
    let named: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let parts: [(&str, fn()); _] = [
        ("pi", in_pi::run),
        ("remotes", remotes::run),
        ("alone", alone::run),
        ("scripts", scripts::run),
        ("scale", scale::run),
        ("review", review::run),
        ("growth", growth::run),
        ("refusals", refusals::run),
    ];
    for (name, run) in parts {
        if named.is_empty() || named.iter().any(|it| it == name) {
            let seconds = measure::time(run) / 1000.0;
            println!("({name} took {seconds:.0} s)\n");
        }
    }
}
