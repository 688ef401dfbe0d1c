//! The diagnostic log.

use std::fs;

use serde_json::json;

use crate::mcp::wire::Wire;
use crate::support::*;

const LOG: &str = "~/querent/querent.log";

#[test]
fn the_log_tells_where_a_question_went_and_holds_none_of_its_text() {
    let home = Home::new().with("QUERENT_LOG", "trace");
    let request =
        json!({"title": "SECRET", "questions": [{"question": "SECRET?", "options": ["SECRET"]}]});
    let mut wire = Wire::open(&home, "agent", "40");
    assert!(wire.call("ask_human", &request).starts_with("Unavailable"));
    wire.call("ask_human", json!({"questions": [{"question": "SECRET?", "type": "SECRETS"}]}));
    let id = home.pending_id();
    home.run(&["answer", &id, "SECRET=SECRET"]);
    home.run(&["answer", &id, "q1=SECRET too"]);
    assert!(wire.call("wait_for_answers", json!({"id": id})).contains("SECRET too"));
    wire.hang_up();

    let log = home.finds(LOG, "delivered");
    for step in ["call started", "place=Inbox", "reason=NobodyThere", "edited", "delivered"] {
        assert!(log.lines().any(|it| it.contains(step) && it.contains(&id)), "{step} in:\n{log}");
    }
    assert!(log.contains("call refused") && !log.contains("SECRET"), "{log}");
}

#[test]
fn the_log_is_capped_and_can_be_turned_off() {
    let home = Home::new();
    home.write(LOG, vec![b'\n'; 1 << 20]);
    home.leave_pending(&colour());
    let size = |path: &str| fs::metadata(home.path(path)).unwrap().len();
    assert!((1..10_000).contains(&size(LOG)));
    assert_eq!(size("~/querent/querent.log.old"), 1 << 20);

    let quiet = Home::new().with("QUERENT_LOG", "off");
    quiet.leave_pending(&colour());
    assert!(!quiet.path(LOG).exists());
}
