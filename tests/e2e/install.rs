//! `querent install`, `uninstall`, `doctor` and `completions`, in a scratch HOME.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::support::*;

const CLAUDE: &str = r#"{
  "numStartups": 41,
  "projects": {
    "/home/ada/shop": { "allowedTools": [], "lastCost": 0.10340000000000001 }
  },
  "mcpServers": {
    "github": { "type": "http", "url": "https://example.com/mcp", "headers": { "Authorization": "SECRET" } }
  },
  "userID": "\u00e5da"
}"#;

const CLAUDE_SETTINGS: &str = r#"{
  "permissions": { "allow": ["Bash(git status)"] },
  "hooks": {
    "PreToolUse": [
      { "matcher": "Bash", "hooks": [{ "type": "command", "command": "~/bin/audit" }] }
    ]
  }
}
"#;

const CODEX: &str = r#"# Ada's
model = "gpt-5"   # for now

[mcp_servers.docs]
command = "npx"
env = { KEY = "SECRET" }

# Trusted folders
[projects."/home/ada/shop"]
trust_level = "trusted"
"#;

const OPENCODE: &str = "{
\t\"$schema\": \"https://opencode.ai/config.json\",
\t// Until the licence comes.
\t\"model\": \"local/small\", /* was: large */
}
";

const GEMINI: &str = "{\r\n    // Login\r\n    \"security\": {\"auth\": {\"selectedType\": \"oauth-personal\"}}\r\n}\r\n";
const CURSOR: &str =
    "\u{feff}{\n  \"mcpServers\": {\n    \"db\": {\"command\": \"db-mcp\"}\n  }\n}\n";

/// A host, its file, what the person has in it, and the table of servers.
const HOSTS: [(&str, &str, &str, &str); 7] = [
    ("claude", "~/.claude.json", CLAUDE, "mcpServers"),
    ("codex", "~/.codex/config.toml", CODEX, "mcp_servers"),
    ("opencode", "~/.config/opencode/opencode.jsonc", OPENCODE, "mcp"),
    ("gemini", "~/.gemini/settings.json", GEMINI, "mcpServers"),
    ("qwen", "~/.qwen/settings.json", GEMINI, "mcpServers"),
    ("copilot", "~/.copilot/mcp-config.json", CURSOR, "mcpServers"),
    ("cursor", "~/.cursor/mcp.json", CURSOR, "mcpServers"),
];

impl Home {
    #[track_caller]
    fn succeeds(&self, args: &[&str]) -> Output {
        let output = self.run(args);
        assert_eq!(output.code, 0, "{args:?}: {output:?}");
        output
    }

    fn text_of(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn parsed(&self, file: &str) -> Value {
        let text = self.text_of(file);
        if file.ends_with(".toml") {
            return toml::from_str(&text).unwrap();
        }
        let text = text.trim_start_matches('\u{feff}');
        jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap()
    }
}

#[test]
fn each_host_gets_one_entry_and_then_its_file_back_byte_for_byte() {
    for (host, file, original, table) in HOSTS {
        let home = Home::new();
        let path = home.write(file, original);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        let foretold = home.succeeds(&["install", host, "--dry-run"]).out;
        assert!(foretold.contains(BINARY) && !foretold.contains("SECRET"), "{foretold}");
        assert_eq!(home.text_of(file), original);

        home.succeeds(&["install", host]);
        let installed = home.text_of(file);
        let mut rest = installed.chars();
        assert!(original.chars().all(|c| rest.any(|it| it == c)), "only additions:\n{installed}");
        assert_eq!(installed.contains('\r'), !installed.replace("\r\n", "").contains('\n'));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);

        let env = json!({"QUERENT_HOME": home.path("~/querent")});
        let timed = json!({"QUERENT_HOME": env["QUERENT_HOME"], "QUERENT_HOST_TIMEOUT": "86400"});
        let expected = match host {
            "opencode" => {
                json!({"type": "local", "command": [BINARY, "mcp"], "timeout": 86_400_000, "environment": timed})
            }
            "gemini" | "qwen" | "copilot" => {
                json!({"command": BINARY, "args": ["mcp"], "timeout": 86_400_000, "env": timed})
            }
            "codex" => {
                json!({"command": BINARY, "args": ["mcp"], "tool_timeout_sec": 86400, "env": timed})
            }
            _ => json!({"type": "stdio", "command": BINARY, "args": ["mcp"], "env": env}),
        };
        let entry = &home.parsed(file)[table]["querent"];
        expected.as_object().unwrap().iter().for_each(|(name, it)| assert_eq!(&entry[name], it));

        assert!(home.succeeds(&["install", host]).err.contains("Already installed"));
        assert_eq!(home.text_of(&format!("{file}.querent-backup")), original);
        home.succeeds(&["uninstall", host, "--dry-run"]);
        assert_eq!(home.text_of(file), installed);
        home.succeeds(&["uninstall", host]);
        assert_eq!(home.text_of(file), original);
        assert!(home.succeeds(&["uninstall", host]).err.contains("Not installed"));
    }
}

