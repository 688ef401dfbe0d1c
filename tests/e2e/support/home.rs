//! A scratch HOME with a project folder in it.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{Pty, eventually};

pub const BINARY: &str = env!("CARGO_BIN_EXE_querent");

pub struct Home {
    root: TempDir,
    env: Vec<(&'static str, OsString)>,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Home {
    pub fn new() -> Self {
        // On macOS the usual folder is behind a link, and so long that it wraps on screen.
        let is_mac = cfg!(target_os = "macos");
        let parent = if is_mac { "/private/tmp".into() } else { std::env::temp_dir() };
        let root = tempfile::tempdir_in(parent.canonicalize().unwrap()).unwrap();
        fs::create_dir_all(root.path().join("project/.git")).unwrap();
        let mut env = vec![
            ("PATH", std::env::var_os("PATH").unwrap()),
            ("HOME", root.path().into()),
            ("QUERENT_HOME", root.path().join("querent").into()),
            ("TERM", "xterm-256color".into()),
            ("PI_OFFLINE", "1".into()),
        ];
        // A Mac has a desktop unless it is reached over SSH, and no test may open a real window.
        env.extend(is_mac.then(|| ("SSH_TTY", "/dev/ttys000".into())));
        Self { root, env }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.env.push((name, value.into()));
        self
    }

    /// A path from the project folder.
    pub fn path(&self, relative: &str) -> PathBuf {
        match relative.strip_prefix("~/") {
            Some(rest) => self.root.path().join(rest),
            None => self.root.path().join("project").join(relative),
        }
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if path.is_symlink() {
            fs::remove_file(&path).unwrap();
        }
        fs::write(&path, contents).unwrap();
        path
    }

    /// Puts a shell script first on PATH, in place of a program that the machine may have.
    pub fn with_fake_program(self, program: &str, script: &str) -> Self {
        let file = self.write(&format!("~/bin/{program}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", self.path("~/bin").display(), std::env::var("PATH").unwrap());
        self.with("PATH", path)
    }

    /// Waits until a file holds `text`, and returns all that it holds.
    #[track_caller]
    pub fn finds(&self, relative: &str, text: &str) -> String {
        let read = || fs::read_to_string(self.path(relative)).unwrap_or_default();
        eventually(
            || format!("{text} in:\n{}", read()),
            || Some(read()).filter(|it| it.contains(text)),
        )
    }

    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.path("")).env_clear().envs(self.env.clone());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, args: &[&str]) -> Child {
        self.command(BINARY, args).spawn().unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.feed(args, "")
    }

    pub fn feed(&self, args: &[&str], input: &str) -> Output {
        let mut child = self.start(args);
        // It may rightly end without reading all of it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        Output::of(child)
    }

    /// Runs a shell line in a pty, with `querent` as `$0`.
    pub fn shell(&self, line: &str, size: (u16, u16)) -> Pty {
        Pty::start(self.command("sh", &["-c", line, BINARY]), size)
    }

    /// Asks in a pty. Standard output goes to a file, for [`Home::result`].
    pub fn ask(&self, request: &Value, flags: &str) -> Pty {
        self.write("request.json", request.to_string());
        self.shell(&format!("exec \"$0\" ask request.json {flags} >result"), (80, 24))
    }

    pub fn result(&self) -> String {
        fs::read_to_string(self.path("result")).unwrap().trim_end().to_owned()
    }

    pub fn leave_pending(&self, request: &Value) -> String {
        let pending = self.feed(&["ask", "-", "--no-wait", "--json"], &request.to_string());
        assert_eq!((pending.code, &pending.json()["status"]), (0, &"pending".into()));
        pending.json()["id"].as_str().unwrap().to_owned()
    }

    /// The header that lets a program into the form's server, once that has run.
    pub fn authorization(&self) -> String {
        format!("Bearer {}", fs::read_to_string(self.path("~/querent/web/token")).unwrap())
    }

    pub fn pending(&self) -> Vec<Value> {
        self.run(&["list", "--json"]).json().as_array().unwrap().clone()
    }

    pub fn pending_id(&self) -> String {
        eventually(
            || "an interview".into(),
            || Some(self.pending().first()?["id"].as_str()?.to_owned()),
        )
    }

    /// Waits until `text` is in the store, and returns its interview's id.
    pub fn stored(&self, text: &str) -> String {
        let id = self.pending_id();
        eventually(
            || format!("{text} to be stored"),
            || self.run(&["show", &id]).out.contains(text).then_some(()),
        );
        id
    }
}

impl Output {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}
