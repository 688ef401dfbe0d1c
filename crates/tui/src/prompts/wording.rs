//! Questions, options and answers as running text.

use querent_core::document::unstyled;
use querent_core::view::{UnsentKind, answer_in_words};
use querent_core::{AnswerReport, Content, Conviction, Entry, Interview, Weight, text};

use crate::content::spoken;
use crate::{navigation, unsent};

/// A question with all that belongs to it but its options, as running text.
pub fn describe(interview: &Interview, position: usize) -> Vec<String> {
    let entry = &interview.entries[position];
    let Entry { question, response } = entry;
    let listed = navigation::listed_questions(interview);
    let mut lines = Vec::new();
    if position == 0 {
        lines.extend(interview.meta.title.as_deref().map(|it| unstyled(it).into_owned()));
        lines.extend(interview.meta.context.as_deref().map(spoken));
    }
    let place = listed.iter().position(|(at, _)| *at == position).filter(|_| listed.len() > 1);
    let place = place.map(|at| format!("Question {} of {}", at + 1, listed.len()));
    let weight =
        question.weight.map(|it| if it == Weight::Critical { "critical" } else { "minor" });
    let heading = [
        place.as_deref(),
        interview.shown_id(entry),
        question.section.as_deref(),
        question.header.as_deref(),
        weight,
    ];
    let heading = heading.into_iter().flatten().collect::<Vec<_>>().join(", ");
    lines.extend((!heading.is_empty()).then(|| unstyled(&heading).into_owned()));
    lines.push(format!(
        "{}{}",
        if question.dangerous { "Dangerous: " } else { "" },
        unstyled(&question.text)
    ));
    lines.extend(navigation::status_note(interview, position));
    let original = response.original.as_ref();
    lines.extend(
        original
            .map(|it| format!("A model reworded this. The agent asked: {}", unstyled(&it.text))),
    );
    lines.extend(question.introduction().map(|it| spoken(it)));
    lines.extend(question.range().map(|range| format!("A number {range}.")));
    lines.extend(question.default_text().map(|text| format!("Suggested: {text}")));
    let before = interview.previous_answer(question).filter(|it| !it.fits_beside_options(question));
    lines.extend(before.map(|it| format!("Answered {}: {}", it.date, it.in_words())));
    lines.extend(
        interview
            .sent_in_words(position)
            .map(|it| format!("Correcting. You sent: {}", indented(&it))),
    );
    if response.decision.is_some() {
        lines.push(format!("So far: {}", AnswerReport::decided(entry).unstyled().summary()));
    }
    if entry.has_unconfirmed_draft() {
        let draft = Content::of_draft(question, &response.draft);
        lines.push(format!("Not confirmed yet: {}", draft.unstyled().summary()));
    }
    // These go with the answer, and may have been written on another surface.
    let own_note = Some(&response.note).filter(|_| response.decision.is_none());
    let whole_note = Some(&interview.note).filter(|_| interview.is_lone());
    for (label, note) in [("Note", own_note), ("Note on the whole", whole_note)] {
        let note = note.filter(|note| !note.trim().is_empty());
        lines.extend(note.map(|note| format!("{label}: {}", indented(note))));
    }
    let mut items = interview.unsent_of(position);
    let is_apart =
        |kind| matches!(kind, UnsentKind::Earlier | UnsentKind::Prompt | UnsentKind::Path);
    items.retain(|item| is_apart(item.kind));
    lines.extend(
        items.iter().map(|item| format!("{}, not sent: {}", item.label, indented(&item.text))),
    );
    lines
}

/// The images that another surface is still taking in, if there are any.
pub fn uploads(interview: &Interview) -> Option<String> {
    let uploads = interview.entries.iter().flat_map(|entry| &entry.response.unfinished.uploads);
    let names: Vec<String> = uploads.map(|upload| text::quote(&upload.name)).collect();
    (!names.is_empty()).then(|| format!("Still arriving: {}.", names.join(", ")))
}

/// A question that "accept all" answers, with its options.
pub fn accepted(entry: &Entry) -> String {
    let answer = answer_in_words(&AnswerReport::decided(entry).content);
    let others =
        navigation::other_options(entry).map(|others| format!(" (also offered: {others})"));
    format!(
        "  {}",
        text::one_line(&format!(
            "{} {answer}{}",
            unstyled(&entry.question.text),
            others.unwrap_or_default()
        ))
    )
}

pub fn describe_choice(
    interview: &Interview,
    Entry { question, response }: &Entry,
    option: usize,
) -> String {
    let choice = &question.choices()[option];
    let advice = match (choice.recommended, question.conviction) {
        (true, Some(Conviction::Slight)) => " (slightly recommended)",
        (true, Some(Conviction::Strong)) => " (strongly recommended)",
        (true, None) => " (recommended)",
        (false, _) if question.is_default(choice) => " (default)",
        (false, _) => "",
    };
    let description =
        choice.description.as_ref().map(|it| format!(": {}", unstyled(it))).unwrap_or_default();
    let reason =
        choice.reason.as_ref().map(|it| format!(" (why: {})", unstyled(it))).unwrap_or_default();
    let before = interview.previous_answer(question).filter(|it| it.chose(choice));
    let before = before.map(|it| format!(" (chosen {})", it.date)).unwrap_or_default();
    let origin = if choice.generated { " (generated)" } else { "" };
    let own = response
        .draft
        .clarification(option)
        .map(|it| format!(" (your words: {})", text::quote(it)));
    format!(
        "{}{advice}{before}{origin}{description}{reason}{}",
        unstyled(&choice.label),
        own.unwrap_or_default()
    )
}

/// One line for each question that the asker hears of, with its position.
pub fn summaries(interview: &Interview) -> Vec<(usize, String)> {
    let summary = |(at, status)| {
        let entry: &Entry = &interview.entries[at];
        let report = match status {
            Some(status) => AnswerReport::sent(entry, status),
            None => AnswerReport::decided(entry),
        };
        let report = report.unstyled();
        let draft =
            if unsent::unconfirmed(entry).is_some() { "; a draft will not be sent" } else { "" };
        let was =
            interview.changed_from(at).map(|it| format!("; changed from {}", text::one_line(&it)));
        let was = was.unwrap_or_default();
        entry
            .takes_answer()
            .then(|| (at, format!("{}: {}{was}{draft}", report.name, report.summary())))
    };
    navigation::listed_questions(interview).into_iter().filter_map(summary).collect()
}

/// So that a later line of a model's text cannot pass for an option or a prompt.
pub fn indented(text: &str) -> String {
    text.trim_end().replace('\n', "\n     ")
}
