//! Where a secret is written, and for how long it stays.
#![cfg(unix)]

#[expect(dead_code)]
mod support;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use querent_answering::{Answering, Record, Result};
use querent_core::secret::GivenSecret;
use querent_core::{Edit, Via};
use querent_store::{Scope, Store};
use serde_json::json;
use tempfile::TempDir;

struct Project {
    root: TempDir,
    store: Store,
}

impl Project {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join("shop/api")).unwrap();
        let project = Self { store: Store::open(&root.path().join("store")).unwrap(), root };
        project.git(&["init", "--quiet"]);
        project
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join("shop").join(relative)
    }

    fn git(&self, arguments: &[&str]) {
        let mut git = std::process::Command::new("git");
        git.env_clear().envs(std::env::vars().filter(|(name, _)| name == "PATH"));
        assert!(git.current_dir(self.path("")).args(arguments).status().unwrap().success());
    }

    fn ask(&self, into: Option<&str>) -> Record {
        let call =
            json!([{"id": "k", "question": "Key?", "type": "secret", "name": "KEY", "into": into}]);
        support::start(
            &self.store,
            &support::asker("a", self.path("api").to_str().unwrap()),
            call,
            0,
        )
        .0
    }

    fn give(&self, record: &mut Record, file: &str, value: &str) -> Result<()> {
        let value = &value.to_owned().into();
        let given = GivenSecret { question: "k", question_version: 0, file, value };
        self.store.give_secret(record, &given, &Via::Terminal.into(), 0)
    }
}

#[test]
fn a_dotenv_file_is_replaced_privately_and_only_while_the_question_is_open() {
    let project = Project::new();
    let path = project.path(".env");
    fs::write(&path, "A=1\nKEY=old\n").unwrap();
    symlink("../.env", project.path("api/.env")).unwrap();
    let mut record = project.ask(Some(".env"));
    let destination = || project.store.secret_destination(&record.id, "k").unwrap();
    let to = destination();
    assert_eq!(
        (to.file.as_str(), to.replaces, to.could_be_committed),
        (path.to_str().unwrap(), true, true)
    );
    fs::write(project.path(".gitignore"), ".env\n").unwrap();
    assert!(!destination().could_be_committed);

    assert!(project.give(&mut record, "/what/was/shown", "new").is_err());
    assert!(project.give(&mut record, &to.file, "two\nlines").is_err());
    assert_eq!(
        project.store.read(&record.id).unwrap().interview.entries[0].response.decision,
        None
    );
    project.give(&mut record, &to.file, "new").unwrap();
    project.store.edit(&mut record, &[Edit::Cancel], &Via::Terminal.into(), 0).unwrap();
    assert!(project.give(&mut record, &to.file, "late").is_err());
    assert_eq!(fs::read_to_string(project.path("api/.env")).unwrap(), "A=1\nKEY=new\n");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    project.store.forget(&Scope::default()).unwrap();
    assert!(path.exists());
}

#[test]
fn a_file_that_is_tracked_or_outside_the_project_is_refused() {
    let project = Project::new();
    fs::write(project.path("tracked.env"), "A=1\n").unwrap();
    fs::write(project.path("api/notes.md"), "Some notes.\n").unwrap();
    project.git(&["add", "tracked.env"]);
    symlink("../tracked.env", project.path("api/link.env")).unwrap();
    fs::write(project.path("api/settings.py"), "DEBUG = 1\n").unwrap();
    symlink("settings.py", project.path("api/source.env")).unwrap();
    symlink("../..", project.path("api/out")).unwrap();
    symlink("../../nowhere", project.path("api/dangling")).unwrap();
    for (into, why) in [
        ("../tracked.env", "git tracks it"),
        ("link.env", "git tracks it"),
        ("../../.env", "out of the project"),
        ("out/.env", "out of the project"),
        ("new/../../../.env", "out of the project"),
        (project.root.path().join(".env").to_str().unwrap(), "out of the project"),
        ("dangling", "cannot be used"),
        ("..", "because"),
        ("../.git/hooks/pre-commit", "git's own"),
        ("notes.md", "line 1 is not"),
        ("settings.py", "not named as"),
        ("source.env", "not named as"),
        (".bashrc", "not named as"),
        (".envrc", "not named as"),
        (".env.example", "not named as"),
        ("env.rs", "not named as"),
        ("public/index.html", "not named as"),
    ] {
        let refusal =
            project.store.secret_destination(&project.ask(Some(into)).id, "k").unwrap_err();
        assert!(refusal.to_string().contains(why), "{into}: {refusal}");
    }
    for into in [".env.test.local", ".env-prod", "docker.env", ".dev.vars", ".flaskenv"] {
        project.store.secret_destination(&project.ask(Some(into)).id, "k").unwrap();
    }

    let mut record = project.ask(Some("config/.env"));
    let file = project.store.secret_destination(&record.id, "k").unwrap().file;
    project.give(&mut record, &file, "first").unwrap();
    project.git(&["add", "api/config/.env"]);
    assert!(project.give(&mut record, &file, "second").is_err());
    assert_eq!(fs::read_to_string(file).unwrap(), "KEY=first\n");
}

#[test]
fn a_file_of_its_own_goes_after_a_day_or_with_its_interview() {
    let project = Project::new();
    let [(old, old_file), (_, new_file)] = [25, 23].map(|hours| {
        let mut record = project.ask(None);
        let file = project.store.secret_destination(&record.id, "k").unwrap().file;
        project.give(&mut record, &file, "value\n").unwrap();
        let written = SystemTime::now() - Duration::from_secs(hours * 3600);
        fs::File::open(&file).unwrap().set_modified(written).unwrap();
        (record, PathBuf::from(file))
    });
    let store = project.store.reopen().unwrap();
    assert!(!old_file.exists());
    assert!(!store.read(&old.id).unwrap().interview.has_input(), "it is asked for again");
    assert_eq!(fs::read_to_string(&new_file).unwrap(), "value");
    assert_eq!(new_file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    store.forget(&Scope::default()).unwrap();
    assert!(!new_file.exists());
}
