//! Secret questions, the dotenv writer, and credentials in ordinary answers.

use std::process::Command;

use querent_core::live::plan_document;
use querent_core::secret::dotenv::Dotenv;
use querent_core::secret::{SavedSecret, SecretValue};
use querent_core::{
    Draft, Edit, EventDetails, EventNumber, Interview, Kind, LoggedEvent, Policy, Report,
    RuleError, Stance, Via, read,
};
use serde_json::{Value, json};

fn interview(call: Value) -> Interview {
    Interview::new(read(call.to_string().as_bytes()).unwrap(), Policy::default(), 0)
}

fn stripe() -> Value {
    json!({"id": "key", "type": "secret", "question": "Stripe key", "name": "KEY", "into": ".env"})
}

fn save(at: i64) -> Edit {
    let saved = SavedSecret { name: "KEY".into(), file: "/p/.env".into(), is_own_file: false, at };
    Edit::SaveSecret { question: "key".into(), question_version: 0, saved }
}

fn apply(interview: &mut Interview, edits: &[Edit]) {
    for edit in edits {
        interview.apply(edit, Via::Terminal, 0).unwrap();
    }
}

fn say(question: &str, text: &str) -> Edit {
    Edit::Answer { question: question.into(), draft: Draft::saying(text), phrase: None }
}

#[test]
fn every_way_of_asking_for_a_secret_is_read_as_one() {
    for (call, name, into) in [
        (stripe(), "KEY", Some(".env")),
        (json!({"question": "Key?", "id": "api_key", "isSecret": true}), "API_KEY", None),
        (json!({"question": "Key?", "type": "text", "secret": "true"}), "SECRET", None),
        (json!({"question": "Key?", "type": "password", "name": "db pass"}), "DB_PASS", None),
        (json!({"question": "PIN?", "type": "number", "secret": true}), "SECRET", None),
        (json!({"question": "Key?", "name": "k", "into": ".env"}), "k", Some(".env")),
        (json!({"question": "Key?", "type": "text", "sensitive": true}), "SECRET", None),
        (json!({"question": "Key?", "type": "text", "inputType": "password"}), "SECRET", None),
        (
            json!({"question": "Key?", "type": "token", "key": "A_B", "path": ".env"}),
            "A_B",
            Some(".env"),
        ),
        (
            json!({"question": "Paste A_KEY.", "type": "secret", "file": ".env"}),
            "A_KEY",
            Some(".env"),
        ),
    ] {
        let question = interview(json!([call])).entries.remove(0).question;
        let read = (question.kind, question.secret_name.as_deref(), question.into.as_deref());
        assert_eq!(read, (Kind::Secret, Some(name), into), "{call}");
        assert_eq!(interview(json!([question])).entries[0].question, question);
    }
    let plain = interview(json!([{"question": "Name?", "isSecret": false}]));
    assert_eq!((plain.entries[0].question.kind, plain.meta.repairs.len()), (Kind::Text, 0));
    for other in [
        json!({"question": "Merge?", "type": "confirm", "into": "main", "sensitive": true}),
        json!({"question": "Merge which branch?", "into": "main"}),
        json!({"question": "What else goes there?", "envFile": ".env"}),
    ] {
        let question = interview(json!([other])).entries.remove(0).question;
        assert!(!question.is_secret() && question.context.is_some(), "{other}");
    }
    let preset = interview(json!([{"question": "Key?", "type": "secret", "default": "hunter2"}]));
    assert!(!format!("{preset:?}").contains("hunter2"));

    for (call, problem) in [
        (json!([{"question": "Key?", "isSecret": true, "options": ["a", "b"]}]), "no options"),
        (
            json!([{"question": "Key?", "header": "API", "type": "secret", "into": ".env"}]),
            "questions[0].name",
        ),
        (json!([{"question": "Key?", "into": ".env", "name": "A=1\nB"}]), "questions[0].name"),
        (json!([stripe(), {"question": "And?", "when": {"id": "key", "is": "x"}}]), ".when"),
    ] {
        let refusal = read(call.to_string().as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(problem), "{refusal}");
    }
}

#[test]
fn a_secret_question_stores_no_text_and_takes_no_made_up_answer() {
    let (mut asked, question) = (interview(json!([stripe()])), || "key".to_owned());
    let before = asked.clone();
    let Edit::SaveSecret { saved, .. } = save(1) else { unreachable!() };
    let made_up = Draft { secret: Some(saved.into()), ..Draft::default() };
    for edit in [
        Edit::Type { question: question(), text: "x".into(), question_version: 0 },
        Edit::Note { question: Some(question()), text: "x".into() },
        Edit::TypePath { question: question(), text: "x".into() },
        Edit::Attach { question: question(), path: "x.png".into() },
        Edit::Fill { question: question(), stance: Stance::Open, draft: made_up, phrase: None },
        say("key", "x"),
    ] {
        assert!(asked.apply(&edit, Via::Browser, 0).is_err(), "{edit:?}");
    }
    assert_eq!(asked, before);
    assert!(serde_json::from_value::<Edit>(json!({"edit": "saveSecret"})).is_err());
    assert_eq!(format!("{:?}", SecretValue::from("x".to_owned())), "SecretValue(..)");
}

