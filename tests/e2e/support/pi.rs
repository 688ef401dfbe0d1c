//! Real pi, with Querent installed and the scripted model configured.

use std::io::Write;
use std::process::Command;

use nix::sys::signal::SIGKILL;
use serde_json::{Value, json};

use super::model::Model;
use super::{Home, Pty, eventually, kill, processes};

const CLI: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/node_modules/.bin/pi");

pub struct Pi {
    pub home: Home,
    pub model: Model,
}

impl Pi {
    pub fn new() -> Self {
        Self::within(Home::new())
    }

    pub fn within(home: Home) -> Self {
        let pi = Self::without_querent(home);
        assert_eq!(pi.home.run(&["install", "pi"]).code, 0);
        share_extension(&pi.home);
        pi
    }

    pub fn without_querent(home: Home) -> Self {
        assert!(std::fs::exists(CLI).unwrap(), "pi is not installed; scripts/test does that");
        let model = Model::new();
        let provider = json!({"api": "openai-completions", "baseUrl": model.url(), "apiKey": "none", "models": [{"id": "script", "input": ["text", "image"]}]});
        home.write(
            "~/.pi/agent/models.json",
            json!({"providers": {"scripted": provider}}).to_string(),
        );
        let settings =
            json!({"defaultProvider": "scripted", "defaultModel": "script", "quietStartup": true});
        home.write("~/.pi/agent/settings.json", settings.to_string());
        Self { home, model }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        self.home.command(CLI, args)
    }

    pub fn start(&self, args: &[&str], size: (u16, u16)) -> Pty {
        Pty::start(self.command(args), size)
    }

    /// Waits until pi has written `text` to a session file.
    #[track_caller]
    pub fn saves(&self, text: &str) {
        let grep = || self.home.command("grep", &["-rqF", text, "../.pi/agent/sessions"]).status();
        eventually(|| format!("{text} in a session"), || grep().unwrap().success().then_some(()));
    }

    /// Starts pi on a prompt to which the model replies with these calls.
    pub fn asking(&self, calls: &[&Value]) -> Pty {
        let terminal = self.start(&["go"], (100, 30));
        self.model.turn().ask(calls);
        terminal
    }
}

/// pi takes a second to transpile an extension, and caches the result by the file's real path. So
/// tests whose installed extension is the same link to one copy of it.
fn share_extension(home: &Home) {
    let installed = home.path("~/.pi/agent/extensions/querent/querent.mjs");
    let text = std::fs::read(&installed).unwrap();
    // Inside the checkout it would import a second copy of pi's packages, as no user's does.
    let folder = std::env::temp_dir();
    let shared = folder.join(format!("querent-{}.mjs", &querent_system::ids::digest(&text)[..16]));
    let mut copy = tempfile::NamedTempFile::new_in(&folder).unwrap();
    copy.write_all(&text).unwrap();
    copy.persist(&shared).unwrap();
    std::fs::remove_file(&installed).unwrap();
    std::os::unix::fs::symlink(shared, installed).unwrap();
}

impl Pty {
    /// pi draws its editor before it takes commands. It sets the window's title once extensions
    /// have started.
    #[track_caller]
    pub fn pi_has_started(&self) -> &Self {
        self.until("pi to set the title", |_| self.written().contains(" - project\x07"))
    }

    /// Waits for the end of a run that the model has finished.
    #[track_caller]
    pub fn pi_is_idle(&self) -> &Self {
        self.until("the end of the run", |it| it.contains("Understood.") && !it.contains("Working"))
    }

    /// Kills the bridge, and waits until its replacement has drawn the panel's top line.
    #[track_caller]
    pub fn kill_bridge(&self) -> &Self {
        let killed = self.bridge();
        kill(killed, SIGKILL);
        self.until("another bridge", |_| self.bridges().iter().any(|pid| *pid != killed));
        // The line has a clock in it, so it is drawn again every second.
        let clocks_drawn = || self.written().matches(" 0:0").count();
        let before = clocks_drawn();
        self.until("the new bridge's panel", |_| clocks_drawn() > before)
    }

    pub fn bridges(&self) -> Vec<u32> {
        let children = processes().into_iter().filter(|(_, parent, _)| *parent == self.pid());
        children.filter(|(.., line)| line.ends_with(" bridge")).map(|(pid, ..)| pid).collect()
    }

    pub fn bridge(&self) -> u32 {
        eventually(|| "a bridge".into(), || self.bridges().pop())
    }

    pub fn has_no_bridge(&self) -> &Self {
        eventually(|| "the bridge to end".into(), || self.bridges().is_empty().then_some(self))
    }
}
