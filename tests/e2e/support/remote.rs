//! Another machine: a scratch HOME of its own, reached through a local command.

use std::fs;
use std::path::Path;

use nix::sys::signal::{SIGKILL, Signal};
use nix::unistd::Pid;
use querent_answering::{Answering, Role};
use serde_json::{Value, json};

use super::{BINARY, Home, eventually};

pub struct Remote {
    pub home: Home,
    name: String,
}

impl Remote {
    pub fn of(near: &Home, name: &str) -> Self {
        Self::through(near, name, "exec \"$@\"")
    }

    /// `script` runs in the far HOME, with `querent link` as its arguments.
    pub fn through(near: &Home, name: &str, script: &str) -> Self {
        Self::at(Home::new(), near, name, script)
    }

    pub fn at(home: Home, near: &Home, name: &str, script: &str) -> Self {
        near.add_remote(name, &Self::command(&home, script));
        Self { home, name: name.to_owned() }
    }

    pub fn command(far: &Home, script: &str) -> Vec<String> {
        let (root, programs) = (far.path("~/"), Path::new(BINARY).parent().unwrap().display());
        let script = format!(
            "cd '{}' || exit\n\
             export HOME=$PWD QUERENT_HOME=$PWD/querent PATH='{programs}':$PATH\n\
             if [ -e down ]; then echo 'No route to host' >&2; exit 255; fi\n\
             echo $$ >link.pid\n{script}\n",
            root.display()
        );
        vec!["sh".into(), far.write("~/reach", script).display().to_string()]
    }

    /// An id of its own store, as the near side knows it.
    pub fn id(&self, own: &str) -> String {
        format!("{}:{own}", self.name)
    }

    /// Sends a signal to the latest link, and says whether there was one.
    pub fn signal(&self, signal: Signal) -> bool {
        let file = self.home.path("~/link.pid");
        let pid = fs::read_to_string(&file).ok().and_then(|pid| pid.trim().parse().ok());
        if pid.is_some() && signal == SIGKILL {
            fs::remove_file(file).unwrap();
        }
        pid.is_some_and(|pid| nix::sys::signal::kill(Pid::from_raw(pid), signal).is_ok())
    }

    pub fn goes_down(&self) {
        self.home.write("~/down", "");
        assert!(self.signal(SIGKILL));
    }

    pub fn comes_back(&self) {
        fs::remove_file(self.home.path("~/down")).unwrap();
    }

    pub fn awaits_inbox(&self) {
        self.home.awaits_inbox(true);
    }
}

impl Home {
    /// As `remote add` does, without its trial of the command.
    pub fn add_remote(&self, name: &str, command: &[String]) {
        let file = fs::read(self.path("~/querent/remotes.json"));
        let mut all: Value = file.map_or(json!({}), |json| serde_json::from_slice(&json).unwrap());
        all[name] = json!(command);
        self.write("~/querent/remotes.json", all.to_string());
    }

    /// Waits until this store's askers would count on a person, or would not.
    pub fn awaits_inbox(&self, is_wanted: bool) {
        self.awaits_role(Role::Inbox, is_wanted);
    }

    pub fn awaits_role(&self, role: Role<'_>, is_wanted: bool) {
        let store = querent_store::Store::open(&self.path("~/querent")).unwrap();
        let is_as_wanted = || (store.is_present(role) == is_wanted).then_some(());
        eventually(|| format!("presence to be {is_wanted}"), is_as_wanted);
    }
}
