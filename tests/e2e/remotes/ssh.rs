//! Real OpenSSH on loopback, with keys and a configuration of its own. `scripts/test-ssh` runs these.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Stdio};

use nix::sys::signal::SIGKILL;
use serde_json::json;

use super::{answers, answers_three_stores, asker, inbox};
use crate::support::*;

/// A machine that its own `sshd` stands for.
struct Host {
    home: Home,
    sshd: Child,
}

impl Host {
    /// Where two of its settings disagree, `sshd` takes the first, and so those of `settings`.
    fn start(near: &Home, name: &str, settings: &str) -> Self {
        let home = Home::new();
        let (root, programs) = (home.path("~/"), Path::new(BINARY).parent().unwrap().display());
        let root = root.to_str().unwrap().trim_end_matches('/');
        let host_key = make_key(&home);
        let sshd = std::env::var("SSHD").expect("scripts/test-ssh names the server");
        let helpers = std::env::var("SSHD_SETTINGS").unwrap_or_default();
        let start = || {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            let config = format!(
                "{settings}\n{helpers}\nListenAddress 127.0.0.1:{port}\nHostKey {root}/key\n\
                 PidFile none\nAuthorizedKeysFile {}\nStrictModes no\nPermitUserRC no\n\
                 PasswordAuthentication no\nKbdInteractiveAuthentication no\nDisableForwarding yes\n\
                 SetEnv HOME={root} QUERENT_HOME={root}/querent PATH={programs}:/usr/bin:/bin\n",
                near.path("~/key.pub").display()
            );
            let (config, log) = (home.write("~/sshd_config", config), home.write("~/sshd.log", ""));
            let arguments = ["-D", "-f", config.to_str().unwrap(), "-E", log.to_str().unwrap()];
            let mut server =
                home.command(&sshd, &arguments).stderr(Stdio::inherit()).spawn().unwrap();
            let said = || fs::read_to_string(&log).unwrap();
            let outcome = || {
                said()
                    .contains("Server listening")
                    .then_some(true)
                    .or(server.try_wait().unwrap().map(|_| false))
            };
            if eventually(said, outcome) {
                return Some((server, port));
            }
            server.wait().unwrap();
            // Another process may have taken the port.
            assert!(said().contains("Address already in use"), "{}", said());
            None
        };
        let (sshd, port) = eventually(|| "a free port".into(), start);
        append(near, "~/ssh_config", &format!("Host {name}\nPort {port}\nHostKeyAlias {name}\n"));
        append(near, "~/known_hosts", &format!("{name} {host_key}"));
        Self { home, sshd }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.sshd.kill().unwrap();
        self.sshd.wait().unwrap();
    }
}

/// Returns the public key.
fn make_key(home: &Home) -> String {
    let arguments = ["-q", "-t", "ed25519", "-N", "", "-f", "../key"];
    assert!(home.command("ssh-keygen", &arguments).status().unwrap().success());
    fs::read_to_string(home.path("~/key.pub")).unwrap()
}

fn append(home: &Home, file: &str, text: &str) {
    home.write(file, fs::read_to_string(home.path(file)).unwrap_or_default() + text);
}

/// A HOME whose `ssh` reads nothing of the real user's, and reaches only loopback.
fn laptop() -> Home {
    let script = "exec /usr/bin/ssh -F ~/ssh_config \"$@\"";
    let home = Home::new().with_fake_program("ssh", script);
    make_key(&home);
    let [key, known] = ["~/key", "~/known_hosts"].map(|file| home.path(file).display().to_string());
    let config = format!(
        "HostName 127.0.0.1\nIdentityFile {key}\nIdentitiesOnly yes\nIdentityAgent none\n\
         UserKnownHostsFile {known}\nGlobalKnownHostsFile /dev/null\n"
    );
    home.write("~/ssh_config", config);
    home
}

#[test]
#[ignore = "needs sshd"]
fn agents_on_three_stores_are_answered_from_one_inbox_which_reconnects() {
    let home = laptop();
    let alpha = Host::start(&home, "alpha", "");
    let beta =
        Host::start(&home, "beta", "ForceCommand echo Welcome; sh -c \"$SSH_ORIGINAL_COMMAND\"");
    assert!(home.run(&["remote", "add", "alpha"]).err.contains("0 pending."));
    let inbox = inbox(&home);
    inbox.sees("No questions are waiting");
    assert!(home.run(&["remote", "add", "beta"]).err.contains("its shell prints 1 line first"));
    answers_three_stores(&inbox, [("local", &home), ("alpha", &alpha.home), ("beta", &beta.home)]);

    alpha.home.write("~/querent/config.toml", "ui = 'inbox'");
    let agent = asker(&alpha.home, &json!(["Still there?"]));
    inbox.armed("Still there?").send("yes").sees("yes");
    fs::rename(home.path("~/ssh_config"), home.path("~/away")).unwrap();
    let clients = processes().into_iter().filter(|it| it.1 == inbox.pid() && it.2.contains("ssh"));
    clients.for_each(|(pid, ..)| kill(pid, SIGKILL));
    inbox.sees("alpha is offline").send(", again").sees("yes, again");
    fs::rename(home.path("~/away"), home.path("~/ssh_config")).unwrap();
    inbox
        .until("the link", |screen| !screen.contains("offline"))
        .send("\r")
        .sees("Sent: Still there?");
    assert_eq!(answers(agent)[0]["text"], "yes, again");
}

#[test]
#[ignore = "needs sshd"]
fn what_ssh_would_ask_never_reaches_the_terminal_and_gets_advice() {
    let home = laptop();
    let cases = [
        ("unknown", "", "SSH does not know its host key"),
        ("password", "PubkeyAuthentication no\nPasswordAuthentication yes", "asks for a password"),
        ("keyless", "AuthorizedKeysFile none", "took no SSH key"),
        (
            "bare",
            "ForceCommand env PATH=/nowhere /bin/sh -c \"$SSH_ORIGINAL_COMMAND\"",
            "not on its PATH",
        ),
    ];
    let _hosts = cases.map(|(name, settings, _)| {
        let host = Host::start(&home, name, settings);
        if name == "unknown" {
            home.write("~/known_hosts", "");
        }
        home.add_remote(name, &["ssh", "-T", name].map(String::from));
        host
    });
    let mut terminal = home.shell("exec \"$0\" doctor >report", (80, 24));
    assert_eq!((terminal.ends(), terminal.written()), (1, String::new()));
    let report = home.finds("report", "remote");
    for (name, _, advice) in cases {
        let line = report.lines().find(|line| line.contains(&format!(" {name}: ")));
        assert!(line.is_some_and(|line| line.contains(advice)), "{name} in\n{report}");
    }
}
