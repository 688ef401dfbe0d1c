//! Random people against random agents and a store that sometimes fails, on a simulated clock.
//!
//! `QUERENT_SCENARIOS` sets how many scenarios are played, and `QUERENT_SEED` the first one's seed.

mod agents;
mod chat_host;
mod host;
mod inbox_host;
mod oracle;
mod person;
mod store;

use fastrand::Rng;
use querent_core::Millis;

use crate::agents::Agents;
use crate::chat_host::ChatHost;
use crate::host::{Host, Screen};
use crate::inbox_host::InboxHost;
use crate::person::{Gesture, Person};
use crate::store::Store;

const GESTURES: usize = 30;

#[test]
fn every_answer_was_seen_and_aimed_at_and_nothing_entered_is_lost() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (first, count): (u64, u64) =
        (setting("QUERENT_SEED", 1), setting("QUERENT_SCENARIOS", 100));
    let (mut answers, mut comments, mut entered, mut failed) = (0, 0, 0, Vec::new());
    for seed in first..first + count {
        let mut world = World::new(seed);
        world.play();
        let judgement = oracle::judge(&world.store, &world.agents, &world.person, &world.screen);
        answers += judgement.answers;
        comments += judgement.comments;
        entered += world.person.entered.len();
        if let Some(fault) = judgement.faults.first() {
            println!("Seed {seed}: {fault}");
            if count == 1 {
                println!("{}", world.trace.join("\n"));
            }
            failed.push(seed);
        }
    }
    println!(
        "{count} scenarios, {answers} answers, {comments} comments, {entered} characters and images"
    );
    assert_eq!(failed, [0; 0], "play one of these seeds alone to see its steps");
    assert!(count == 1 || answers as u64 > count, "the people have stopped answering");
    assert!(count < 100 || comments > 0, "the people have stopped commenting");
}

struct World {
    now: Millis,
    random: Rng,
    store: Store,
    agents: Agents,
    agents_act_at: Millis,
    host: Box<dyn Host>,
    screen: Screen,
    person: Person,
    trace: Vec<String>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let host: Box<dyn Host> =
            if random.bool() { Box::<ChatHost>::default() } else { Box::new(InboxHost::new(0)) };
        Self {
            now: 0,
            store: Store::default(),
            agents: Agents::new(random.fork()),
            agents_act_at: random.i64(0..1500),
            host,
            screen: Screen::new(person::window_size(&mut random)),
            person: Person::new(random.fork()),
            trace: Vec::new(),
            random,
        }
    }

    fn play(&mut self) {
        self.wait_until(0);
        for _ in 0..GESTURES {
            let pause = self.person.thinking_time();
            self.wait_until(self.now + pause);
            match self.person.next_gesture(&self.screen, self.now) {
                Gesture::Presses(presses) => {
                    for press in presses {
                        self.wait_until(press.at);
                        self.trace.push(format!("{}: {press:?}", self.now));
                        let before = self.all_text();
                        self.host.push(press.input.clone(), self.now);
                        self.update_host();
                        // One that might be a held key's takes effect a moment later.
                        if press.is_backspace() {
                            self.wait_until(self.now + 140);
                        }
                        let after = self.all_text();
                        self.person.record(press, &before, &after);
                    }
                }
                Gesture::Resize(size) => {
                    self.trace.push(format!("{}: resizes to {size:?}", self.now));
                    self.screen.size = size;
                }
                Gesture::Restart => {
                    self.trace.push(format!("{}: restarts", self.now));
                    self.wait_until(self.now + 200);
                    self.host.restart(&mut self.store, &mut self.screen, self.now);
                    self.store.reload();
                }
            }
        }
        self.agents_act_at = Millis::MAX;
        self.wait_until(self.now + store::SLOWEST_PASTE);
        self.host.restart(&mut self.store, &mut self.screen, self.now);
    }

    /// Lets the agents, the store and the host do all that falls due until then.
    fn wait_until(&mut self, end: Millis) {
        loop {
            let due = [self.host.next_change(self.now), self.store.next_change()];
            let due = due.into_iter().flatten().fold(self.agents_act_at, Millis::min);
            self.now = due.clamp(self.now + 1, end.max(self.now + 1));
            if self.now >= self.agents_act_at {
                let action = self.agents.act(&mut self.store);
                self.trace.push(format!("{}: an agent: {action}", self.now));
                self.agents_act_at = self.now + self.random.i64(50..7000);
            }
            if self.now >= due || self.screen.is_stale() {
                self.update_host();
            }
            if self.now >= end {
                return;
            }
        }
    }

    fn update_host(&mut self) {
        self.store.tick(self.now);
        let before = self.screen.text.clone();
        self.host.update(&mut self.store, &mut self.screen, self.now);
        if self.screen.text != before {
            self.trace.push(format!("{}:\n{}", self.now, self.screen.text));
        }
    }

    /// Where a key that deletes could take text from.
    fn all_text(&self) -> String {
        self.store.drafts() + &self.screen.text
    }
}