#[test]
fn both_sides_hear_of_a_saved_secret_however_the_interview_ends() {
    let place = json!({"name": "KEY", "file": "/p/.env"});
    let mut sent = interview(json!([stripe()]));
    apply(&mut sent, &[save(1), Edit::Submit]);
    let report = json!(Report::new("id", &sent));
    assert_eq!(
        (&report["answers"][0]["secret"], &report["unconfirmedSecrets"]),
        (&place, &Value::Null)
    );
    assert_eq!(sent.secrets_left(), [""; 0]);

    let skip = Edit::Skip { question: "key".into(), question_version: 0 };
    for ending in [vec![Edit::Cancel], vec![skip, Edit::Submit]] {
        let mut left = interview(json!([stripe()]));
        apply(&mut left, &[vec![save(1)], ending].concat());
        let report = Report::new("id", &left);
        assert_eq!(json!(report)["unconfirmedSecrets"], json!([place]));
        assert!(report.to_text("").contains("Not an answer, but the person saved the secret KEY"));
        assert!(left.secrets_left()[0].contains("KEY, saved in /p/.env, stays there"));
        assert!(left.apply(&save(2), Via::Terminal, 0).is_err());
    }

    let mut again = interview(json!([stripe()]));
    again.copy_drafts_from(&sent);
    let keep = Edit::Answer {
        question: "key".into(),
        draft: again.entries[0].response.draft.clone(),
        phrase: None,
    };
    assert_eq!(again.apply(&keep, Via::Terminal, 0), Err(RuleError::Empty));
}

#[test]
fn a_new_value_is_a_correction_and_one_that_is_left_unsent_is_named() {
    let mut sent = interview(json!([stripe()]));
    apply(&mut sent, &[save(1), Edit::Submit]);
    let corrected = |edits: &[Edit]| {
        let mut copy = sent.copy_to_correct("id", 2).unwrap();
        apply(&mut copy, edits);
        copy
    };
    assert_eq!(sent.clone().correct(&mut corrected(&[Edit::Submit]), 3).len(), 0);
    assert_eq!(sent.clone().correct(&mut corrected(&[save(2), Edit::Submit]), 3).len(), 1);
    assert_eq!(corrected(&[Edit::Cancel]).secrets_left().len(), 0);
    assert_eq!(corrected(&[save(2), Edit::Cancel]).secrets_left().len(), 1);
}

fn set(file: &str, name: &str, value: &str) -> Option<String> {
    Some(Dotenv::parse(file).ok()?.with(name, &value.to_owned().into()).ok()?.to_string())
}

#[test]
fn one_variable_changes_and_the_rest_of_the_file_stays() {
    for (before, after) in [
        ("", "K=new\n"),
        ("A=1", "A=1\nK=new\n"),
        ("A= \n\n", "A=\n\nK=new\n"),
        ("A=1\r\n# K=no\r\n", "A=1\r\n# K=no\r\nK=new\r\n"),
        ("KK=1\n export K = old#er # why\nZ=\n", "KK=1\n export K=new # why\nZ=\n"),
        ("K=1\nK='two\nlines'#c\nK=\nK\n", "K=new\nK=new #c\nK=new\nK=new\n"),
        ("A=\"x\nK=inside\n\"\n", "A=\"x\nK=inside\n\"\nK=new\n"),
        ("\u{feff}K= # fill in\n", "K=new # fill in\n"),
    ] {
        assert_eq!(set(before, "K", "new\n").as_deref(), Some(after));
    }
    for other in ["{\"a\": 1}", "a: 1", "A='open\n", "A='x\\'\n", "use nix"] {
        assert_eq!(set(other, "K", "new"), None, "{other}");
    }
    for value in ["two\nlines", "${HOME}", "'\"#", "a\x1b[Db"] {
        assert_eq!(set("", "K", value), None, "{value}");
    }
}

