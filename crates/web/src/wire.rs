//! What the server tells the page. It is private to the two, which ship in one binary.

use std::collections::BTreeMap;

use querent_answering::{Answering, Record, Role, delivery_notice};
use querent_config::{ColourMode, Theme};
use querent_core::view::{InboxRank, group_by_section, split_by_section};
use querent_core::{Field, Interview, Millis, State, Status, Via, text};
use querent_desktop::tmux;
use querent_system::OrLog;
use serde::Serialize;

use crate::image_index::image_id;
use crate::interview_content::InterviewContent;
use crate::live_progress::LiveProgress;

/// One line of the event stream.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Update {
    pub build: String,
    pub now: Millis,
    /// Sorted by [`Summary::rank`].
    pub inbox: Vec<Summary>,
    /// The ids of pending interviews that cannot be read.
    pub damaged: Vec<String>,
    /// Sentences about other machines, such as that one is offline.
    pub notices: Vec<String>,
    /// Whether the interview that the page asked for is on a machine that cannot tell of it now.
    pub is_unreachable: bool,
    /// The interview that the page is showing.
    pub progress: Option<InterviewProgress>,
    /// Whether there is a model to ask about it.
    pub has_model: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub id: String,
    name: String,
    agent: String,
    machine: String,
    folder: String,
    branch: Option<String>,
    conversation: Option<String>,
    /// The tmux window that the asker is in now.
    window: Option<String>,
    questions: usize,
    created_at: Millis,
    /// Whether its asker is still there.
    awaited: bool,
    /// Whether its machine cannot be reached.
    offline: bool,
    /// Whether it is live, with nothing for the person to do just now.
    resting: bool,
    /// Whether a page with nothing else to show may switch to it by itself.
    opens_unasked: bool,
    /// Seconds without activity that end it.
    timeout: Option<u32>,
    /// What the history knows its project by.
    root: String,
}

/// An interview's wording and its state, as of one moment.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InterviewView {
    pub content: InterviewContent,
    pub progress: InterviewProgress,
}

/// An interview as it stands. `fields` are in the order of the cards.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct InterviewProgress {
    pub summary: Summary,
    revision: i64,
    /// Of the [`InterviewContent`] that goes with this.
    content_hash: String,
    pub status: Status,
    via: Option<Via>,
    delivered: bool,
    /// Set for the copy in which another interview is corrected.
    correction: Option<CorrectionProgress>,
    expires_at: Option<Millis>,
    note: String,
    fields: Vec<Field>,
    sections: Vec<Section>,
    /// What is entered, and is not sent.
    unsent: Vec<querent_core::view::Unsent>,
    /// A sentence for each secret that is in its file, and is no answer.
    secrets_left: Vec<String>,
    /// The id of each attachment, by its path.
    images: BTreeMap<String, String>,
    live: Option<LiveProgress>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CorrectionProgress {
    /// The id of the interview that is corrected, which is the one that the person knows.
    original: String,
    /// Once it is submitted: whether the agent has heard.
    delivery: Option<String>,
}

/// Cards that are shown together, by their positions.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Section {
    heading: Option<String>,
    positions: Vec<usize>,
}

/// The reply to a batch of edits.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EditResult {
    pub progress: InterviewProgress,
    pub problems: Vec<Problem>,
    pub remarks: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    pub question: Option<String>,
    pub message: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Appearance {
    pub theme: Theme,
    pub mode: ColourMode,
    pub toggle_key: String,
    pub light_css: String,
    pub dark_css: String,
    /// Style sheets that could not be read.
    pub problems: Vec<String>,
}

impl Summary {
    pub fn of(summary: querent_answering::Summary) -> Self {
        let querent_answering::Summary {
            id,
            asker,
            title,
            questions,
            created_at,
            timeout,
            is_awaited,
            is_resting,
            is_offline,
            origin,
            ..
        } = summary;
        Self {
            id: id.to_string(),
            name: querent_core::document::unstyled(&title).into_owned(),
            agent: asker.id.host,
            machine: text::clean(&asker.machine),
            folder: text::clean(&querent_system::paths::abbreviate(&asker.folder)),
            branch: asker.branch.as_deref().map(text::clean),
            window: origin.pane.as_ref().and_then(tmux::window_name),
            conversation: origin.conversation_name,
            questions,
            created_at,
            awaited: is_awaited,
            offline: is_offline,
            resting: is_resting,
            opens_unasked: InboxRank::new(is_awaited, is_resting) != InboxRank::Dormant
                && !is_offline,
            timeout,
            root: asker.project,
        }
    }

    pub fn rank(&self) -> InboxRank {
        InboxRank::new(self.awaited, self.resting)
    }
}

impl InterviewProgress {
    pub fn of(record: &Record, api: &dyn Answering) -> Self {
        let interview = &record.interview;
        let fields = interview.form();
        let mut summary = record.summary(api.is_present(Role::Asker(&record.id)));
        summary.is_offline = api.why_offline(&record.id).is_some();
        Self {
            summary: Summary::of(summary),
            revision: record.revision,
            content_hash: InterviewContent::hash(interview),
            status: interview.state.into(),
            via: if let State::Submitted(via) = interview.state { Some(via) } else { None },
            delivered: record.is_delivered(),
            correction: interview.corrects().map(|original| {
                let notice = delivery_notice(api, record).or_log("read a corrected interview");
                let delivery = notice.flatten().map(|notice| notice.text);
                CorrectionProgress { original: original.to_owned(), delivery }
            }),
            expires_at: interview.expires_at(),
            note: interview.note.clone(),
            sections: Section::all(interview, &fields),
            unsent: interview.unsent_in_form(&fields),
            secrets_left: interview.secrets_left(),
            fields,
            images: interview.attachments().map(|path| (path.clone(), image_id(path))).collect(),
            live: LiveProgress::of(interview),
        }
    }
}

impl Section {
    /// A live interview lists every question, and a form only those that are asked.
    fn all(interview: &Interview, fields: &[Field]) -> Vec<Self> {
        let positions = 0..fields.len();
        let sections = if interview.is_live() {
            group_by_section(interview, positions)
        } else {
            split_by_section(interview, positions.filter(|position| fields[*position].asked))
        };
        sections
            .into_iter()
            .map(|it| Self { heading: it.heading.map(String::from), positions: it.positions })
            .collect()
    }
}
