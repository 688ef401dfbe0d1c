//! What was entered and is not sent, in words. The panel, the prompts and the endings share them.

use querent_core::view::{Unsent, UnsentKind, answer_in_words};
use querent_core::{Content, Entry, Interview, Stance};

/// What was entered and not confirmed, if anything was.
pub fn unconfirmed(entry @ Entry { question, response }: &Entry) -> Option<String> {
    let words = answer_in_words(&Content::of_draft(question, &response.draft));
    match response.draft_stance {
        Some(Stance::Skipped) => Some("a skip".into()),
        Some(Stance::Discuss) => Some("chat about this".into()),
        Some(Stance::NoOption) => Some("none of the options".into()),
        _ if !entry.has_unconfirmed_draft() => None,
        _ if words.is_empty() => Some("none".into()),
        _ => Some(words),
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn shown_text(item: &Unsent) -> &str {
    if item.kind == UnsentKind::Image { file_name(&item.text) } else { item.text.trim() }
}

/// All that a submit would leave behind.
pub fn left_behind(interview: &Interview) -> Vec<String> {
    [sentences(&interview.unsent_if_submitted(), interview), interview.secrets_left()].concat()
}

/// One for each item, with its question's name. An image is named by its path.
pub fn sentences(items: &[Unsent], interview: &Interview) -> Vec<String> {
    let sentence = |item: &Unsent| {
        let position = item.question.as_ref().and_then(|id| interview.position(id));
        let about =
            position.map(|at| format!(" for “{}”", interview.entries[at].question.shown_name()));
        // Indented, so that a later line cannot pass for one of Querent's own.
        let text = item.text.trim().replace('\n', "\n  ");
        format!("Not sent{}. {}: {text}", about.unwrap_or_default(), item.label)
    };
    items.iter().map(sentence).collect()
}