#[test]
fn node_and_python_read_back_exactly_what_was_typed() {
    let signs = ["a", "n", " ", "\t", "'", "\"", "`", "\\", "#", "$", "{", "}", "=", "é", "\u{a0}"];
    let mut values = vec![String::new()];
    for _ in 0..3 {
        values = values
            .iter()
            .flat_map(|it| signs.iter().chain(&[""]).map(move |c| format!("{it}{c}")))
            .collect();
    }
    values.retain(|value| !value.trim().is_empty());
    let usual =
        ["sk_test_4eC39", "p@ss w0rd!#$%", "it's \"so\"", r"C:\new\table", "$2b$10$abc", "密码🔑"];
    values.extend(usual.map(String::from));

    let neighbours =
        ["A=1\n", "A=\n", "A= \n", "A='q' # it's\n", "A=\"x\ny\"\n", "A\n", "# it's\n"];
    let (mut file, mut expected) = (String::new(), serde_json::Map::new());
    for (number, value) in values.iter().enumerate() {
        let name = format!("KEY_{number}");
        let old = if number % 2 == 0 {
            format!("export {name}=old # it's \"old\"\n")
        } else {
            String::new()
        };
        let before = format!("{}{old}", neighbours[number % neighbours.len()]);
        match set(&before, &name, value) {
            Some(after) => {
                file += &after;
                expected.insert(name, value.as_str().into());
            }
            None => assert!(!usual.contains(&value.as_str()), "{value}"),
        }
    }
    assert!(expected.len() * 100 > values.len() * 90, "{} of {}", expected.len(), values.len());

    let path = format!("{}/readers-{}.env", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    std::fs::write(&path, file).unwrap();
    let python = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/tools/python/bin/python");
    let by_package =
        "console.log(JSON.stringify(require('dotenv').parse(fs.readFileSync(process.argv[1]))))";
    let by_python = "import dotenv, json, sys; print(json.dumps(dotenv.dotenv_values(sys.argv[1], interpolate=True)))";
    for (program, arguments) in [
        (
            "node",
            ["--env-file", &path, "-e", "console.log(JSON.stringify(process.env))"].as_slice(),
        ),
        ("node", &["-e", by_package, &path]),
        (python, &["-c", by_python, &path]),
    ] {
        let output =
            Command::new(program).args(arguments).output().expect("scripts/test installs it");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let read: Value = serde_json::from_slice(&output.stdout).unwrap();
        let wrong = expected.iter().filter(|(name, value)| read[name.as_str()] != **value);
        assert_eq!(Vec::from_iter(wrong.take(12)), [], "{arguments:?}");
    }
    std::fs::remove_file(path).unwrap();
}

fn masked(question: &str, answer: &str) -> String {
    let mut asked = interview(json!([question]));
    apply(&mut asked, &[say("q1", answer), Edit::Submit]);
    assert_eq!(Report::new("", &asked).answers[0].content.text.as_deref(), Some(answer));
    Report::new("", &asked.masked()).answers.remove(0).content.text.unwrap()
}

#[test]
fn credentials_are_masked_and_ordinary_answers_are_not() {
    // In parts, so that no scanner takes this file for a leak.
    let (stripe, github) =
        (["sk_test", "_51Habc123def456"].concat(), ["ghp", "_", &"a1".repeat(18)].concat());
    let pem = ["-----BEGIN RSA PRIVATE", " KEY-----\nabc\n-----END RSA PRIVATE KEY-----"].concat();
    let hex = "9f86d081884c7d659a2feaa0c55ad015";
    for (question, answer, expected) in [
        ("Anything else?", &*format!("use {stripe}, or “{github}”"), "use [masked], or “[masked]”"),
        ("Anything else?", &pem, "[masked]"),
        ("How?", "curl -u ada:swordfish db/", "curl -u ada:[masked] db/"),
        ("How?", "curl --user 'ada:sword fish'", "curl --user 'ada:[masked]'"),
        ("How?", "curl -u ada:$PASS db/", "curl -u ada:$PASS db/"),
        ("How?", "docker run -u 1000:1000 db", "docker run -u 1000:1000 db"),
        ("Database?", "postgres://me:pw@db/shop", "postgres://[masked]@db/shop"),
        ("Anything else?", "try hf_q7RzT2mXv9LkB4nWc8YdJ3sFg6 first", "try [masked] first"),
        (
            "Anything else?",
            "DB_PASSWORD=swordfish and PORT=5432",
            "DB_PASSWORD=[masked] and PORT=5432",
        ),
        ("Anything else?", "the password is hunter22", "the password is [masked]"),
        (
            "Anything else?",
            &format!("Authorization: Bearer {hex}"),
            "Authorization: Bearer [masked]",
        ),
        ("What is your Datadog API key?", hex, "[masked]"),
        ("Enter the password for staging", "swordfish", "[masked]"),
        ("Which API key should I use?", &format!("take {hex}."), "take [masked]."),
        ("Which API key should I put in the config file?", &hex[..12], "[masked]"),
        ("What value should I use for the password?", "swordfish", "[masked]"),
        ("What is the DB password?", "correct horse battery staple", "[masked]"),
        ("Can you give me your username and password?", "admin / swordfish", "[masked]"),
        ("What is the PIN?", "4829", "[masked]"),
        ("¿Cuál es la contraseña?", "swordfish", "[masked]"),
        ("APIキーを入力してください", hex, "[masked]"),
        ("Anything else?", &format!("whsec_{hex}"), "[masked]"),
        ("Anything else?", "wKalrXUtnFQMI/K7MDPNG/bPxRfiCYZXBMPLWKQY", "[masked]"),
        (
            "Anything else?",
            r#"{"user":"me","password":"two words"}"#,
            r#"{"user":"me","password":"[masked]"}"#,
        ),
        ("Anything else?", "Server=db;Password=hunter22;", "Server=db;Password=[masked];"),
        ("Anything else?", "DB_PASS=swordfish", "DB_PASS=[masked]"),
        (
            "Anything else?",
            &format!("x.io/?a=1&accessToken={hex}"),
            "x.io/?a=1&accessToken=[masked]",
        ),
        ("Anything else?", &format!("SECRET_KEY_BASE={hex}"), "SECRET_KEY_BASE=[masked]"),
        (
            "Anything else?",
            "Authorization: Basic bWU6aHVudGVyMjI=",
            "Authorization: Basic [masked]",
        ),
    ] {
        assert_eq!(masked(question, answer), expected);
    }
    for (question, answer) in [
        ("Which commit?", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"),
        ("Which id?", "123e4567-e89b-12d3-a456-426614174000"),
        ("Which file?", "src/components/OAuth2Client/getUserAccountById2.test.tsx"),
        ("Which branch?", "task-management-and-risk-assessment-v2"),
        ("Which password hash?", "argon2id"),
        ("Where do you keep the API key?", "1Password"),
        ("What is the primary key?", "order_id2"),
        ("Who gets mail?", "me@example.com at 10.0.0.1, https://example.com/a?b=1"),
        ("Anything else?", "the key is simplicity; the password is optional"),
        ("Anything else?", "PRIMARY_KEY=user_id2, key: created_at_2024, password: required"),
        ("Anything else?", "API_KEY=process.env.OPENAI_API_KEY or password: $DB_PASSWORD"),
        ("Which file?", "/tmp/build-Xk3J9aQ2/out/Release2/x64/App1.exe"),
        ("Which model?", "Qwen3-235B-A22B-Instruct-2507-FP8"),
        ("Should users be able to reset their password?", "Absolutely"),
        ("Minimum length of the password?", "twelve"),
        ("Which hash for the password?", "argon2id"),
        ("Which env var holds the API key?", "OPENAI_API_KEY_PRODUCTION"),
        ("Which commit brought the token bug?", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"),
        ("What are the key goals?", "see 123e4567-e89b-12d3-a456-426614174000"),
        ("What is the password?", "skip it, use the one in .env"),
    ] {
        assert_eq!(masked(question, answer), answer);
    }
}

#[test]
fn a_credential_is_masked_in_a_plan_and_does_not_come_back_as_a_draft() {
    let (first, second) = ("0ld9f86d081884c7d659a", "n3w2feaa0c55ad015a3bf");
    let call = json!({"wait": false, "questions": ["API key?"]});
    let (mut live, mut log) = (interview(call.clone()), Vec::new());
    let note = Edit::SendNoteText { question: None, text: format!("as I said, {second}") };
    for edit in [say("q1", first), say("q1", second), note] {
        for event in live.apply(&edit, Via::Terminal, 0).unwrap() {
            let details = EventDetails::of(&event, "id", &live);
            log.push(LoggedEvent { number: EventNumber(0), at: 0, event, details });
        }
    }
    let plan = plan_document(&format!("Use {second}, not {first}."), &live, &log);
    assert!(plan.starts_with("Use [masked], not [masked].") && plan.contains("History"), "{plan}");
    assert!(!plan.contains(first) && !plan.contains(second), "{plan}");

    let mut again = interview(call);
    again.copy_drafts_from(&live);
    assert_eq!(again.entries[0].response.draft.text, "");
}

#[test]
fn a_key_in_a_note_or_a_chosen_option_is_masked() {
    let key = ["sk_test", "_51Habc123def456"].concat();
    let mut asked =
        interview(json!([{"question": "Which?", "options": [format!("Use {key}"), "b"]}]));
    let choose =
        Edit::Answer { question: "q1".into(), draft: Draft::choosing(vec![0]), phrase: None };
    apply(&mut asked, &[choose, Edit::Note { question: None, text: key.clone() }, Edit::Submit]);
    let mut logged = Report::new("", &asked).answers.remove(0);
    logged.mask(&asked.entries[0].question);
    assert!(!json!(logged).to_string().contains(&key), "{logged:?}");

    let mut again = interview(json!(["Which?"]));
    again.copy_drafts_from(&asked);
    assert_eq!(again.note, "[masked]");
}
