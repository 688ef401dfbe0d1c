//! The text form of a report: one line a question, with the person's words quoted.

use super::{AnswerReport, AnswerStatus, Content, Report, Selected, Status, Unconfirmed};
use crate::text::{as_read, count, one_line, quote, seems_to_hold};
use crate::{Millis, Via, limits};

const SKIPPED: &str = "skipped";
const DISCUSS: &str = "wants to talk about this first";
const UNANSWERED: &str = "unanswered";
const NOT_ASKED: &str = "not asked";
const WAITING: &str = "waits for its premises";
const STALE: &str = "needs another look, because a premise changed; it was:";
const WITHDRAWN: &str = "withdrawn";
const NONE: &str = "none of the options";
const USE_OF_SECRETS: &str = "Have programs read a secret from its file. Never print it.";
const ONLY_THESE: &str = "Only what is listed as chosen was chosen; assume no other answer.";

/// How Querent's own lines begin, in lower case. A question's name must not pass for one.
const OWN_LINES: &[&str] = &[
    "not an answer",
    "correction to",
    "corrected",
    "note on the whole",
    "unconfirmed note",
    "about your call",
    "pending (",
    "unavailable (",
    "cancelled by",
    "closed because",
    "timed out",
    "user note",
    "from interview",
    "open questions",
    "the plan is saved",
    "these answers were",
];
const OPTIONS_REWORDED: &str = "the person had the options reworded";
/// What Querent adds after an answer, in lower case. A label must not seem to have one.
const OWN_REMARKS: [&str; 12] = [
    "(corrected",
    "(preselected",
    "(described as",
    "(via:",
    "(note:",
    "(clarified:",
    "(option ",
    "(the person had",
    "(not one of yours",
    "(reworded from",
    "unconfirmed draft",
    "needs another look",
];

/// A question's name at the start of its line: quoted, if the line could pass for another.
pub fn line_name(name: &str) -> String {
    let read = as_read(name);
    let is_misleading = read.contains(": ")
        || read.starts_with('"')
        || OWN_LINES.iter().any(|start| read.starts_with(start));
    if is_misleading { quote(name) } else { name.to_owned() }
}

/// Tells the model how old the answers are, unless they are fresh.
pub fn age_remark(age: Millis) -> Option<String> {
    let minutes = usize::try_from(age / 60_000).ok().filter(|_| age > limits::FRESH_ANSWERS)?;
    let span = match minutes {
        ..120 => count(minutes, "minute"),
        120..2880 => count(minutes / 60, "hour"),
        _ => count(minutes / 1440, "day"),
    };
    Some(format!("These answers were given {span} ago; ask again if things have changed since."))
}

impl Report {
    /// What the model reads. `follow_up` tells it how a pending interview's answers will come.
    pub fn to_text(&self, follow_up: &str) -> String {
        let mut lines: Vec<String> = self.ending(follow_up).into_iter().collect();
        for answer in &self.answers {
            let name = line_name(&answer.name);
            let draft = answer.unconfirmed.as_ref();
            let draft = draft.map(|it| {
                format!("unconfirmed draft: {}{}", it.summary(), it.content.comment_lines())
            });
            let is_sent = self.is_live || self.status == Status::Submitted;
            match (is_sent, draft) {
                (true, Some(draft)) => lines.push(format!("{name}: {}; {draft}", answer.in_full())),
                (true, None) => lines.push(format!("{name}: {}", answer.in_full())),
                (false, Some(draft)) => lines.push(format!("{name}: {draft}")),
                (false, None) => {}
            }
        }
        [lines, self.remarks()].concat().join("\n")
    }

