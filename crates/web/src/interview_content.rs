//! What the page is told of an interview's wording. Typing does not change it, so the page asks for
//! it again only when its hash does.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use querent_core::assist::{CHIPS, Task};
use querent_core::document::{self, Block, Inline, unstyled};
use querent_core::{Conviction, Entry, Interview, Kind, Weight};
use serde::Serialize;

use crate::image_index::image_id;
use crate::review_document::ReviewDocument;
use crate::script_question::ScriptQuestion;

const EXCERPT_CHARS: usize = 200;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InterviewContent {
    title: Option<String>,
    context: Vec<Block>,
    said: Option<Said>,
    cards: Vec<Card>,
    script: Option<ScriptQuestion>,
    /// Ready-made things to ask a model about an option.
    chips: Vec<String>,
}

/// What the agent said just before it asked.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Said {
    excerpt: String,
    blocks: Vec<Block>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Card {
    id: String,
    kind: Kind,
    name: String,
    shown_id: Option<String>,
    header: Option<String>,
    /// Without Markdown's marks, as are an option's texts. Each has a styled twin if it had any.
    text: String,
    styled_text: Vec<Inline>,
    context: Vec<Block>,
    choices: Vec<ChoiceContent>,
    dangerous: bool,
    /// What a dangerous answer needs typed, unless the person has turned that off.
    phrase: Option<String>,
    range: Option<String>,
    placeholder: Option<String>,
    multiline: bool,
    allow_other: bool,
    allow_chat: bool,
    conviction: Option<Conviction>,
    weight: Option<Weight>,
    /// The ids of the questions that this one depends on.
    premises: Vec<String>,
    earlier: Option<EarlierAnswer>,
    allows: AllowedTasks,
    /// The asker's wording, while a model's rewording is shown.
    original: Option<String>,
    /// Set for a review.
    document: Option<ReviewDocument>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ChoiceContent {
    label: String,
    styled_label: Vec<Inline>,
    /// The label, if it is a number. Typing that picks the option.
    number: Option<String>,
    description: Option<String>,
    styled_description: Vec<Inline>,
    preview: Vec<Block>,
    recommended: bool,
    reason: Option<String>,
    styled_reason: Vec<Inline>,
    requires_text: bool,
    generated: bool,
    was_chosen: bool,
    analyses: Vec<AnalysisContent>,
}

/// How the question was last answered in this project.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EarlierAnswer {
    date: String,
    /// Left out where marking the options tells all of it.
    answer: Option<String>,
}

/// What the rules let a model do for a question.
#[derive(Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AllowedTasks {
    more: bool,
    review: bool,
    ask: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AnalysisContent {
    prompt: String,
    reply: Vec<Block>,
}

fn blocks(markdown: Option<&String>) -> Vec<Block> {
    document::parse_with_image_ids(markdown.map_or("", String::as_str), image_id)
}

fn plain(text: &str) -> String {
    unstyled(text).into_owned()
}

/// Empty if the plain text says it all.
fn styled(text: Option<&String>) -> Vec<Inline> {
    let inlines = document::styled(text.map_or("", String::as_str));
    if matches!(inlines[..], [Inline::Text { .. }]) { Vec::new() } else { inlines }
}

impl InterviewContent {
    pub fn of(interview: &Interview) -> Self {
        let origin = &interview.meta.origin;
        let said = |(excerpt, _)| Said { excerpt, blocks: blocks(origin.said.as_ref()) };
        Self {
            said: origin.said_excerpt(EXCERPT_CHARS).map(said),
            title: interview.meta.title.as_deref().map(plain),
            context: blocks(interview.meta.context.as_ref()),
            cards: (0..interview.entries.len()).map(|at| Card::of(interview, at)).collect(),
            script: ScriptQuestion::of(interview),
            chips: CHIPS.map(String::from).into(),
        }
    }

    /// Changes whenever the content does, and costs no parsing.
    pub fn hash(interview: &Interview) -> String {
        let mut hasher = DefaultHasher::new();
        interview.meta.origin.said.hash(&mut hasher);
        for (position, Entry { question, response }) in interview.entries.iter().enumerate() {
            let wording =
                (response.draft.question_version, question.options.len(), response.analyses.len());
            let earlier = interview.previous_answer(question).map(|it| it.in_words());
            (wording, earlier, AllowedTasks::of(interview, position)).hash(&mut hasher);
        }
        format!("{:x}", hasher.finish())
    }
}

impl Card {
    fn of(interview: &Interview, position: usize) -> Self {
        let Entry { question, response } = &interview.entries[position];
        let previous_answer = interview.previous_answer(question);
        let mut numbers: HashMap<usize, String> = question.numeric_labels().collect();
        // A script's options, which may be thousands, go as bare labels in its `ScriptQuestion`.
        let listed = if interview.is_from_script() { &[] } else { question.choices() };
        let choices = listed.iter().enumerate().map(|(at, choice)| ChoiceContent {
            label: plain(&choice.label),
            styled_label: styled(Some(&choice.label)),
            number: numbers.remove(&at),
            description: choice.description.as_deref().map(plain),
            styled_description: styled(choice.description.as_ref()),
            preview: blocks(choice.preview.as_ref()),
            recommended: choice.recommended,
            reason: choice.reason.as_deref().map(plain),
            styled_reason: styled(choice.reason.as_ref()),
            requires_text: choice.requires_text,
            generated: choice.generated,
            was_chosen: previous_answer.is_some_and(|it| it.chose(choice)),
            analyses: (response.analyses.iter().filter(|it| it.option == at))
                .map(|it| AnalysisContent {
                    prompt: it.prompt.clone(),
                    reply: blocks(Some(&it.reply)),
                })
                .collect(),
        });
        Self {
            id: question.id.clone(),
            kind: question.kind,
            name: question.shown_name(),
            shown_id: interview.shown_id(&interview.entries[position]).map(String::from),
            header: question.header.as_deref().map(plain),
            text: plain(&question.text),
            styled_text: styled(Some(&question.text)),
            choices: choices.collect(),
            context: blocks(question.introduction()),
            dangerous: question.dangerous,
            phrase: (question.dangerous && interview.meta.danger_check).then(|| question.phrase()),
            range: question.range(),
            placeholder: question.placeholder.clone(),
            multiline: question.multiline,
            allow_other: question.allow_other,
            allow_chat: question.allow_chat,
            conviction: question.conviction,
            weight: question.weight,
            premises: match interview.is_live() {
                true => question.premises().cloned().collect(),
                false => question.when.iter().map(|when| when.id.clone()).collect(),
            },
            earlier: previous_answer.map(|it| EarlierAnswer {
                date: it.date.clone(),
                answer: (!it.fits_beside_options(question)).then(|| it.in_words()),
            }),
            allows: AllowedTasks::of(interview, position),
            original: response.original.as_ref().map(|original| plain(&original.text)),
            document: ReviewDocument::of(question),
        }
    }
}

impl AllowedTasks {
    fn of(interview: &Interview, position: usize) -> Self {
        let allows = |task| interview.allows(&task, position).is_ok();
        Self {
            more: allows(Task::More),
            review: allows(Task::Review),
            ask: allows(Task::Ask { option: 0, prompt: String::new() }),
        }
    }
}
