//! Querent, bare pi and two other extensions, in turn.

use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::{self, SIZE, median, print};
use crate::support::{Home, Output, Pi, Pty, pause};

const LOADS: usize = 21;
/// One call in pi varies by a fifth.
const CALLS: usize = 41;
/// How long the model takes to reply. rpiv warms itself up 2 s after loading, and must be done.
const THINKING_MS: u64 = 3500;
const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/node_modules");

struct Contender {
    name: &'static str,
    /// What the person types to start.
    prompt: &'static str,
    /// The model's call, and the npm package if it is not Querent's.
    tool: Option<(&'static str, Option<&'static str>)>,
}

const RPIV: &str = "@juicesharp/rpiv-ask-user-question";
const CONTENDERS: [Contender; 4] = [
    Contender { name: "bare pi", prompt: "go", tool: None },
    Contender { name: "Querent", prompt: "go", tool: Some(("ask_human", None)) },
    Contender {
        name: "pi-grill",
        prompt: "/grill go",
        tool: Some(("grill_ask", Some("pi-grill"))),
    },
    Contender { name: "rpiv", prompt: "go", tool: Some(("ask_user_question", Some(RPIV))) },
];

#[derive(Default)]
struct Samples {
    first_loads: Vec<f64>,
    warm_loads: Vec<f64>,
    calls: Vec<f64>,
    arrows: Vec<f64>,
    letters: Vec<f64>,
}

pub fn run() {
    let mut all: [Samples; 4] = Default::default();
    for _ in 0..LOADS {
        for (contender, samples) in CONTENDERS.iter().zip(&mut all).skip(1) {
            let pi = contender.install();
            samples.first_loads.push(contender.load(&pi));
            samples.warm_loads.push(contender.load(&pi));
        }
    }
    let installs = CONTENDERS.each_ref().map(Contender::install);
    // Node writes its cache of compiled code only at a clean exit, which a round does not have.
    for (contender, pi) in CONTENDERS.iter().zip(&installs) {
        contender.load(pi);
    }
    for round in 0..=CALLS {
        for ((contender, pi), samples) in CONTENDERS.iter().zip(&installs).zip(&mut all) {
            let (terminal, shown) = contender.first_call(pi, round);
            // The first round fills pi's caches.
            samples.calls.extend((round > 0).then_some(shown));
            if round % 4 == 1 {
                pause(600);
                if contender.tool.is_some() {
                    // pi-grill starts in its list of questions.
                    samples.arrows.extend(measure::moving(&terminal, &["Scarlet", "Q1 Looks"]));
                }
                // Only pi's editor and Querent take letters where they start.
                if !matches!(contender.tool, Some((_, Some(_)))) {
                    samples.letters.extend(measure::typing(&terminal));
                }
            }
        }
    }
    for (Contender { name, .. }, samples) in CONTENDERS.iter().zip(all) {
        let measures = [
            ("first reply or call to screen", samples.calls),
            ("letter to screen", samples.letters),
            ("arrow to screen", samples.arrows),
            ("load, first run", samples.first_loads),
            ("load, warm", samples.warm_loads),
        ];
        for (what, samples) in measures.into_iter().filter(|(_, samples)| !samples.is_empty()) {
            print(&format!("{name}: {what}"), median(samples), "ms");
        }
    }
}

impl Contender {
    /// In a home of its own, so that nothing is cached.
    fn install(&self) -> Pi {
        let home = Home::new();
        let caches = home.write("~/tmp/.keep", "").with_file_name("");
        let pi = Pi::within(home.with("TMPDIR", caches).with("JITI_FS_CACHE", "true"));
        pi.home.run(&["list"]);
        if !matches!(self.tool, Some((_, None))) {
            pi.home.run(&["uninstall", "pi"]);
        }
        pi
    }

    fn arguments(&self) -> Vec<String> {
        let package = self.tool.and_then(|(_, package)| package);
        package.into_iter().flat_map(|it| ["-e".to_owned(), format!("{PEERS}/{it}")]).collect()
    }

    /// As pi itself times it: the import and the factory.
    fn load(&self, pi: &Pi) -> f64 {
        let mut command = pi.command(&["--mode", "rpc"]);
        let timings =
            Output::of(command.args(self.arguments()).env("PI_TIMING", "1").spawn().unwrap());
        let own = timings.err.lines().filter(|line| line.trim_start().starts_with('/'));
        own.filter_map(|line| line.rsplit(' ').next()?.strip_suffix("ms")?.parse::<f64>().ok())
            .sum()
    }

    fn first_call(&self, pi: &Pi, round: usize) -> (Pty, f64) {
        // Requests of the last round, and its questions, must not come back in this one.
        while !pi.model.is_left_alone() {}
        pi.home.run(&["forget", "--project"]);
        let mut command = pi.command(&[&format!("{} {round}", self.prompt)]);
        command.args(self.arguments());
        let terminal = Pty::start(command, SIZE);
        let turn = pi.model.turn();
        pause(THINKING_MS);
        let started = Instant::now();
        let shows = match self.tool {
            Some((tool, _)) => {
                turn.call_after(None, tool, &[&questions(tool)]);
                "Scarlet"
            }
            None => {
                turn.finish();
                "Understood."
            }
        };
        let shown = measure::until(&terminal, started, |screen| {
            screen.lines().any(|line| line.contains(shows) && !line.contains('"'))
        });
        (terminal, shown)
    }
}

/// Four questions of three options, with what each tool requires.
fn questions(tool: &str) -> Value {
    let question = |number: u32| {
        let option = |label: &str| match tool {
            "grill_ask" => json!({"value": label, "label": label, "description": "A colour"}),
            _ => json!({"label": label, "description": "A colour"}),
        };
        let (name, text) = (format!("Q{number}"), format!("Which colour for part {number}?"));
        let options = ["Scarlet", "Green", "Blue"].map(option);
        match tool {
            "grill_ask" => {
                json!({"id": name, "section": "Looks", "question": text, "options": options})
            }
            _ => json!({"header": name, "question": text, "options": options}),
        }
    };
    json!({"questions": (1..=4).map(question).collect::<Value>()})
}
