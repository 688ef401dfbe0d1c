//! Querent, bare pi and two other extensions, in turn.

use std::array::from_fn;
use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::{self, SIZE, median, print};
use crate::support::{ARMING, Home, Output, Pi, Pty, Turn, pause};

const LOADS: usize = 3;
const ROUNDS: usize = 11;
/// How long the model takes to reply. rpiv warms itself up 2 s after loading, and must be done.
const THINKING_MS: u64 = 3000;
/// The first option of the first call and of the later one, and what bare pi is given to show.
const FIRST: &str = "Scarlet";
const LATER: &str = "Crimson";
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

const MEASURES: [&str; 6] = [
    "first reply or call to screen",
    "later reply or call to screen",
    "letter to screen",
    "arrow to screen",
    "load, first run",
    "load, warm",
];

#[derive(Default)]
struct Samples {
    first_loads: Vec<f64>,
    warm_loads: Vec<f64>,
    first_calls: Vec<f64>,
    later_calls: Vec<f64>,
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
    // The first round fills pi's caches.
    round(0, &installs, &mut Default::default());
    for number in 1..=ROUNDS {
        round(number, &installs, &mut all);
    }
    let medians = all.map(|samples| {
        [
            samples.first_calls,
            samples.later_calls,
            samples.letters,
            samples.arrows,
            samples.first_loads,
            samples.warm_loads,
        ]
        .map(|samples| (!samples.is_empty()).then(|| median(samples)))
    });
    for (at, what) in MEASURES.iter().enumerate() {
        for (Contender { name, .. }, medians) in CONTENDERS.iter().zip(medians) {
            if let Some(figure) = medians[at] {
                print(&format!("{what}: {name}"), figure, "ms");
            }
        }
        if let (Some(bare), Some(own)) = (medians[0][at], medians[1][at]) {
            print(&format!("{what}: Querent over bare pi"), own / bare, "times");
        }
    }
}

/// All four wait for the model together, which saves minutes, and then are timed one at a time.
fn round(number: usize, installs: &[Pi; 4], all: &mut [Samples; 4]) {
    let terminals: [Pty; 4] = from_fn(|at| CONTENDERS[at].start(&installs[at], number));
    let order: [usize; 4] = from_fn(|at| (at + number) % 4);
    let turns = order.map(|at| (at, installs[at].model.turn()));
    pause(THINKING_MS);
    for (at, turn) in turns {
        all[at].first_calls.push(CONTENDERS[at].call(&terminals[at], turn, FIRST));
    }
    pause(ARMING);
    // Four answers, and a submit or pi-grill's step from its list to the options.
    for _ in 0..5 {
        terminals[1..].iter().for_each(|terminal| terminal.write("\r").unwrap());
        pause(260);
    }
    terminals[0].write("again\r").unwrap();
    let turns = order.map(|at| (at, installs[at].model.turn()));
    pause(600);
    for (at, turn) in turns {
        all[at].later_calls.push(CONTENDERS[at].call(&terminals[at], turn, LATER));
    }
    if number % 4 != 1 {
        return;
    }
    pause(ARMING);
    for at in order {
        let tool = CONTENDERS[at].tool;
        if tool.is_some() {
            all[at].arrows.extend(measure::moving(&terminals[at], &[LATER]));
        }
        // Only pi's editor and Querent take letters where they start.
        if !matches!(tool, Some((_, Some(_)))) {
            all[at].letters.extend(measure::typing(&terminals[at]));
        }
    }
}

impl Contender {
    /// In a home of its own, so that nothing is cached.
    fn install(&self) -> Pi {
        let home = Home::new();
        let caches = home.write("~/tmp/.keep", "").with_file_name("");
        let pi = Pi::without_querent(home.with("TMPDIR", caches).with("JITI_FS_CACHE", "true"));
        pi.home.run(&["list"]);
        if matches!(self.tool, Some((_, None))) {
            pi.home.run(&["install", "pi"]);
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

    fn start(&self, pi: &Pi, round: usize) -> Pty {
        // Requests of the last round, and its questions, must not come back in this one.
        while !pi.model.is_left_alone() {}
        pi.home.run(&["forget", "--project"]);
        let mut command = pi.command(&[&format!("{} {round}", self.prompt)]);
        command.args(self.arguments());
        Pty::start(command, SIZE)
    }

    /// From the model's reply until `label` is on screen, other than in the call's JSON.
    fn call(&self, terminal: &Pty, turn: Turn, label: &str) -> f64 {
        let started = Instant::now();
        match self.tool {
            Some((tool, _)) => turn.call_after(None, tool, &[&questions(tool, label)]),
            None => turn.say(label),
        }
        let shown = measure::until(terminal, started, |screen| {
            screen.lines().any(|line| line.contains(label) && !line.contains('"'))
        });
        // What it does after that frame must not slow the next one down.
        pause(120);
        shown
    }
}

/// Four questions of three options, with what each tool requires.
fn questions(tool: &str, first_label: &str) -> Value {
    let numbers = if first_label == FIRST { 1..=4 } else { 5..=8 };
    let question = |number: u32| {
        let option = |label: &str| match tool {
            "grill_ask" => json!({"value": label, "label": label, "description": "A colour"}),
            _ => json!({"label": label, "description": "A colour"}),
        };
        let (name, text) = (format!("Q{number}"), format!("Which colour for part {number}?"));
        let options = [first_label, "Green", "Blue"].map(option);
        match tool {
            "grill_ask" => {
                json!({"id": name, "section": "Looks", "question": text, "options": options})
            }
            _ => json!({"header": name, "question": text, "options": options}),
        }
    };
    json!({"questions": numbers.map(question).collect::<Value>()})
}