    /// The lines that follow the answers in every text format.
    pub fn remarks(&self) -> Vec<String> {
        let notes = self.notes.iter().map(|note| format!("Note on the whole: {}", quote(note)));
        let unsent = self.unconfirmed_note.iter();
        let unsent = unsent.map(|note| format!("Unconfirmed note on the whole: {}", quote(note)));
        let repairs = self.repairs.iter().map(|repair| format!("About your call: {repair}"));
        let corrections = self.corrections.iter().map(|it| it.to_text());
        let secrets = self.unconfirmed_secrets.iter();
        let secrets = secrets.map(|it| format!("Not an answer, but the person {}.", it.summary()));
        let has_secret = self.answers.iter().any(|it| it.content.secret.is_some());
        notes
            .chain(unsent)
            .chain(secrets)
            .chain(has_secret.then(|| USE_OF_SECRETS.to_owned()))
            .chain(self.age.and_then(age_remark))
            .chain(repairs)
            .chain(corrections)
            .collect()
    }

    fn ending(&self, follow_up: &str) -> Option<String> {
        let id = &self.id;
        Some(match self.status {
            _ if let Some(path) = &self.plan => format!("The plan is saved at {}.", quote(path)),
            _ if self.is_taken_over => {
                "Closed because another agent made the same call while you were gone. Nothing was \
                 chosen; ask again if you still need an answer."
                    .to_owned()
            }
            Status::Pending if let Some(go_ahead) = &self.go_ahead => {
                format!("Pending (id {id}). {go_ahead}")
            }
            Status::Pending if self.is_live => {
                format!("Pending (id {id}), and live. {ONLY_THESE} {follow_up}")
            }
            Status::Cancelled if self.is_live => format!("Cancelled by the person. {ONLY_THESE}"),
            Status::TimedOut if self.is_live => format!("Timed out. {ONLY_THESE}"),
            Status::Submitted if self.answers.is_empty() => "The person has read this.".to_owned(),
            Status::Submitted => return None,
            Status::Cancelled => {
                "Cancelled by the person. Nothing was chosen; do not assume an answer.".to_owned()
            }
            Status::TimedOut => {
                "Timed out before the person submitted. Nothing was chosen; do not assume an answer."
                    .to_owned()
            }
            Status::Pending => {
                format!("Pending (id {id}). Nothing is chosen yet; do not assume an answer. {follow_up}")
            }
            Status::Unavailable => format!(
                "Unavailable (id {id}): nobody is there to answer. Nothing was chosen; do \
                 not assume an answer. The person can run `{}` to answer. {follow_up}",
                self.hint.as_deref().unwrap_or_default()
            ),
        })
    }
}

impl AnswerReport {
    /// Everything after the question's name on its line.
    pub fn summary(&self) -> String {
        let mark = if self.corrected { " (corrected)" } else { "" };
        self.summary_without_mark() + mark
    }