#[test]
fn a_host_with_no_file_yet_gets_one_where_its_variable_says() {
    for (host, variable, file, table) in [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude.json", "mcpServers"),
        ("codex", "CODEX_HOME", "config.toml", "mcp_servers"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/opencode.json", "mcp"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json", "mcpServers"),
    ] {
        let home = Home::new().with(variable, "~/moved");
        home.succeeds(&["uninstall", host]);
        assert!(!home.path("~/moved").exists());
        home.succeeds(&["install", host]);
        assert!(home.parsed(&format!("~/moved/{file}"))[table]["querent"].is_object());
    }
}

#[test]
fn a_file_that_cannot_be_understood_or_written_is_left_alone() {
    let home = Home::new();
    for (host, file, text, cause) in [
        ("codex", "~/.codex/config.toml", "model = \n", "line 1"),
        ("codex", "~/.codex/config.toml", "mcp_servers = 3", "not a table"),
        ("cursor", "~/.cursor/mcp.json", "{\"a\": 1\n\"b\": 2}", "line"),
        ("cursor", "~/.cursor/mcp.json", "[]", "not a JSON object"),
        ("gemini", "~/.gemini/settings.json", "{\"mcpServers\": []}", "not an object"),
        ("skill", "~/.agents/skills/querent/SKILL.md", "My own.", "did not write it"),
    ] {
        home.write(file, text);
        let error = home.run(&["install", host]);
        assert!(error.code == 1 && error.err.contains(cause), "{error:?}");
        assert!(error.err.contains(&file[2..]) && home.text_of(file) == text);
    }
    home.write("~/.claude/settings.json", "{");
    assert_eq!(home.run(&["install", "claude", "--hook"]).code, 1);
    assert!(!home.path("~/.claude.json").exists(), "one bad file stops both changes");
    assert_eq!(home.run(&["install", "codex", "--hook"]).code, 2);

    let managed = home.write("~/.cursor/mcp.json", "{}");
    fs::set_permissions(managed, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(home.run(&["install", "cursor"]).err.contains("read-only"));
}

#[test]
fn installing_again_keeps_what_the_person_added_and_follows_their_link() {
    let home = Home::new().with("QUERENT_HOME", "");
    let kept = home.write(
        "~/dotfiles/codex.toml",
        "[mcp_servers.querent]\ncommand = '/old/querent' # mine\nargs = ['mcp', '--max-wait', '50']\n\
         tool_timeout_sec = 90000\nenabled = true\n\n\
         [mcp_servers.querent.env]\nQUERENT_HOME = '/old'\nLANG = 'C'\n",
    );
    fs::create_dir(home.path("~/.codex")).unwrap();
    symlink(&kept, home.path("~/.codex/config.toml")).unwrap();
    assert!(home.run(&["doctor"]).out.contains("run `querent install codex` again"));
    home.succeeds(&["install", "codex"]);
    let entry = &home.parsed("~/dotfiles/codex.toml")["mcp_servers"]["querent"];
    assert_eq!(
        json!([entry["command"], entry["args"], entry["tool_timeout_sec"], entry["env"]]),
        json!([BINARY, ["mcp", "--max-wait", "50"], 90000, {"LANG": "C", "QUERENT_HOST_TIMEOUT": "86400"}])
    );
    assert!(entry["enabled"] == true && home.text_of("~/dotfiles/codex.toml").contains("# mine"));
    home.succeeds(&["doctor"]);
}

#[test]
fn claude_code_gets_hooks_and_a_permission_and_the_hook_finds_the_store_from_a_bare_shell() {
    const SETTINGS: &str = "~/.claude/settings.json";
    let home = Home::new().with("QUERENT_HOME", "~/Ada's $store");
    let earlier = r#", { "type": "command", "command": "/old/querent hook claude" }"#;
    home.write(SETTINGS, CLAUDE_SETTINGS.replace(r#"audit" }"#, &format!(r#"audit" }}{earlier}"#)));
    home.write("~/.claude/commands/grill.md", "My own.");
    assert!(home.run(&["doctor"]).out.contains("run `querent install claude` again"));
    assert!(home.succeeds(&["install", "claude"]).err.contains("Allowed without a prompt"));
    assert!(home.succeeds(&["install", "claude", "--hook"]).err.contains("Already installed"));
    assert!(home.text_of("~/.claude/commands/querent-grill.md").contains("$ARGUMENTS"));
    let settings = home.parsed(SETTINGS);
    assert_eq!(settings["permissions"]["allow"], json!(["Bash(git status)", "mcp__querent"]));
    assert!(!settings["hooks"]["PreToolUse"].to_string().contains("querent"));
    assert_eq!(settings["hooks"]["PostToolUse"], settings["hooks"]["PermissionRequest"]);
    let ours = &settings["hooks"]["PermissionRequest"][0];
    assert!(
        ours["matcher"] == "AskUserQuestion|ExitPlanMode" && ours["hooks"][0]["timeout"] == 86400
    );

    let inbox = home.shell("exec \"$0\"", (80, 24));
    inbox.sees("No questions are waiting");
    let question = json!({"question": "Which?", "options": [{"label": "This"}, {"label": "That"}]});
    let input = json!({"hook_event_name": "PermissionRequest", "tool_name": "AskUserQuestion", "tool_input": {"questions": [question]}});
    home.write("input", input.to_string());
    let line = format!("{} <input", ours["hooks"][0]["command"].as_str().unwrap());
    let hook = home.command("sh", &["-c", &line]).env_remove("QUERENT_HOME").spawn().unwrap();
    inbox.armed("2. That").send("2\r");
    assert!(Output::of(hook).out.contains(r#""Which?":"That""#));

    home.succeeds(&["uninstall", "claude", "--hook"]);
    home.succeeds(&["install", "claude"]);
    assert!(!home.text_of(SETTINGS).contains("hook claude"));
    assert!(home.run(&["doctor"]).out.contains("ok   claude"));
    home.succeeds(&["uninstall", "claude"]);
    assert_eq!(home.text_of(SETTINGS), CLAUDE_SETTINGS);
    assert_eq!(fs::read_dir(home.path("~/.claude/commands")).unwrap().count(), 1);
}

#[test]
fn without_a_host_it_lists_those_that_it_finds() {
    let home = Home::new().with_fake_program("codex", "");
    let programs = home.path("~/bin");
    let home = home.with("PATH", programs);
    home.succeeds(&["install", "gemini"]);
    home.write("~/.qwen/settings.json", r#"{"mcpServers": {"querent": {"command": "old"}}}"#);
    let listed = home.succeeds(&["install"]);
    let rows: Vec<_> = listed.out.lines().map(|row| row[..25].trim_end()).collect();
    let found = ["codex     not installed", "gemini    installed", "qwen      out of date"];
    assert_eq!(rows[..3], found);
    assert!(listed.err.contains("Not found on this machine: pi, omp, claude"), "{listed:?}");
}

#[test]
fn oh_my_pi_gets_the_same_extension_as_pi() {
    let [usual, profiled] = [Home::new(), Home::new().with("OMP_PROFILE", "work")];
    usual.succeeds(&["install", "pi"]);
    for (home, agent) in [(&usual, "~/.omp/agent"), (&profiled, "~/.omp/profiles/work/agent")] {
        home.succeeds(&["install", "omp"]);
        for file in ["package.json", "querent.mjs"] {
            let of_pi = usual.text_of(&format!("~/.pi/agent/extensions/querent/{file}"));
            assert!(home.text_of(&format!("{agent}/extensions/querent/{file}")) == of_pi);
        }
        home.succeeds(&["uninstall", "omp"]);
        assert!(!home.path(&format!("{agent}/extensions/querent")).exists());
    }
}

#[test]
fn the_skills_commands_work_as_written_and_pi_finds_it() {
    let pi = Pi::new();
    let home = &pi.home;
    home.succeeds(&["install", "skill"]);
    let _terminal = pi.start(&["go"], (100, 30));
    assert!(pi.model.turn().request.to_string().contains("skills/querent/SKILL.md"));

    let skill = home.text_of("~/.agents/skills/querent/SKILL.md");
    let mut lines = skill.split("```sh\n").skip(1).map(|it| it.split_once("```").unwrap().0);
    let run = |line: &str| Output::of(home.command("sh", &["-c", line]).spawn().unwrap());
    let asked = run(lines.next().unwrap());
    let id = home.pending_id();
    assert!(asked.code == 0 && asked.out.contains(&id), "{asked:?}");
    let person = home.shell("exec \"$0\"", (80, 24));
    person.armed("1. SQLite").send("\r");
    assert_eq!(
        run(&lines.next().unwrap().replace(" ID ", &format!(" {id} "))).out,
        "Storage: SQLite\n"
    );
}

#[test]
fn the_doctor_passes_a_new_home_and_names_each_fault_with_its_remedy() {
    let home = Home::new().with("SSH_TTY", "/dev/pts/1");
    home.succeeds(&["install", "gemini"]);
    let report = home.succeeds(&["doctor"]).out;
    for line in [
        "ok   store",
        "ok   gemini",
        "ok   alerts      the bell",
        "off  browser",
        "off  model help",
        "set assist.base_url",
    ] {
        assert!(report.contains(line), "{line} in\n{report}");
    }

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let home = Home::new();
    let port = taken.local_addr().unwrap().port();
    home.write(
        "~/querent/config.toml",
        format!("mouse = 7\nweb.port = {port}\nassist.model = 'm'"),
    );
    home.write("~/querent/querent.db", "not a database, but somebody's data all the same");
    home.write("~/.cursor/mcp.json", "{");
    let report = home.run(&["doctor"]);
    let faults: Vec<_> = report.out.lines().filter_map(|it| it.strip_prefix("FIX  ")).collect();
    let [settings, store, port, help, cursor] = faults[..] else { panic!("{report:?}") };
    assert!(settings.contains("mouse") && store.contains("move it aside"), "{report:?}");
    assert!(port.contains("web.port") && help.contains("assist.base_url"), "{report:?}");
    assert!(cursor.contains("mcp.json") && report.code == 1);
}

#[test]
fn bash_completes_commands_and_hosts() {
    let home = Home::new();
    let line = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(querent install cod) COMP_CWORD=2; _querent querent cod install; echo "${COMPREPLY[@]}""#;
    assert_eq!(
        Output::of(home.command("bash", &["-c", line, BINARY]).spawn().unwrap()).out,
        "codex\n"
    );
}