    /// [`AnswerReport::summary`], for a line that already says that it is a correction.
    pub fn summary_without_mark(&self) -> String {
        let status = match self.status {
            AnswerStatus::Answered => None,
            AnswerStatus::Skipped => Some(SKIPPED),
            AnswerStatus::Discuss => Some(DISCUSS),
            AnswerStatus::Unanswered => Some(UNANSWERED),
            AnswerStatus::NotAsked => Some(NOT_ASKED),
            AnswerStatus::Waiting => Some(WAITING),
            AnswerStatus::Stale => Some(STALE),
            AnswerStatus::Withdrawn => Some(WITHDRAWN),
        };
        let by_script = (self.via == Some(Via::Cli)).then_some("(via: cli)");
        let content = self.content.summary();
        let Content { text, attachments, comments, .. } = &self.content;
        let has_words =
            text.is_some() || !attachments.is_empty() || comments.iter().flatten().count() > 0;
        let content = match self.status {
            AnswerStatus::Discuss if has_words => format!("and {content}"),
            _ => content,
        };
        let reworded = self
            .asked_as
            .as_ref()
            .filter(|_| self.via.is_some())
            .map(|text| format!("(the person had it reworded to {})", quote(text)))
            .or_else(|| self.hides_rewording().then(|| format!("({OPTIONS_REWORDED})")));
        let reason = self.reason.as_ref().map(|reason| format!("({})", one_line(reason)));
        let content = Some(content.as_str()).filter(|it| !it.is_empty());
        let preselected = self.preselected.then_some("(preselected, and left as it was)");
        let parts =
            [status, reason.as_deref(), content, preselected, reworded.as_deref(), by_script];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// What a model had changed in what the person answered, for shapes that cannot mark it.
    pub fn assist_summary(&self) -> Option<String> {
        let question = self.asked_as.iter().filter(|_| self.via.is_some());
        let question = question.map(|text| format!("the question was reworded to {}", quote(text)));
        let options = self.content.selected.iter().flatten();
        let options =
            options.filter_map(|it| Some(format!("{} is {}", quote(&it.label), it.origin()?)));
        let unnamed = self.hides_rewording().then(|| OPTIONS_REWORDED.to_owned());
        let all: Vec<String> = question.chain(options).chain(unnamed).collect();
        (!all.is_empty()).then(|| all.join("; "))
    }

    /// Whether the options were reworded, and neither the question nor a chosen option shows it.
    fn hides_rewording(&self) -> bool {
        let shows_it = |it: &Selected| it.original_label.is_some() || it.described_as.is_some();
        self.options_reworded
            && self.via.is_some()
            && self.asked_as.is_none()
            && !self.content.selected.iter().flatten().any(shows_it)
    }
}

impl Unconfirmed {
    pub fn summary(&self) -> String {
        let status = match self.status {
            Some(AnswerStatus::Discuss) => DISCUSS,
            Some(_) => SKIPPED,
            None => "",
        };
        format!("{status} {}", self.content.summary()).trim().to_owned()
    }
}

impl Content {
    pub fn summary(&self) -> String {
        let mut parts: Vec<String> = match self.selected.as_deref() {
            Some([]) => vec![NONE.to_owned()],
            selected => selected.unwrap_or_default().iter().map(Selected::summary).collect(),
        };
        parts.extend(self.number.iter().map(ToString::to_string));
        parts.extend(self.secret.iter().map(|secret| secret.summary()));
        parts.extend(self.text.iter().map(|text| format!("wrote {}", quote(text))));
        let comments = self.comments.iter().filter(|comments| !comments.is_empty());
        parts.extend(comments.map(|comments| format!("made {}", count(comments.len(), "comment"))));
        parts.extend(self.attachments.iter().map(|path| format!("attached {}", quote(path))));
        let note = self.note.as_ref().map(|note| format!(" (note: {})", quote(note)));
        (parts.join(", ") + &note.unwrap_or_default()).trim_start().to_owned()
    }
}

impl Selected {
    fn summary(&self) -> String {
        let label = one_line(&self.label);
        let misleading = label.contains([',', '"'])
            || seems_to_hold(&label, &OWN_REMARKS)
            || [SKIPPED, DISCUSS, UNANSWERED, NOT_ASKED, WAITING, WITHDRAWN, NONE]
                .contains(&as_read(&label).as_str());
        let label = if misleading { quote(&label) } else { label };
        let index = self.has_duplicate_label.then(|| format!(" (option {})", self.index));
        let note = self.note.as_ref().map(|note| format!(" (clarified: {})", quote(note)));
        let origin = self.origin().map(|origin| format!(" ({origin})"));
        [Some(label), index, origin, note].into_iter().flatten().collect()
    }

    fn origin(&self) -> Option<String> {
        if self.generated {
            return Some("not one of yours: a model generated it".to_owned());
        }
        let label = self.original_label.iter().map(|it| format!("reworded from {}", quote(it)));
        let description =
            self.described_as.iter().map(|it| format!("described as {} by a model", quote(it)));
        let all: Vec<String> = label.chain(description).collect();
        (!all.is_empty()).then(|| all.join(", and "))
    }
}
